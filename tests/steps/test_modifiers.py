"""Where modifiers run, and what they can change."""

import pytest

from stepwell import InvalidError
from stepwell.steps import Modified, Modifier, PipelineRunner
from tests.steps.making import appending_modifier, appending_step, fail, statuses, typed


def abc():
    return [appending_step("a"), appending_step("b"), appending_step("c")]


async def test_befores_and_afters_wrap_the_replacement_in_the_order_of_registration(host):
    hooks = {"z": "after", "y": "before", "x": "replace", "w": "before", "v": "after"}

    run = await host.run(
        abc(), [], modifiers=[appending_modifier(name, hook, "b") for name, hook in hooks.items()]
    )

    assert run.output == ["a", "y", "w", "x", "z", "v", "c"]
    assert list(run.steps) == ["a", "y", "w", "b", "x", "z", "v", "c"]
    assert [name for name, step in run.steps.items() if step.status != "completed"] == ["b"]
    assert run.steps["b"].status == "skipped"


@pytest.mark.parametrize(
    ("hook", "target", "trail", "skipped"),
    [
        ("before", "b", "a m c", ["b"]),
        ("after", "a", "a m c", ["b"]),
        ("replace", "a", "m c", ["a", "b"]),
        ("after", "c", "a b c m", []),
        ("before", "c", "a b m", ["c"]),
    ],
)
async def test_skip_next_skips_one_step_and_the_value_passes_on(host, hook, target, trail, skipped):
    run = await host.run(abc(), [], modifiers=[appending_modifier("m", hook, target, skip_next=True)])

    assert (run.outcome, run.output) == ("completed", trail.split())
    assert [name for name, step in run.steps.items() if step.status == "skipped"] == skipped


async def test_a_skipped_step_takes_its_own_modifiers_with_it_and_no_others(host):
    modifiers = [
        appending_modifier("skip", "after", "a", skip_next=True),
        appending_modifier("also", "after", "a"),
    ]
    modifiers += [appending_modifier("pre", "before", "b"), appending_modifier("post", "after", "b")]

    run = await host.run(abc(), [], modifiers=modifiers)

    assert run.output == ["a", "skip", "also", "c"]


async def test_a_star_targets_every_modifiable_step_under_a_key_for_each(host):
    steps = [appending_step("a"), appending_step("b", modifiable=False), appending_step("c")]

    run = await host.run(steps, [], modifiers=[appending_modifier("m", "after", "*")])

    assert run.output == ["a", "m", "b", "c", "m"]
    assert list(run.steps) == ["a", "m:a", "b", "c", "m:c"]


async def test_a_modifier_after_every_step_can_add_up_what_they_used(host):
    totals = []

    def fetch(value, ctx):
        ctx.metrics.http_requests += 2

    async def add_up(value, ctx):
        totals.append(sum(step.metrics.http_requests for step in ctx.state.steps.values() if step.metrics))
        return Modified(value)

    await host.run([typed("a", fetch), typed("b", fetch)], modifiers=[Modifier("m", "*", "after", add_up)])

    assert totals == [2, 4]


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (fail, "ValueError: no good"),
        (lambda value, ctx: value, "the modifier 'm' returned list; it must return Modified(output)"),
    ],
)
async def test_a_modifier_fails_the_run_under_its_own_name(host, function, reason):
    run = await host.run(abc(), [], modifiers=[Modifier("m", ["b"], "before", function)])

    assert (run.outcome, run.failed_step, run.reason) == ("failed", "m", reason)
    assert statuses(run.steps) == {"a": "completed", "m": "failed", "b": "skipped", "c": "skipped"}


async def test_a_replacement_is_held_to_its_targets_types(host):
    run = await host.run(abc(), [], modifiers=[Modifier("m", ["c"], "replace", lambda v, ctx: Modified(5))])

    assert run.reason.startswith("the modifier 'm' must give list[str]")


async def to_text(trail: list[str], ctx) -> Modified[str]:
    return Modified("".join(trail))


async def test_an_annotated_modifier_may_join_steps_that_would_not_fit(host):
    steps = [appending_step("a"), typed("shout", lambda text, ctx: text.upper(), str, str)]

    run = await host.run(steps, ["b"], modifiers=[Modifier("join", ["shout"], "before", to_text)])

    assert run.output == "BA"


@pytest.mark.parametrize(
    ("modifiers", "message"),
    [
        ([appending_modifier("m", "after", "fech")], "'m' targets 'fech', which is no step.*'fetch'"),
        ([appending_modifier("m", "after", "fixed")], "'m' targets 'fixed', which is not modifiable"),
        (
            [appending_modifier("m", "replace", "fetch"), appending_modifier("n", "replace", "*")],
            "m.*n.* each replace 'fetch'",
        ),
        ([appending_modifier("m", "after")], "'m' has no targets"),
        ([appending_modifier("m", "around", "fetch")], "must be before, after or replace"),
        ([appending_modifier("fetch", "after", "fetch")], "two steps or modifiers .* are called 'fetch'"),
        ([Modifier("m", ["fetch"], "after", to_text)], "'m' gives str, but the step 'fixed' after it"),
        ([Modifier("m", ["fetch"], "after", lambda value: value)], "must take a value and a StepContext"),
        ([to_text], "is not a Modifier"),
    ],
)
def test_a_modifier_that_cannot_apply_is_a_build_error(modifiers, message):
    with pytest.raises(InvalidError, match=message):
        PipelineRunner([appending_step("fetch"), appending_step("fixed", modifiable=False)], modifiers)
