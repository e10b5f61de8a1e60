"""PostgreSQL URLs as hosts and other clients give them: each option is honoured, harmless or refused."""

import shutil
import socket
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme

from scripts import servers
from stepwell import Engine, InvalidError, StorageError
from stepwell.store.postgres.address import parse_address
from stepwell.store.postgres.link import open_link


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """A server with a certificate for 127.0.0.1. `authority` is the file of the authority that signed it."""
    authority = trustme.CA()
    with servers.postgres("fsync=off") as server:
        data = server.folder / "data"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            pem := data / "tls.pem"
        )
        pem.chmod(0o600)
        shutil.chown(pem, data.owner())
        with (data / "postgresql.conf").open("a") as settings:
            settings.write("ssl = on\nssl_cert_file = 'tls.pem'\nssl_key_file = 'tls.pem'\n")
        server.stop()
        server.start()
        server.authority = tmp_path_factory.mktemp("tls") / "authority.pem"
        authority.cert_pem.write_to_path(server.authority)
        yield server


async def ask(url, query):
    link = await open_link(parse_address(url), 30, caches_statements=False)
    try:
        return await link.fetchval(query)
    finally:
        await link.close()


async def tls_version(url):
    return await ask(url, "SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()")


async def ping(url):
    async with Engine(url, dispatch=False) as engine:
        await engine.ping()
        return engine._core.node.database._server


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg", "postgresql+asyncpg"])
async def test_a_url_with_the_options_that_hosts_add_opens(db_url, scheme):
    options = (
        "connect_timeout=10&keepalives=1&keepalives_idle=30&channel_binding=prefer&gssencmode=disable"
        "&sslsni=1&load_balance_hosts=random&connection_limit=1&supa=base-pooler.x&pgbouncer=true"
    )

    assert (await ping(f"{db_url.replace('postgresql', scheme, 1)}&{options}")).is_pooled


async def test_options_for_the_session_reach_it_but_its_encoding_stays(postgres):
    url = f"{postgres.url}?options=-c%20work_mem%3D7MB&fallback_application_name=app&client_encoding=LATIN1"
    settings = ", ".join(
        f"current_setting('{n}')" for n in ("work_mem", "application_name", "client_encoding")
    )

    assert await ask(url, f"SELECT ARRAY[{settings}]") == ["7MB", "app", "UTF8"]


async def test_options_for_tcp_reach_the_socket(postgres):
    link = await open_link(parse_address(f"{postgres.url}?keepalives_count=3"), 30, caches_statements=False)

    assert link.socket.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    assert link.socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT) == 3
    await link.close()


async def test_a_silent_host_uses_up_only_its_own_time_out(postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = postgres.url.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")

        assert await ask(f"{url}?connect_timeout=1", "SELECT inet_server_port()") == postgres.port


@pytest.mark.parametrize(
    "options",
    ["sslmode=require&channel_binding=require", "sslrootcert=system", "ssl=true", "sslaccept=strict"],
)
async def test_an_option_that_asks_for_a_verified_server_gets_one(secure, postgres, options, monkeypatch):
    with pytest.raises(StorageError, match="certificate could not be verified"):
        await ping(f"{secure.url}?{options}")

    monkeypatch.setenv("SSL_CERT_FILE", str(secure.authority))
    assert await tls_version(f"{secure.url}?{options}&ssl_max_protocol_version=TLSv1.2") == "TLSv1.2"
    with pytest.raises(StorageError, match="mismatch"):
        await ping(f"{secure.url.replace('127.0.0.1', 'localhost')}?{options}")
    with pytest.raises(StorageError, match="rejected SSL"):
        await ping(f"{postgres.url}?{options}")


async def test_channel_binding_trusts_the_authority_that_is_named(secure):
    assert await tls_version(f"{secure.url}?channel_binding=require&sslrootcert={secure.authority}")


async def test_a_variable_or_a_service_file_is_not_weakened(secure, tmp_path, monkeypatch):
    (tmp_path / ".pg_service.conf").write_text("[app]\nchannel_binding=require\n")
    with pytest.raises(StorageError, match="certificate could not be verified"):
        await ping(f"{secure.url}?service=app")

    monkeypatch.setenv("PGCHANNELBINDING", "require")
    with pytest.raises(StorageError, match="certificate could not be verified"):
        await ping(secure.url)


@pytest.mark.parametrize(
    "options",
    [
        *("requiressl=1", "ssl=no-verify", "service=plain&ssl=true", "service=plain&ssl=require"),
        *("ssl=true&sslmode=prefer", "ssl=true&sslmode=", "ssl=require&sslmode=allow"),
    ],
)
async def test_a_url_that_asks_for_tls_never_connects_without_it(postgres, options, tmp_path, monkeypatch):
    (tmp_path / ".pg_service.conf").write_text("[plain]\nsslmode=prefer\n")
    monkeypatch.setenv("PGSSLMODE", "prefer")

    with pytest.raises(StorageError, match="rejected SSL"):
        await ping(f"{postgres.url}?{options}")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("gssencmode=require", "cannot honour this gssencmode"),
        ("require_auth=scram-sha-256", "cannot honour this require_auth"),
        ("sslcrldir=/etc/crl", "give that as sslcrl"),
        ("oauth_client_secret=hunter2", "use a password"),
        ("sslrootcert=system&sslmode=require", "needs sslmode=verify-full"),
        ("channel_binding=require&sslmode=disable", "contradicts"),
        ("channel_binding=required", "must be one of disable, prefer, require"),
        ("hostaddr=127.0.0.1&sslmode=verify-full", "another hostaddr"),
        ("sslmode=maybe", "sslmode must be one of"),
        ("connect_timeout=soon", "whole number"),
        ("service=absent", "cannot read the PostgreSQL service"),
        ("port=1,2", "one for each host"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(options, cause):
    with pytest.raises(InvalidError, match=cause) as refusal:
        parse_address(f"postgresql://me:hunter2@localhost/db?{options}")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("rest", "places"),
    [
        ("[::1]:5432/db", [("[::1]", "5432")]),
        ("one:5432,two/db", [("one", "5432"), ("two", None)]),
        ("/db?host=one:1&host=two:2", [("one", "1"), ("two", "2")]),
        ("/db?host=one,::1&port=7", [("one", "7"), ("[::1]", "7")]),
        ("one/db?port=6543", [("one", "6543")]),
        ("localhost/db?host=/cloudsql/a:b:c", [("/cloudsql/a:b:c", None)]),
        ("%2Frun%2Fpostgresql/db", [("/run/postgresql", None)]),
        ("one/other?hostaddr=127.0.0.1&dbname=db", [("127.0.0.1", None)]),
    ],
)
def test_hosts_and_ports_are_read_as_libpq_reads_them(rest, places):
    address = parse_address(f"postgresql://me:p%40s+s@{rest}")
    tried = [dict(parse_qsl(urlsplit(dsn).query)) for dsn in address.dsns]

    assert [(options.pop("host"), options.pop("port", None)) for options in tried] == places
    assert tried[0] == {"user": "me", "password": "p@s+s", "dbname": "db"}
    assert address.shown == f"postgresql://me@{rest}"
