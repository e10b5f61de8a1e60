"""Redirects are refused unless enabled, and are trusted less than the URL that the author wrote."""

import pytest

from stepwell import Engine, StepContext
from tests.actions.running import body_of, invoke, reply, send

HEADERS = {"Authorization": "Bearer mine", "X-Api-Key": "mine", "Cookie": "a=mine"}


@pytest.fixture
def db(db_file):
    return db_file


@pytest.fixture
async def open_engine(monkeypatch):
    monkeypatch.setenv("STEPWELL_ALLOW_NETWORKS", "127.0.0.1/32")
    async with Engine(":memory:") as engine:
        yield engine


async def test_a_redirect_fails_the_step_and_names_its_target(engine, mock, other):
    location = other.url.replace("//", "//ann:password@") + "/echo?code=1#token=2"
    run = await send(engine, reply(mock, status=302, Location=location))
    assert (
        run.steps["a"].error
        == f"HTTP 302: a redirect to {other.url}/echo; use that URL, or set followRedirects"
    )
    assert not other.requests


@pytest.mark.parametrize(
    ("status", "method", "then", "body"),
    [
        (301, "POST", "POST", {"n": 1}),
        (302, "POST", "GET", ""),
        (302, "PUT", "PUT", {"n": 1}),
        (303, "PUT", "GET", ""),
        (307, "POST", "POST", {"n": 1}),
        (308, "PATCH", "PATCH", {"n": 1}),
    ],
)
async def test_the_status_decides_the_next_method_and_body(engine, mock, status, method, then, body):
    url = reply(mock, status=status, Location="echo?a=b%26c")
    echo = body_of(await send(engine, url, method=method, body={"n": 1}, followRedirects=True))
    assert (echo["method"], echo["path"], echo["body"]) == (then, "/echo?a=b%26c", body)
    assert ("content-type" in echo["headers"]) == bool(body)


async def test_headers_follow_a_redirect_within_the_origin(engine, mock):
    await send(engine, reply(mock, status=307, Location="/text"), headers=HEADERS, followRedirects=True)
    first, second = mock.requests
    assert second.headers == first.headers


async def test_only_the_body_and_its_type_cross_origins(open_engine, mock, other):
    url = reply(mock, status=307, Location=f"{other.url}/echo")
    echo = body_of(await send(open_engine, url, headers=HEADERS, body=[1], followRedirects=True))
    assert echo["body"] == [1]
    unavoidable = {"host", "user-agent", "accept", "accept-encoding", "content-length"}
    assert echo["headers"].keys() - unavoidable == {"content-type"}


async def test_headers_do_not_return_with_a_redirect_back(open_engine, mock, other):
    away = reply(other, status=302, Location=f"{mock.url}/echo")
    url = reply(mock, status=302, Location=away).replace("//", "//ann:password@")
    assert "authorization" not in body_of(await send(open_engine, url, followRedirects=True))["headers"]


async def test_a_redirect_to_another_private_origin_is_refused_for_good(engine, mock, other):
    url = reply(mock, status=302, Location=f"{other.url}/echo")
    run = await send(engine, url, followRedirects=True, retries=2)
    assert f"refused to connect to {other.url}/echo: 127.0.0.1 is not a public address" in run.error
    assert (len(mock.requests), other.requests) == (1, [])


async def test_a_failure_after_a_redirect_names_the_url_that_failed(open_engine, mock, refusing_url):
    run = await send(open_engine, reply(mock, status=302, Location=f"{refusing_url}/x"), followRedirects=True)
    assert run.steps["a"].error == f"the request to {refusing_url}/x failed: Connection refused"


async def test_a_redirect_loop_is_given_up(engine, mock):
    run = await send(engine, reply(mock, status=302, Location="/reply"), followRedirects=True)
    assert "gave up after 10 redirects" in run.error
    assert len(mock.requests) == 11


@pytest.mark.parametrize("location", ["mailto:ann", "ftp://{host}/", "http://[bad", "http://{host}x/"])
async def test_a_redirect_must_lead_to_a_web_url(engine, mock, location):
    url = reply(mock, status=302, Location=location.format(host=mock.url.removeprefix("http://")))
    run = await send(engine, url, followRedirects=True)
    assert "something other than a web URL" in run.error


@pytest.mark.parametrize("location", ["/reply/", "{other}/reply"])
async def test_a_302_that_only_moves_a_post_fails_the_step(open_engine, mock, other, location):
    url = reply(mock, status=302, Location=location.format(other=other.url))
    run = await send(open_engine, url, body={"n": 1}, followRedirects=True)
    assert "which would drop the POST; use that URL" in run.error
    assert (len(mock.requests), other.requests) == (1, [])


SIGNED = "/echo/q1%40eu%3Av2//x%7e?scope=k%2F2026&sig=a%2Bb%3D+c&d=%7E"
LOCATIONS = [
    (SIGNED, SIGNED),
    ("/echo/é x?q=é y#top", "/echo/%C3%A9%20x?q=%C3%A9%20y"),
    ("./x/../echo/a%2Fb", "/echo/a%2Fb"),
]


@pytest.mark.parametrize(("location", "asked"), LOCATIONS)
async def test_a_location_is_asked_for_with_its_escapes_as_given(engine, mock, location, asked):
    run = await send(engine, reply(mock, status=302, Location=location), followRedirects=True)
    assert body_of(run)["path"] == asked


async def post(url: str, ctx: StepContext) -> dict:
    async with ctx.plugin.http.request("POST", url, json=[1], private=True, allow_redirects=True) as got:
        return await got.json()


@pytest.mark.parametrize(("location", "asked"), LOCATIONS)
async def test_a_plugins_post_follows_a_301_whole_and_to_the_exact_url(mock, location, asked):
    run, _ = await invoke(post, params={"url": reply(mock, status=301, Location=location) + "?s=a%2Fb"})
    assert run.output["a"].items() >= {"method": "POST", "path": asked, "body": [1]}.items()
    assert mock.requests[0].raw_path == "/reply?s=a%2Fb"


async def test_a_plugins_own_headers_do_not_cross_origins(mock, other):
    async def get(url: str, ctx: StepContext) -> dict:
        options = {"headers": HEADERS | {"Accept": "text/csv"}, "private": True, "allow_redirects": True}
        async with ctx.plugin.http.request("GET", url, **options) as got:
            return (await got.json())["headers"]

    run, _ = await invoke(get, params={"url": reply(mock, status=302, Location=f"{other.url}/echo")})
    assert (mock.requests[0].headers["X-Api-Key"], run.output["a"]["accept"]) == ("mine", "text/csv")
    assert "mine" not in str(run.output)


@pytest.mark.parametrize("location", ["/reply/", "{other}/reply"])
async def test_a_302_that_only_moves_a_plugins_post_raises(mock, other, location):
    url = reply(mock, status=302, Location=location.format(other=other.url))
    run, _ = await invoke(post, params={"url": url})
    assert "which would drop the POST; use that URL" in run.error
    assert (len(mock.requests), other.requests) == (1, [])


async def test_dot_segments_in_a_plugins_url_are_resolved(mock):
    run, _ = await invoke(post, params={"url": f"{mock.url}/text/../echo/./a%2Fb"})
    assert run.output["a"]["path"] == "/echo/a%2Fb"
