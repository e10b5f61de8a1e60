"""Which provider serves a run, and where each setting comes from."""

from datetime import date

import pytest

from stepwell import InvalidError, PipelineBuilder, Plugin, Provider, Setting, User
from tests.steps.making import typed


def searching(*names):
    """Return a plugin whose pipeline returns the name of its search provider."""
    providers = [Provider(name, "search", lambda supplies, name=name: name) for name in names]
    providers.append(
        Provider("paid", "search", lambda supplies: "paid", {"key": Setting(env="STEPWELL_PAID")})
    )
    return Plugin("p", steps=[typed("a", lambda value, ctx: ctx.search)], providers=providers)


async def choosing(host, monkeypatch, plugin, chosen):
    """Run the pipeline. `chosen` maps each level of configuration to the search provider that it selects."""
    choice = {level: {"search": name} for level, name in chosen.items()}
    monkeypatch.setenv("STEPWELL_SEARCH_PROVIDER", chosen.get("environment", ""))
    await host.load(plugin, providers=choice.get("admin"))
    work, user = {"providers": choice.get("work", {})}, User("ann", providers=choice.get("user", {}))
    return await host.start(work=work, user=user, overrides=choice.get("run"))


LEVELS = ["run", "work", "user", "admin", "environment"]


@pytest.mark.parametrize("first", range(5), ids=LEVELS)
async def test_the_nearest_choice_of_provider_wins(host, monkeypatch, first):
    run = await choosing(host, monkeypatch, searching(*LEVELS), {level: level for level in LEVELS[first:]})

    assert run.output == LEVELS[first]


@pytest.mark.parametrize("level", LEVELS[1:])
async def test_a_chosen_provider_that_is_unavailable_is_never_swapped_for_another(host, monkeypatch, level):
    run = await choosing(host, monkeypatch, searching("free"), {level: "paid"})

    assert "chooses the search provider 'paid', which needs STEPWELL_PAID" in run.reason


@pytest.mark.parametrize(
    ("name", "fault"), [("paid", "needs STEPWELL_PAID"), ("fre", "no plugin has.*'free'")]
)
async def test_an_override_that_is_unavailable_starts_no_run(host, monkeypatch, name, fault):
    with pytest.raises(InvalidError, match=f"the run chooses the search provider '{name}', which {fault}"):
        await choosing(host, monkeypatch, searching("free"), {"run": name})


@pytest.mark.parametrize(
    ("names", "output", "reason"),
    [
        (["free"], "free", ""),
        ([], None, "(or the setting path); 'paid' needs STEPWELL_PAID"),
        (["one", "two"], None, "could each be the search provider; choose one"),
    ],
)
async def test_with_no_choice_a_provider_serves_only_if_it_alone_is_available(host, names, output, reason):
    await host.load(searching(*names))

    run = await host.start()

    assert run.output == output
    assert reason in (run.reason or "")


async def test_the_pipeline_is_chosen_like_any_provider(host):
    plugins = [Plugin(name, steps=[typed("a", lambda value, ctx: ctx.plugin.name)]) for name in "pqrs"]
    await host.load(*plugins, providers={"pipeline": "s"})
    work, user = {"providers": {"pipeline": "q"}}, User("ann", providers={"pipeline": "r"})
    choices = [
        {"overrides": {"pipeline": "p"}, "work": work},
        {"work": work, "user": user},
        {"user": user},
        {},
    ]

    assert [(await host.start(**each)).output for each in choices] == list("pqrs")


def configured(**settings):
    """Return a plugin whose pipeline returns its settings."""
    return Plugin("p", steps=[typed("a", lambda value, ctx: dict(ctx.plugin.settings))], settings=settings)


async def test_each_setting_comes_from_the_nearest_level_that_has_it(host, monkeypatch):
    names = ["work", "user", "admin", "environment", "default"]
    monkeypatch.setenv("STEPWELL_X", "environment")
    plugin = configured(
        **{name: Setting("default", env="STEPWELL_X") for name in names[:4]}, default=Setting("default")
    )

    def at(level):
        return {"p": dict.fromkeys(names[: names.index(level) + 1], level)}

    await host.load(plugin, settings=at("admin"))
    run = await host.start(work={"settings": at("work")}, user=User("ann", at("user")))

    assert run.output == {name: name for name in names}


async def test_a_falsy_value_still_overrides(host):
    await host.load(configured(size=Setting(5), on=Setting(True)))

    run = await host.start(work={"settings": {"p": {"size": 0, "on": False}}})

    assert run.output == {"size": 0, "on": False}


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [
        (Setting(1, env="STEPWELL_X"), "12", 12),
        (Setting("", env="STEPWELL_X"), "12", "12"),
        (Setting("", env="STEPWELL_X"), "from-a-windows-file\r", "from-a-windows-file"),
        (Setting(True, env="STEPWELL_X"), "false", False),
        (Setting(type=list[int], env="STEPWELL_X"), "[1, 2]", [1, 2]),
        (Setting("2026-05-01", date, "STEPWELL_X"), "", date(2026, 5, 1)),
    ],
)
async def test_a_variable_or_a_default_is_converted_to_the_settings_type(monkeypatch, setting, text, value):
    monkeypatch.setenv("STEPWELL_X", text)

    assert (await PipelineBuilder(configured(x=setting)).build().run()).output == {"x": value}


async def test_a_required_setting_with_no_value_is_named(host):
    plugin = configured(region=Setting(env="STEPWELL_REGION"))

    with pytest.raises(InvalidError, match=r"'p' needs STEPWELL_REGION \(or the setting region\)"):
        await host.load(plugin)
        await host.start()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"p": {"sise": 1}}, "p.sise of the work 'w' is not one that 'p' has.*'size'"),
        ({"p": {"size": "big"}}, "p.size of the work 'w' does not fit: it must be a whole number"),
        ({"q": {"size": 1}}, "has settings for 'q'"),
        ({"size": 1}, "by (the )?plugin or provider"),
    ],
)
async def test_a_setting_that_could_never_apply_is_refused(host, settings, message):
    await host.load(configured(size=Setting(5)))

    with pytest.raises(InvalidError, match=message):
        await host.start(work={"settings": settings})


@pytest.mark.parametrize("name", ["token", "command"])
async def test_secret_and_operator_only_settings_never_come_from_a_work_or_a_user(host, name):
    await host.load(configured(token=Setting("", secret=True), command=Setting("ls", operator_only=True)))
    settings = {"p": {name: "my-own-value"}}

    for choices in ({"work": {"settings": settings}}, {"user": User("ann", settings)}):
        with pytest.raises(InvalidError, match="only from the admin's settings or the environment") as caught:
            await host.start(**choices)
        assert "my-own-value" not in str(caught.value)


async def test_a_provider_is_made_from_its_own_settings_and_counts_in_the_step(host):
    def make(supplies):
        supplies.metrics.http_requests += 1
        return dict(supplies.settings)

    provider = Provider("mine", "search", make, {"depth": Setting(1), "region": Setting("eu")})
    await host.load(Plugin("p", steps=[typed("a", lambda value, ctx: ctx.search)], providers=[provider]))

    run = await host.start(work={"settings": {"mine": {"depth": 3}}})

    assert (run.output, run.steps["a"].metrics.http_requests) == ({"depth": 3, "region": "eu"}, 1)
