"""The rule on allowed addresses: as a function for every kind of address, and on real loopback
connections.
"""

import socket

import pytest

from stepwell import Engine, InvalidError
from stepwell.net import parse_networks, refusal
from tests.actions.running import body_of, send

EVERYTHING = parse_networks(["0.0.0.0/0", "::/0"])
PUBLIC = ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"]
LINK_LOCAL = [
    "169.254.0.7",
    "fe80::1",
    "fe80::1%eth0",
    "::ffff:169.254.0.7",
    "64:ff9b::a9fe:7",
    "2002:a9fe:7::",
]
PRIVATE = [
    *["127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "192.0.0.100"],
    *["198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"],
    *["::1", "::", "fd00::1", "fec0::1", "ff0e::1", "2001::1"],
    *["::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::"],
]


@pytest.mark.parametrize("address", PUBLIC)
def test_a_public_address_is_always_allowed(address):
    assert refusal(address, named=False, allowed=[]) is None


@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_must_be_named_or_in_an_allowed_network(address):
    assert "not a public address" in refusal(address, named=False, allowed=[])
    assert refusal(address, named=True, allowed=[]) is None
    assert refusal(address, named=False, allowed=EVERYTHING) is None


@pytest.mark.parametrize("address", LINK_LOCAL)
def test_a_link_local_address_is_never_allowed(address):
    assert "link-local" in refusal(address, named=True, allowed=EVERYTHING)


def test_an_allowed_network_covers_its_own_addresses_only():
    allowed = parse_networks(["10.1.0.5/16"])
    addresses = ["10.1.255.255", "::ffff:10.1.0.1", "10.2.0.0", "fd00::1"]
    assert [each for each in addresses if not refusal(each, named=False, allowed=allowed)] == addresses[:2]


def test_a_bad_network_stops_the_engine_from_being_made(monkeypatch):
    monkeypatch.setenv("STEPWELL_ALLOW_NETWORKS", "127.0.0.0/8,intranet")
    with pytest.raises(InvalidError, match=r"STEPWELL_ALLOW_NETWORKS.*intranet"):
        Engine(":memory:")


@pytest.fixture
def loopback_dns(monkeypatch):
    """Resolve every name to both loopback addresses."""

    def resolve(host, port, *args, **options):
        return [
            (socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port)),
            (socket.AF_INET6, socket.SOCK_STREAM, 6, "", ("::1", port, 0, 0)),
        ]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


async def fetch(engine, mock, host, allow_hosts, **fields):
    url = mock.url.replace("127.0.0.1", host) + "/text"
    return await send(engine, "{{input}}", url, allowHosts=allow_hosts, **fields)


async def test_data_cannot_choose_the_host_without_permission(engine, mock):
    with pytest.raises(InvalidError, match="allowHosts"):
        await fetch(engine, mock, "127.0.0.1", [])


async def test_a_host_listed_by_name_may_be_private(engine, mock):
    assert body_of(await fetch(engine, mock, "127.0.0.1", ["127.0.0.1"])) == "hello"


@pytest.mark.parametrize("host", ["other.test", "api.test@other.test", "notshop.test", "api.test.other.test"])
async def test_a_host_that_is_not_listed_is_refused(engine, mock, loopback_dns, host):
    run = await fetch(engine, mock, host, ["api.test", "*.shop.test"])
    assert "is not in allowHosts" in run.error
    assert not mock.requests


@pytest.mark.parametrize("host", ["127.0.0.1", "[::ffff:127.0.0.1]", "both-families.test"])
async def test_a_private_host_behind_a_wildcard_is_refused_for_good(engine, mock, loopback_dns, host):
    run = await fetch(engine, mock, host, ["*"], retries=2)
    assert "is not a public address" in run.error
    assert (run.steps["a"].attempts, mock.requests) == (1, [])


@pytest.mark.parametrize("host", ["2130706433", "127.1", "0177.0.0.1"])
async def test_an_old_spelling_of_loopback_does_not_get_round_the_rule(engine, mock, host):
    run = await fetch(engine, mock, host, ["*"])
    assert "has a bad host" in run.error
    assert not mock.requests


async def test_a_wildcard_cannot_borrow_a_named_hosts_open_connection(engine, mock):
    await send(engine, f"{mock.url}/text")
    assert "is not a public address" in (await fetch(engine, mock, "127.0.0.1", ["*"])).error
    assert len(mock.requests) == 1


async def test_the_operator_may_allow_a_private_network(mock, monkeypatch, loopback_dns):
    monkeypatch.setenv("STEPWELL_ALLOW_NETWORKS", "127.9.0.0/16, 127.0.0.1")
    async with Engine(":memory:") as engine:
        assert body_of(await fetch(engine, mock, "eu.shop.test", ["*.shop.test"])) == "hello"
