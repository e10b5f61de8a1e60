"""Concurrent changes to what people edit, and requests that are repeated after a lost reply."""

import asyncio

import pytest

from stepwell import ConflictError, Engine, InvalidError, Plugin
from tests.building import every_run, finish, pipeline, step
from tests.triggers.ticking import triggered, watch

YEARLY = "0 0 1 1 *"
plugin = Plugin("t")


@plugin.pipeline
async def echo(prompt: str, ctx) -> str:
    return prompt


@pytest.fixture
async def engine(db, monkeypatch):
    monkeypatch.setenv("STEPWELL_MASTER_KEY", "k" * 32)
    async with Engine(db, plugins=[plugin]) as engine:
        yield engine


async def test_of_two_changes_that_expect_the_same_value_one_is_a_conflict(server):
    client = server.client
    await client.records.create("notes", {"id": "n", "count": 1})
    await client.cron.create("j", YEARLY, "pipeline://p")
    await client.works.create("w", "Old")
    changes = [
        lambda: client.records.edit("notes", "n", {"count": 2}, expected={"count": 1, "absent": None}),
        lambda: client.cron.update("j", catch_up="all", expected={"catchUp": "latest"}),
        lambda: client.works.update("w", "New", expected={"prompt": "Old"}),
        lambda: client.works.schedule("w", "daily", expected={"schedule": None}),
        lambda: client.secrets.set("KEY", "long enough", expected={"updatedAt": None}),
    ]

    for change in changes:
        results = await asyncio.gather(change(), change(), return_exceptions=True)
        (refusal,) = [result for result in results if isinstance(result, Exception)]
        assert isinstance(refusal, ConflictError)
        assert "has changed since it was read" in str(refusal)

    seen = {"updatedAt": (await client.secrets.get("KEY")).updated_at}
    await client.secrets.set("KEY", "another value", expected=seen)
    assert (await client.schedules.get("work", "w")).schedule == "daily"


async def test_a_mistyped_field_in_expected_is_refused_and_changes_nothing(engine):
    stored = await engine.secrets.set("KEY", "long enough")

    with pytest.raises(InvalidError, match="did you mean 'updatedAt'"):
        await engine.secrets.set("KEY", "another value", expected={"updated_at": None})
    assert await engine.secrets.get("KEY") == stored


async def test_a_creation_that_is_repeated_with_its_key_happens_once(server):
    client = server.client
    await client.pipelines.create(triggered(watch()))
    creations = [
        lambda text: client.records.create("notes", {"text": text}, idempotency_key="k"),
        lambda text: client.cron.create("j", YEARLY, "pipeline://p", text, idempotency_key="k"),
        lambda text: client.works.create("w", text, idempotency_key="k"),
    ]

    for create in creations:
        first, second = await asyncio.gather(create("a"), create("a"))
        assert first == second
        with pytest.raises(ConflictError, match="did create"):
            await create("b")

    assert (len(await client.records.list("notes")), len(await every_run(server.engine))) == (1, 1)


async def test_a_repeated_token_keeps_its_id_and_only_its_last_value_works(engine):
    lost, kept = [await engine.tokens.create("ci", "admin", idempotency_key="k") for _ in range(2)]

    assert await engine.tokens.identify(lost.token) is None
    assert (await engine.tokens.identify(kept.token)).id == lost.id
    await engine.tokens.revoke(kept.id)
    with pytest.raises(ConflictError, match="has been revoked"):
        await engine.tokens.create("ci", "admin", idempotency_key="k")


async def test_no_two_tokens_that_serve_one_database_share_a_name(engine):
    await engine.tokens.create("admin", "approver", database="a")
    await engine.tokens.create("admin", "approver", database="b")

    for database in ("a", None):
        with pytest.raises(ConflictError, match="already a token named 'admin'"):
            await engine.tokens.create("admin", "read-only", database=database)
    assert (await engine.tokens.ensure_admin()).name == "admin2"


async def test_an_edit_removes_any_field_of_a_record_but_its_id(engine):
    await engine.records.create("notes", {"id": "n", "a": 1, "b": 1})

    assert await engine.records.edit("notes", "n", {"c": 1}, remove=["a"]) == {"id": "n", "b": 1, "c": 1}
    for remove in (["id"], "b"):
        with pytest.raises(InvalidError):
            await engine.records.edit("notes", "n", remove=remove)


async def test_a_step_fails_rather_than_overwrite_a_field_that_is_not_as_it_expects(engine):
    await engine.records.create("notes", {"id": "n", "count": 2})
    params = {"collection": "notes", "id": "n", "fields": {"count": 2}, "expected": {"count": 1}}

    run = await finish(engine, pipeline(step("a", "plugin", target="records/update", params=params)))

    assert "has changed since it was read, in count" in run.error
