"""No secret setting reaches state, events, errors, reports or checkpoints."""

from dataclasses import dataclass

import pytest

from stepwell import PipelineBuilder, Plugin, Provider, Setting
from stepwell.steps import SkipPipeline
from tests.steps.making import typed

SECRET = "hunter2-hunter2"
SETTINGS = {"token": Setting(env="STEPWELL_TOKEN", secret=True)}


@pytest.fixture(autouse=True)
def token(clean_environment, monkeypatch):
    monkeypatch.setenv("STEPWELL_TOKEN", SECRET)


def throw(error):
    raise error


LEAKS = {
    "output": lambda secret, ctx: {"url": f"https://example.com/?key={secret}"},
    "error": lambda secret, ctx: throw(ValueError(f"refused {secret}")),
    "skip": lambda secret, ctx: throw(SkipPipeline(secret)),
    "line": lambda secret, ctx: ctx.report(f"using {secret}"),
    "data": lambda secret, ctx: ctx.report("using", {secret: [secret]}),
    "event": lambda secret, ctx: ctx.plugin.emit("used", secret),
}
SOURCES = {
    "settings": lambda ctx: ctx.plugin.settings["token"],
    "provider": lambda ctx: ctx.search,
    "kept from an earlier run": lambda ctx: SECRET,
}


def leaking(source, *steps):
    provider = Provider("mine", "search", lambda supplies: supplies.settings["token"], SETTINGS)
    return Plugin(
        "p", steps=steps, **{"providers": [provider]} if source == "provider" else {"settings": SETTINGS}
    )


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("leak", LEAKS)
async def test_a_secret_is_masked_in_whatever_a_step_leaves_behind(host, leak, source):
    await host.load(leaking(source, typed("a", lambda value, ctx: LEAKS[leak](SOURCES[source](ctx), ctx))))

    told = (await host.start()).told

    assert "[secret]" in told
    assert SECRET not in told


@pytest.mark.parametrize("use", ["output", "checkpoint"])
async def test_a_long_error_from_reading_a_record_back_shows_no_part_of_a_secret(host, use):
    @dataclass
    class Login:
        user: str

        def __post_init__(self):
            if not self.user:
                raise ValueError(SECRET * 100)

    async def give(value, ctx):
        login = Login("ann")
        login.user = ""
        return login if use == "output" else await ctx.checkpoint("login", login)

    await host.load(leaking("settings", typed("a", give), typed("b", takes=Login)))

    told = (await host.start()).told

    assert "[secret]" in told
    assert SECRET[:3] not in told


@pytest.mark.parametrize("source", SOURCES)
async def test_no_checkpoint_or_cache_entry_holds_a_secret(source):
    stored = []

    class Store:
        async def get(self, key):
            return None

        async def put(self, key, text, ttl_ms):
            stored.append(key + text)

    async def keep(value, ctx):
        await ctx.checkpoint(secret := SOURCES[source](ctx), secret)
        await ctx.plugin.cache.set(secret, secret)
        return secret

    plugin = leaking(source, typed("a", keep), typed("b", checkpoint=True))
    await PipelineBuilder(plugin, checkpoints=Store()).build().run()

    assert [entry[64:] for entry in stored] == ['"[secret]"'] * 3


async def test_a_secret_does_not_fail_a_runners_step_that_returns_a_plain_object():
    client = object()

    result = await PipelineBuilder(leaking("settings", typed("a", lambda value, ctx: client))).build().run()

    assert result.output is client
