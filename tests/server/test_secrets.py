"""Stored secrets reach steps, and nothing else."""

import os
import re
import stat

import pytest

from stepwell import Engine, Plugin
from stepwell.errors import ConflictError, InvalidError, NotFoundError
from tests.building import call, finish, pipeline, step
from tests.server.asking import ask, sqlite_only
from tests.serving import served

VALUE = "hunter2-hunter2"
REVERSES = pipeline(call("a", "t/reverse", params={"text": "{{secrets.x}}"}, retries=3))
plugin = Plugin("t")


@plugin.function
async def reverse(text: str) -> str:
    return text[::-1]


async def test_steps_get_a_secret_that_no_route_gives_back(db, mock, monkeypatch):
    monkeypatch.setenv("STEPWELL_MASTER_KEY", "a master key for the test")
    send = step("send", "http", url=f"{mock.url}/echo", headers={"X-Key": "{{secrets.x}}"})
    async with Engine(db, plugins=[plugin]) as engine, served(engine) as server:
        await server.client.secrets.set("x", "an older value")
        assert VALUE not in (await ask(server, "PUT /api/secrets/x", json={"value": VALUE})).text
        await server.client.pipelines.create(pipeline(send, *REVERSES["steps"], name="x"))
        await server.client.pipelines.run("x", run_id="x")
        run = await server.client.workflow.wait("x")

        assert (mock.requests[0].headers["X-Key"], run.output["a"]) == (VALUE, VALUE[::-1])
        assert run.output["send"]["body"]["headers"]["x-key"] == "[secret]"
        for path in {re.sub(r"\{\w+\}", "x", route.path) for route in server.app.routes}:
            assert VALUE not in (await ask(server, f"GET {path}")).text, path
        assert [secret.name for secret in await server.client.secrets.list()] == ["x"]


async def test_a_secret_serves_only_its_database_and_only_until_it_is_deleted(db_file):
    async with Engine(db_file, plugins=[plugin], db_name="team") as engine:
        await engine.secrets.set("x", "their value", db_name="other")
        assert "no secret x in the database 'team'" in (await finish(engine, REVERSES)).error
        assert not await engine.secrets.list()
        await engine.secrets.set("x", "our value")
        assert (await finish(engine, REVERSES)).output == {"a": "eulav ruo"}
        await engine.secrets.delete("x")
        assert (await finish(engine, REVERSES)).status == "failed"
        with pytest.raises(NotFoundError):
            await engine.secrets.delete("x")


async def test_a_secret_is_encrypted_at_rest_under_a_private_key_file(db_file):
    async with Engine(db_file) as engine:
        await engine.secrets.set("x", VALUE)
    async with Engine(db_file, plugins=[plugin]) as engine:
        assert (await finish(engine, REVERSES)).output == {"a": VALUE[::-1]}
    stored = b"".join(file.read_bytes() for file in db_file.parent.iterdir())

    assert VALUE.encode() not in stored
    assert VALUE.encode().hex().encode() not in stored
    assert os.name != "posix" or stat.S_IMODE(db_file.with_name("test.db.key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (None, "restore it"),
        (b"another key" * 3, "another master key"),
        (b"\xff" * 40, "another"),
        (b"", "16"),
    ],
)
async def test_a_lost_wrong_or_damaged_key_fails_the_step_once_and_says_so(db_file, content, hint):
    key_file = db_file.with_name("test.db.key")
    async with Engine(db_file, plugins=[plugin]) as engine:
        await engine.secrets.set("x", VALUE)
        key = key_file.read_bytes()
        key_file.unlink() if content is None else key_file.write_bytes(content)
        run = await finish(engine, REVERSES)

        assert "master key" in run.error
        assert hint in run.error
        assert run.steps["a"].attempts == 1
        key_file.write_bytes(key)
        assert (await finish(engine, REVERSES)).status == "completed"


async def test_postgresql_stores_no_secret_without_a_shared_key(db_url):
    async with Engine(db_url) as engine:
        with pytest.raises(ConflictError, match="STEPWELL_MASTER_KEY"):
            await engine.secrets.set("x", VALUE)


@sqlite_only
async def test_a_secret_that_could_not_be_used_is_refused(server, monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_SHADOWED", "1")
    with pytest.raises(ConflictError, match="STEPWELL_SECRET_SHADOWED"):
        await server.client.secrets.set("SHADOWED", VALUE)
    for name, value in (
        ("x", ""),
        ("x", "7 chars"),
        ("x", "  padded  "),
        ("x", 1),
        ("x", "a" * 70_000),
        ("a b", VALUE),
    ):
        with pytest.raises(InvalidError):
            await server.client.secrets.set(name, value)
