"""Every field of `StepContext`, for typed steps and for the functions of JSON pipelines."""

import asyncio
from types import SimpleNamespace

import pytest

from stepwell import Engine, Plugin, Provider, Setting, StepContext, User, Work
from tests.building import call, finish, pipeline
from tests.steps.making import Gate, fail, statuses, typed

CAPABILITIES = ["ai", "search", "extractor", "git", "screenshot"]
PROVIDERS = [Provider(f"my-{name}", name, lambda supplies, name=name: name) for name in CAPABILITIES]


def tour(url):
    async def look(ctx: StepContext):
        ctx.report("looking", {"at": 1})
        ctx.plugin.emit("looked")
        ctx.plugin.logger.warning("hello")
        await ctx.checkpoint("page", 3)
        await ctx.plugin.cache.set("word", "kept")
        async with ctx.plugin.http.request("GET", f"{url}/text", private=True) as reply:
            text = await reply.text()
        return {
            "who": [ctx.step_id, ctx.attempt, len(ctx.idempotency_key), ctx.plugin.name],
            "facades": [getattr(ctx, name) for name in CAPABILITIES],
            "state": [ctx.state.status, statuses(ctx.state.steps), ctx.signal.is_set()],
            "stored": [await ctx.restore("page"), await ctx.plugin.cache.get("word"), text],
            "settings": dict(ctx.plugin.settings),
            "counts": [ctx.metrics.http_requests, ctx.metrics.cache_hits],
        }, ctx.run_id

    return look


TOUR = {
    "who": ["look", 1, 32, "p"],
    "facades": CAPABILITIES,
    "state": ["running", {"before": "completed", "look": "running", "after": "pending"}, False],
    "stored": [3, "kept", "hello"],
    "settings": {"size": 5},
    "counts": [1, 1],
}


async def test_a_typed_step_has_the_whole_context(host, mock, caplog):
    steps = [typed("before"), typed("look", lambda value, ctx: tour(mock.url)(ctx)), typed("after")]
    await host.load(Plugin("p", steps=steps, providers=PROVIDERS, settings={"size": Setting(5)}))

    run = await host.start()

    assert run.output == [TOUR, run.run_id]
    assert run.reports == [("look", "looking", {"at": 1}), ("look", "p:looked", None)]
    assert ("stepwell.plugins.p", 30, "hello") in caplog.record_tuples


async def test_a_function_of_a_json_pipeline_has_the_same_context_with_no_work_or_user(db, mock):
    plugin = Plugin("p", providers=PROVIDERS, settings={"size": Setting(5)})
    plugin.function(tour(mock.url))

    @plugin.function
    def origin(ctx: StepContext):
        return [ctx.work, ctx.user]

    steps = (
        call("before", "p/origin"),
        call("look", "p/look", ["before"]),
        call("after", "p/origin", ["look"]),
    )
    async with Engine(db, plugins=plugin) as engine:
        run = await finish(engine, pipeline(*steps))
        events = await engine.workflow.events(run.run_id)

    outputs = [event.data["output"] for event in events if event.type == "step_completed"]
    assert outputs == [[None, None], [TOUR, run.run_id], [None, None]]
    assert [event.data["line"] for event in events if event.type == "step_reported"] == [
        "looking",
        "p:looked",
    ]
    assert (run.steps["look"].metrics.http_requests, run.steps["look"].metrics.cache_hits) == (1, 1)


async def test_each_step_has_a_fresh_context_and_cannot_change_the_next_ones(host):
    def meddle(value, ctx):
        ctx.note = "mine"
        ctx.work.settings["p"]["size"] = ctx.user.settings["p"] = 0
        ctx.plugin.settings["tags"].append("mine")
        ctx.state.steps.clear()

    steps = [typed("a", meddle), typed("b", gate := Gate())]
    gate.opened.set()
    await host.load(Plugin("p", steps=steps, settings={"size": Setting(5), "tags": Setting([])}))

    run = await host.start(work={"prompt": "Tea", "settings": {"p": {"size": 2}}}, user=User("ann"))

    ctx = gate.ctx
    assert (ctx.work, ctx.user) == (Work("w", "Tea", {"p": {"size": 2}}), User("ann"))
    assert (ctx.plugin.settings, hasattr(ctx, "note")) == ({"size": 2, "tags": []}, False)
    assert statuses(run.steps) == {"a": "completed", "b": "completed"}


@pytest.mark.virtual_time
async def test_the_idempotency_key_is_unique_to_one_step_of_one_run(host):
    keys = []

    def note(value, ctx):
        keys.append(ctx.idempotency_key)
        return fail(value, ctx) if len(keys) == 1 else None

    await host.run([typed("a", note, retries=1), typed("b", note)])
    await host.start()

    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


async def test_a_plugins_cache_is_shared_by_its_runs_and_not_by_other_plugins(host):
    async def count(value, ctx):
        await ctx.plugin.cache.set("runs", runs := (await ctx.plugin.cache.get("runs") or 0) + 1)
        return runs

    await host.load(*(Plugin(name, steps=[typed("a", count)]) for name in "pq"))

    assert [(await host.start(overrides={"pipeline": name})).output for name in "ppq"] == [1, 2, 1]


async def test_a_private_address_is_refused_unless_the_step_vouches_for_it(host, mock):
    async def fetch(url, ctx):
        async with ctx.plugin.http.request("GET", url) as reply:
            return reply.status

    run = await host.run([typed("a", fetch)], f"{mock.url}/text")

    assert "127.0.0.1 is not a public address" in run.reason
    assert mock.requests == []


async def test_a_facade_is_made_on_first_use_and_closed_when_its_step_ends(host):
    log = []

    def make(supplies):
        log.append("made")
        return SimpleNamespace(aclose=lambda: asyncio.sleep(0, log.append("closed")))

    steps = [typed("idle"), typed("use", lambda value, ctx: ctx.git is ctx.git), typed("end", gate := Gate())]
    gate.opened.set()
    await host.load(Plugin("p", steps=steps, providers=[Provider("mine", "git", make)]))

    assert (await host.start()).output is True
    assert log == ["made", "closed"]
    with pytest.raises(Exception, match=r"ctx\.git was used after its step ended"):
        _ = gate.ctx.git
