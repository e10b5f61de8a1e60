"""Storing pipelines: versions, pinning and namespaces."""

import asyncio

import pytest

from stepwell import ConflictError, Engine, InvalidError, NotFoundError
from tests.building import finish, parked, pipeline, step


def saying(word, **fields):
    return pipeline(step("say", "set", values={"word": word}), **fields)


async def test_a_definition_comes_back_exactly_as_it_was_given(engine):
    definition = saying(7615917337495251231123, description="nul \0 é", ui={"z": 1, "a": 2.5})
    created = await engine.pipelines.create(definition)

    assert (created.version, created.enabled, created.description) == (1, True, "nul \0 é")
    assert await engine.pipelines.get("p") == created
    assert list((await engine.pipelines.get_definition("p")).items()) == list(definition.items())
    assert (await engine.pipelines.list())[0].description == "nul \0 é"


async def test_only_a_changed_definition_makes_a_version(engine):
    await engine.pipelines.create(saying(1))

    assert (await engine.pipelines.update("p", saying(1))).version == 1
    assert (await engine.pipelines.update("p", enabled=False)).version == 1
    assert (await engine.pipelines.apply(saying(1, enabled=True))).version == 1
    assert (await engine.pipelines.update("p", saying(True))).version == 2


async def test_an_edit_leaves_a_disabled_pipeline_disabled_unless_it_says_otherwise(engine):
    assert not (await engine.pipelines.create(saying(1, enabled=False))).enabled
    assert not (await engine.pipelines.apply(saying(2))).enabled
    assert (await engine.pipelines.apply(saying(2, enabled=True))).enabled
    assert (await engine.pipelines.update("p", enabled=False)).version == 2
    assert (await finish(engine, saying(2))).status == "completed"


async def test_an_old_version_can_be_read_and_restored(engine):
    for word in "abc":
        await engine.pipelines.apply(saying(word))
    restored = await engine.pipelines.update("p", await engine.pipelines.get_definition("p", version=1))

    assert (restored.version, restored.definition) == (4, saying("a"))
    first = await engine.pipelines.versions("p", limit=3)
    rest = await engine.pipelines.versions("p", cursor=first.cursor)
    assert [entry.version for entry in [*first, *rest]] == [4, 3, 2, 1]
    with pytest.raises(NotFoundError, match="versions 1 to 4"):
        await engine.pipelines.get("p", version=5)


async def test_a_taken_name_a_rename_and_a_concurrent_edit_are_refused(engine):
    await engine.pipelines.create(saying(1))
    await engine.pipelines.update("p", saying(2), expected_version=1)

    with pytest.raises(ConflictError, match="already exists"):
        await engine.pipelines.create(saying(3))
    with pytest.raises(InvalidError, match="cannot be renamed"):
        await engine.pipelines.update("p", saying(3, name="q"))
    with pytest.raises(ConflictError, match="at version 2, not 1"):
        await engine.pipelines.update("p", saying(3), expected_version=1)
    assert await engine.pipelines.get_definition("p") == saying(2)


async def test_a_pipeline_in_a_deleted_ones_place_is_not_taken_for_it(engine):
    for word in "ab":
        stale = await engine.pipelines.create(saying(word))
        await engine.pipelines.delete("p")
    await engine.pipelines.create(saying("c"))

    with pytest.raises(ConflictError, match="at version 3, not 2"):
        await engine.pipelines.update("p", saying("d"), expected_version=stale.version)
    with pytest.raises(NotFoundError, match="versions 3 to 3"):
        await engine.pipelines.get("p", version=stale.version)
    assert (await engine.pipelines.create(saying("e"), db_name="other")).version == 1


@pytest.mark.parametrize("method", ["get", "get_definition", "update", "delete", "versions", "run"])
async def test_an_unknown_pipeline_is_not_found(engine, method):
    with pytest.raises(NotFoundError, match="no pipeline 'nope'"):
        await getattr(engine.pipelines, method)("nope")


async def test_parked_and_queued_runs_finish_on_their_own_version_after_an_edit_and_a_delete(db):
    def version(word):
        steps = step("gate", "signal", name="go"), step("say", "set", ["gate"], values={"word": word})
        return pipeline(*steps, options={"holdTurn": True})

    async with Engine(db) as engine:
        for word in ("old", "new"):
            await engine.pipelines.apply(version(word))
            await engine.pipelines.run("p", run_id=word)
        await parked(engine, "new", on="turn")
        await engine.pipelines.delete("p")

    async with Engine(db) as engine:
        for number, word in enumerate(("old", "new"), 1):
            await engine.workflow.send_signal(word, "go")
            run = await engine.workflow.wait(word)
            assert run.output == {"say": {"word": word}}
            assert (run.execution_context.version, run.execution_context.definition) == (
                number,
                version(word),
            )


async def test_running_a_definition_neither_stores_nor_replaces_a_pipeline(engine):
    await engine.pipelines.create(saying("stored"))
    run = await engine.workflow.wait((await engine.pipelines.run(saying("given"))).run_id)

    assert (run.output, run.execution_context.version) == ({"say": {"word": "given"}}, None)
    assert await engine.pipelines.get_definition("p") == saying("stored")


async def test_changing_what_was_passed_or_returned_changes_no_run(engine):
    definition, input = pipeline(step("a", "set", values={"fixed": [1], "given": "{{input}}"})), {"n": [1]}
    first = await finish(engine, definition, input)
    definition["steps"][0]["values"]["fixed"].append(2)
    first.output["a"]["fixed"].append(2)
    first.execution_context.definition["steps"][0]["values"]["fixed"].append(2)

    second = await engine.workflow.wait((await engine.pipelines.run("p", input)).run_id)
    assert second.output == {"a": {"fixed": [1], "given": {"n": [1]}}}


async def test_databases_keep_their_pipelines_and_runs_apart(db):
    async with Engine(db) as default, Engine(db, db_name="other") as other:
        for engine, word in ((default, "one"), (other, "two")):
            await engine.pipelines.create(saying(word))
            await engine.pipelines.run("p", run_id="same", idempotency_key="same")

        assert (await default.workflow.wait("same")).output == {"say": {"word": "one"}}
        assert (await default.workflow.wait("same", db_name="other")).output == {"say": {"word": "two"}}
        assert len(await other.workflow.list()) == 1
        await other.pipelines.delete("p")
        assert (len(await default.pipelines.list()), len(await other.pipelines.list())) == (1, 0)
        with pytest.raises(NotFoundError):
            await default.workflow.get("same", db_name="third")


async def test_pipelines_are_listed_by_name_in_pages(engine):
    for name in "cab":
        await engine.pipelines.create(saying(1, name=name))
    first = await engine.pipelines.list(limit=2)
    second = await engine.pipelines.list(limit=2, cursor=first.cursor)

    assert [[entry.name for entry in page] for page in (first, second)] == [["a", "b"], ["c"]]
    assert (first.has_more, second.has_more, second.cursor) == (True, False, None)


async def test_a_revision_guards_a_layout_and_makes_a_repeated_update_harmless(engine):
    first = await engine.pipelines.create(saying(1))
    moved = await engine.pipelines.update("p", saying(1, ui={"x": 1}), expected_revision=first.revision)

    assert moved.version == 1
    with pytest.raises(ConflictError, match="has changed"):
        await engine.pipelines.update("p", saying(2), expected_revision=first.revision)
    assert await engine.pipelines.update("p", moved.definition, expected_revision=first.revision) == moved


async def test_an_equal_definition_is_stored_as_written_without_a_version(engine):
    await engine.pipelines.create(saying({"a": 1, "b": 2}))
    respelt = saying({"b": 2.0, "a": 1}, enabled=True)

    stored = await engine.pipelines.apply(respelt)

    assert (stored.version, repr(stored.definition)) == (1, repr(respelt))


async def test_a_pipeline_that_others_start_cannot_be_deleted_and_lists_them(engine):
    child = {"type": "pipeline", "name": "p"}
    await engine.pipelines.create(pipeline({"id": "itself", **child}))
    callers = {
        "by-map": step("each", "map", items=[1], steps=[{"id": "a", **child}]),
        "by-step": {"id": "a", **child},
    }
    for name, caller in {**callers, "only-data": step("a", "set", values=child)}.items():
        await engine.pipelines.create(pipeline(caller, name=name))
    await engine.pipelines.create(pipeline(callers["by-step"], name="elsewhere"), db_name="other")
    job = await engine.cron.create("yearly", "0 0 1 1 *", "pipeline://p")

    with pytest.raises(ConflictError, match="is started by 'by-map', 'by-step', in a step"):
        await engine.pipelines.delete("p")
    triggers = (await engine.pipelines.overview())[-1].triggers
    assert [(each.type, each.label, each.next_at) for each in triggers] == [
        ("job", "yearly", job.next_at),
        *(("pipeline", name, None) for name in callers),
    ]
    await engine.pipelines.update("by-step", saying("nothing", name="by-step"))
    for name in ["by-map", "p"]:
        await engine.pipelines.delete(name)


async def test_queued_runs_are_cancelled_together_and_the_one_under_way_goes_on(engine):
    await engine.pipelines.create(pipeline(step("wait", "signal", name="go"), options={"holdTurn": True}))
    first = await parked(engine, (await engine.pipelines.run("p")).run_id)
    queued = await asyncio.gather(*(engine.pipelines.run("p") for _ in range(205)))
    await engine.pipelines.delete("p")

    assert await engine.pipelines.cancel_queued("p") == 205

    ended = [await engine.workflow.wait(run.run_id) for run in queued]
    assert {(run.status, run.started_at) for run in ended} == {("cancelled", None)}
    assert (await engine.workflow.get(first.run_id)).status == "waiting"


async def test_a_run_that_starts_while_the_queue_is_being_cancelled_goes_on(engine, monkeypatch):
    await engine.pipelines.create(pipeline(step("wait", "signal", name="go"), options={"holdTurn": True}))
    first = await parked(engine, (await engine.pipelines.run("p")).run_id)
    second, third = [(await engine.pipelines.run("p")).run_id for _ in range(2)]
    node = engine.pipelines._core.node

    def after_the_second_starts(write):
        async def late(change):
            monkeypatch.undo()
            await engine.workflow.cancel(first.run_id)
            await parked(engine, second)
            return await write(change)

        return late

    for name in ("post", "transact"):
        monkeypatch.setattr(node, name, after_the_second_starts(getattr(node, name)))

    assert await engine.pipelines.cancel_queued("p") == 1
    assert (await engine.workflow.wait(third)).status == "cancelled"
    assert (await engine.workflow.get(second)).status == "waiting"


async def test_the_overview_has_each_pipelines_last_ten_runs_whatever_became_of_them(engine):
    assert not await engine.pipelines.overview()
    for name in ("a", "b", "idle"):
        await engine.pipelines.create(
            pipeline(step("fail", "fail", message="no", condition="{{input.fails}}"), name=name)
        )
    ran = {"a": [], "b": [], "idle": []}
    for number, name in enumerate("ab" + "a" * 14):
        run = await engine.pipelines.run(name, {"fails": number % 5 == 0})
        ran[name].insert(0, (run.run_id, (await engine.workflow.wait(run.run_id)).status))

    assert {
        each.name: [(run.run_id, run.status) for run in each.recent_runs]
        for each in await engine.pipelines.overview()
    } == {name: runs[:10] for name, runs in ran.items()}
