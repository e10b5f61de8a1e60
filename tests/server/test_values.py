"""Values and ids cross HTTP unchanged, or are refused with a reason."""

import json
import tarfile
from pathlib import Path

import pytest
from aiohttp import web

from stepwell.core.values import equal
from stepwell.errors import InvalidError
from tests.building import pipeline, step
from tests.server.asking import ASKS, ECHO, RUNS, ask, asking, sqlite_only

ACCEPTED = Path(__file__).parents[3] / "shared" / "data" / "json-accepted.tar.gz"
AWKWARD = [
    b"[7615917337495251231, -123456789012345678901234567890, 0.1, 1e300]",
    b'{"a\\u0000": "x\\u0000y", "{{run.id}}": "{{run.id}}"}',
    '"\u2028\x85\U0001f600\\r\\n\\ndata: 1"'.encode(),
    *(b"null", b"false", b"0", b'""', b"[]"),
]


async def check_survival(server, mock, texts):
    """Check that each JSON text survives as an input, a signal and a reply, sent raw and through `Client`."""

    async def reply(request):
        return web.Response(body=texts[int(request.path.split("/")[2])], content_type="application/json")

    mock.routes["document"], client = reply, server.client
    steps = (
        step("ask", "signal", name="go"),
        step("get", "http", ["ask"], url=mock.url + "/document/{{run.id}}"),
    )
    output = {"all": ["{{input}}", "{{steps.ask.output}}", "{{steps.get.output.body}}"]}
    for db_name in ("default", "raw"):
        await client.pipelines.create(pipeline(*steps, output=output), db_name=db_name)
    for n, text in enumerate(texts):
        value = json.loads(text)
        await client.pipelines.run("p", value, run_id=str(n))
        await client.workflow.send_signal(str(n), "go", value)
        await ask(server, f"POST /api/pipelines/p/runs?dbName=raw&runId={n}", data=text)
        await ask(server, f"POST {RUNS}/{n}/signals/go?dbName=raw", data=text)
        last = [event async for event in client.workflow.watch(str(n))][-1]
        raw = (await ask(server, f"GET {RUNS}/{n}?dbName=raw&wait=100")).json
        for got in (last.data["output"], (await client.workflow.wait(str(n))).output, raw["output"]):
            assert equal(got, {"all": [value] * 3}), text


@sqlite_only
@pytest.mark.skipif(not ACCEPTED.exists(), reason="the shared data is not beside the checkout")
async def test_every_document_that_parsers_must_accept_survives(server, mock):
    with tarfile.open(ACCEPTED) as archive:
        texts = [archive.extractfile(member).read() for member in archive if member.name.endswith(".json")]

    assert len(texts) == 95
    await check_survival(server, mock, texts)


async def test_big_integers_nul_and_empty_values_survive(server, mock):
    await check_survival(server, mock, AWKWARD)


@sqlite_only
async def test_what_json_cannot_hold_is_refused_with_its_path(server):
    await server.client.pipelines.create(ECHO)
    await asking(server.engine)
    for text, hint in [
        (b'{"a": NaN}', ".a is nan"),
        (b'{"a": [1e999]}', ".a[0] is inf"),
        (b'{"a": "\\udc59"}', ".a holds half of a surrogate pair"),
        (b'{"\\udc59": 1}', "half of a surrogate pair"),
        (b'"\xed\xb1\x99"', "UTF-8"),
        (b"1" * 5000, "too many digits"),
        (b"[" * 200 + b"]" * 200, "max_nesting"),
        (b"[" * 100_000, "max_nesting"),
        (b"{'a': 1}", "double quotes"),
    ]:
        for path in ("/api/pipelines/echo/runs", f"{RUNS}/r/signals/go"):
            reply = await ask(server, f"POST {path}", data=text)
            assert (reply.status, hint in reply.message) == (413 if "nest" in hint else 400, True), (
                reply.message
            )
    with pytest.raises(InvalidError, match=r"input\.a is nan"):
        await server.client.pipelines.run("echo", {"a": float("nan")})

    assert [run.status for run in await server.client.workflow.list()] == ["waiting"]


@sqlite_only
async def test_a_lone_surrogate_in_any_field_is_refused(server):
    for route in server.app.routes:
        fields = [argument for argument in route.arguments.values() if argument.place == "field"]
        path = route.path.replace("{", "").replace("}", "")
        for body in [{field.wire_name: "\udc59" for field in fields}, {"\udc59": 1}] if fields else []:
            assert (await ask(server, f"{route.verb} {path}", json=body)).status in (400, 404), route.path


@sqlite_only
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_body_may_have_a_byte_order_mark(server, encoding):
    await server.client.pipelines.create(ECHO)

    reply = await ask(server, "POST /api/pipelines/echo/runs?wait=100", data='"é"'.encode(encoding))

    assert reply.json["output"] == {"got": "é"}


@sqlite_only
async def test_a_key_written_twice_in_a_definition_is_an_issue_of_its_step(server):
    await server.client.pipelines.create(ASKS)
    text = '{"name": "p", "steps": [{"id": "a", "type": "delay", "duration": 1, "duration": 2}]}'
    issues = [
        {"step": "a", "path": "steps[0].duration", "message": "is written twice; remove one of the two"}
    ]

    validation = (await ask(server, "POST /api/pipelines/validate", data=text)).json
    assert (validation["valid"], validation["issues"]) == (False, issues)
    for line, body in [
        ("PUT /api/pipelines", text),
        ("PATCH /api/pipelines/p", f'{{"definition": {text}}}'),
        ("POST /api/pipelines/run", f'{{"definition": {text}}}'),
    ]:
        assert (await ask(server, line, data=body)).json["error"]["issues"] == issues


@sqlite_only
async def test_any_id_or_key_names_its_own_run(server):
    client = server.client
    await client.pipelines.create(ASKS)
    for id in (
        "a/b",
        "a%2Fb",
        "a/events",
        "/",
        ".",
        "..",
        "../x",
        " a ",
        "a b+c",
        "?x=1&y#z",
        "é😀",
        "{name}",
    ):
        await client.pipelines.run("p", run_id=id, idempotency_key=f"<{id}>")
        await client.workflow.send_signal(id, "go", id)

        assert (await client.workflow.wait(id)).output == {"got": id}
        assert (await server.engine.pipelines.run("p", idempotency_key=f"<{id}>")).run_id == id
    with pytest.raises(InvalidError, match="space"):
        await client.pipelines.run("p", idempotency_key="key ")


@sqlite_only
@pytest.mark.parametrize("name", ["run", "validate"])
async def test_a_pipeline_may_be_named_like_a_route(server, name):
    await server.client.pipelines.create(ECHO | {"name": name})

    assert (await server.client.pipelines.get(name)).name == name
    assert (await server.client.pipelines.run(name)).workflow_name == f"pipeline.{name}"
