"""The requests that an `http` step sends."""

import asyncio
import base64
import email
import os
import socket
import ssl
import subprocess
import sys
from urllib.parse import parse_qsl

import pytest
import trustme
from aiohttp import web

from stepwell import Engine, Limits, StepContext
from tests.actions.running import body_of, invoke, reply, send
from tests.building import finish, pipeline, step
from tests.mock_server import MockServer

FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def db(db_file):
    return db_file


@pytest.mark.parametrize(
    ("fields", "method"),
    [({}, "GET"), ({"body": {}}, "POST"), ({"body": ""}, "POST")]
    + [({"method": name}, name.upper()) for name in ("put", "PATCH", "DELETE", "HEAD", "OPTIONS", "POST")],
)
async def test_the_method_is_the_given_one_or_follows_from_the_body(engine, mock, fields, method):
    run = await send(engine, f"{mock.url}/text", **fields)
    assert run.status == "completed"
    assert [request.method for request in mock.requests] == [method]


@pytest.mark.parametrize(
    ("body", "given", "content_type", "sent"),
    [
        (None, None, None, ""),
        ("héllo", None, "text/plain; charset=utf-8", "héllo"),
        ({"id": 7615917337495251231}, None, "application/json", '{"id":7615917337495251231}'),
        ([1, "é"], None, "application/json", '[1,"é"]'),
        (False, None, "application/json", "false"),
        ('{"a": 1}', "application/json", "application/json", '{"a": 1}'),
        ({"a": 1}, "application/vnd.api+json", "application/vnd.api+json", '{"a":1}'),
        ({"a": "x &é", "b": [1, True], "c": None}, FORM, FORM, "a=x+%26%C3%A9&b=1&b=true&c="),
        ([{"a": 1}, 2], "application/x-ndjson", "application/x-ndjson", '{"a":1}\n2\n'),
        ("é", "text/xml; charset=iso-8859-1", "text/xml; charset=iso-8859-1", "é"),
    ],
)
async def test_a_body_is_encoded_by_its_kind_and_content_type(engine, mock, body, given, content_type, sent):
    headers = {"content-type": given} if given else {}
    await send(engine, f"{mock.url}/text", method="POST", body=body, headers=headers)
    (request,) = mock.requests
    assert request.headers.getall("Content-Type", [None]) == [content_type]
    assert await request.text() == sent


@pytest.mark.parametrize("content_type", [FORM, "multipart/form-data", "Multipart/Form-Data; boundary=x"])
async def test_a_nested_form_is_sent_in_brackets(engine, mock, content_type):
    body = {
        "items": [{"price": "é\r\n--x", "n": 2}],
        "meta": {"a": {"b": None}},
        "types": ["card"],
        "e[]": [1, 2],
    }
    await send(engine, f"{mock.url}/text", body=body, headers={"content-type": content_type})

    (request,) = mock.requests
    sent = await request.read()
    if content_type == FORM:
        fields = parse_qsl(sent.decode(), keep_blank_values=True)
    else:
        (label,) = request.headers.getall("Content-Type")
        parts = email.message_from_bytes(f"Content-Type: {label}\r\n\r\n".encode() + sent).get_payload()
        fields = [
            (part.get_param("name", header="Content-Disposition"), part.get_payload(decode=True).decode())
            for part in parts
        ]
    assert fields == [
        ("items[0][price]", "é\r\n--x"),
        ("items[0][n]", "2"),
        ("meta[a][b]", ""),
        ("types[0]", "card"),
        ("e[]", "1"),
        ("e[]", "2"),
    ]


@pytest.mark.parametrize(
    ("content_type", "body", "error"),
    [
        ("application/xml", {"a": 1}, "cannot be sent as application/xml"),
        ("multipart/related", {"a": 1}, "cannot be sent as multipart/related"),
        ("multipart/form-data", "a=1", "needs a boundary"),
        (FORM, {"meta": {"a][b": 1}}, "field meta holds a bracket"),
        ("text/plain; charset=iso-8859-1", "東京", "cannot be written in the charset 'iso-8859-1'"),
    ],
)
async def test_a_body_that_its_type_cannot_carry_is_not_sent(engine, mock, content_type, body, error):
    run = await send(engine, f"{mock.url}/text", body=body, headers={"Content-Type": content_type})
    assert error in run.error
    assert not mock.requests


async def test_a_form_cannot_be_made_of_a_list(engine, mock):
    run = await send(engine, f"{mock.url}/text", body=[1], headers={"Content-Type": FORM})
    assert "a form's body must be an object or a string, not a list" in run.error
    assert not mock.requests


async def test_a_body_over_the_limit_is_not_sent(mock):
    async with Engine(":memory:", limits=Limits(max_value_bytes=1000)) as engine:
        run = await send(engine, f"{mock.url}/text", "x" * 600, body="{{input}}{{input}}")
    assert "the request body is 1,200 bytes, over the limit of 1,000" in run.error
    assert not mock.requests


async def test_header_values_are_sent_as_text(engine, mock):
    run = await send(engine, f"{mock.url}/echo", {"n": 2.0}, headers={"X-N": "{{input.n}}", "X-On": True})
    assert body_of(run)["headers"].items() >= {"x-n": "2", "x-on": "true"}.items()


@pytest.mark.parametrize("value", ["a\r\nX-Admin: 1", "a\n", "a\r", "a\0"])
async def test_a_line_break_in_a_header_fails_the_step_unsent_and_unretried(engine, mock, value):
    run = await send(engine, f"{mock.url}/echo", value, headers={"X-Name": "{{input}}"}, retries=2)
    assert "the header X-Name holds a line break" in run.error
    assert (run.steps["a"].attempts, mock.requests) == (1, [])


async def test_credentials_in_the_url_become_basic_authorization(engine, mock):
    run = await send(engine, mock.url.replace("//", "//ann:p%40ss%FF@") + "/echo")
    scheme, encoded = body_of(run)["headers"]["authorization"].split()
    assert (scheme, base64.b64decode(encoded)) == ("Basic", b"ann:p@ss\xff")


async def test_the_idempotency_key_is_the_same_for_every_attempt(engine, mock):
    await send(engine, f"{mock.url}/flaky/k/1", retries=1)
    first, second = (request.headers["Idempotency-Key"] for request in mock.requests)
    assert first == second


async def test_the_idempotency_key_differs_between_steps_runs_and_installations(mock):
    steps = [step(id, "http", url=f"{mock.url}/text") for id in "ab"]
    for _ in range(2):
        async with Engine(":memory:") as engine:
            await engine.pipelines.create(pipeline(*steps))
            for run_id in ("one", "two"):
                await engine.pipelines.run("p", run_id=run_id)
                await engine.workflow.wait(run_id)
    assert len({request.headers["Idempotency-Key"] for request in mock.requests}) == 8


async def test_a_definition_may_set_its_own_idempotency_key(engine, mock):
    await send(engine, f"{mock.url}/text", headers={"idempotency-key": "mine"})
    assert mock.requests[0].headers.getall("Idempotency-Key") == ["mine"]


@pytest.mark.parametrize("method", ["PUT", "DELETE", "GET"])
async def test_a_request_on_a_dropped_keep_alive_connection_is_not_repeated(engine, mock, method):
    async def drop(request):
        request.transport.close()
        return web.Response()

    mock.routes["drop"] = drop
    warm = step("warm", "http", url=f"{mock.url}/text")
    run = await finish(
        engine, pipeline(warm, step("a", "http", ["warm"], url=f"{mock.url}/drop", method=method))
    )
    assert "the server closed the connection" in run.error
    assert [request.path for request in mock.requests] == ["/text", "/drop"]


async def test_no_cookie_is_kept(engine, mock, monkeypatch):
    # The request uses a host name, because a default cookie jar would ignore an IP address anyway.
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest: resolve("127.0.0.1", *rest))
    url = reply(mock, Set_Cookie="session=1; Path=/").replace("127.0.0.1", "shop.test")
    await send(engine, url)
    await send(engine, url)
    assert [request.headers.get("Cookie") for request in mock.requests] == [None, None]


@pytest.mark.parametrize(
    ("template", "value", "sent"),
    [
        ("/{{input}}", "a/b?c#d e", "/a%2Fb%3Fc%23d%20e"),
        ("/{{input}}", "%2e%2e", "/%252e%252e"),
        ("?q={{input}}&n=1", "é&n=2+", "?q=%C3%A9%26n%3D2%2B&n=1"),
        ("/a%2Fb/é x/100%?s=%7E#top", "", "/a%2Fb/%C3%A9%20x/100%25?s=%7E"),
    ],
)
async def test_a_url_is_encoded_exactly_once(engine, mock, template, value, sent):
    run = await send(engine, f"{mock.url}/echo{template}", value)
    assert body_of(run)["path"] == f"/echo{sent}"


@pytest.mark.parametrize("value", [".", ".."])
async def test_data_cannot_traverse_the_url_path(engine, mock, value):
    run = await send(engine, mock.url + "/echo/{{input}}/x", value)
    assert "path segment" in run.error
    assert not mock.requests


def test_the_http_library_is_not_loaded_by_a_run_that_sends_nothing():
    program = """
import asyncio, sys
from stepwell import Engine

async def main():
    async with Engine(":memory:") as engine:
        step = {"id": "a", "type": "set", "values": {"x": 1}}
        await engine.pipelines.create({"name": "p", "steps": [step]})
        await engine.workflow.wait((await engine.pipelines.run("p")).run_id)

asyncio.run(main())
print({"aiohttp", "yarl"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("host", "trusted", "status"), [("127.0.0.1", True, 0), ("127.0.0.1", False, 1), ("other.test", True, 1)]
)
async def test_a_certificate_must_be_trusted_and_name_the_host(tmp_path, host, trusted, status):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(tls)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    async with MockServer.serving(tls) as mock:
        (tmp_path / "p.yaml").write_text(
            f"{{name: p, steps: [{{id: a, type: http, url: '{mock.url}/text'}}]}}"
        )
        result = await asyncio.to_thread(
            subprocess.run,
            [sys.executable, "-m", "stepwell", "run", "p.yaml"],
            cwd=tmp_path,
            env=os.environ | {"SSL_CERT_FILE": "ca.pem"},
            capture_output=True,
            text=True,
        )
    assert (result.returncode, len(mock.requests)) == (status, 1 - status)
    assert ("certificate" in result.stderr) == bool(status)


async def test_a_redirect_does_not_take_a_body_from_https_to_http(engine, mock, monkeypatch):
    async def post(url: str, ctx: StepContext) -> None:
        async with ctx.plugin.http.request("POST", url, json=[1], private=True, allow_redirects=True):
            pass

    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(trusting := ssl.create_default_context())
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", trusting)
    async with MockServer.serving(tls) as secure:
        url = reply(secure, status=301, Location=f"{mock.url}/echo")
        run = await send(engine, url, body={"card": 1}, followRedirects=True)
        by_plugin, _ = await invoke(post, params={"url": url})
    assert all("which would send the body unencrypted" in each.error for each in (run, by_plugin))
    assert not mock.requests
