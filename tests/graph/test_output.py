"""Vars, and the run's output."""

import pytest

from stepwell.core.limits import Limits
from tests.building import step
from tests.kernel.harness import start, work


def assign(id, after=(), **values):
    return step(id, "set", after, values=values)


def test_a_set_step_sees_only_the_vars_from_before_it():
    run = start(assign("a", x=1, y=2), assign("b", ["a"], x="{{vars.y}}", y="{{vars.x}}"))

    assert run.state.output == {"b": {"x": 2, "y": 1}}


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_canonical_order_not_timing_decides_between_parallel_setters(order):
    steps = work("a"), work("b"), assign("second", ["b"], v="b"), assign("first", ["a"], v="a")
    run = start(*steps, output={"v": "{{vars.v}}"})

    assert run.complete(order[0]).complete(order[1]).state.output == {"v": "a"}


def test_a_step_does_not_see_what_a_parallel_branch_has_set():
    run = start(
        assign("a", v=1), assign("other", v=2, w=2), assign("b", ["a"], v="{{vars.v}}", all="{{vars}}")
    )

    assert run.state.output["b"] == {"v": 1, "all": {"v": 1}}


def test_the_default_output_maps_completed_terminal_steps_to_their_outputs():
    run = start(assign("a", v=1), assign("b", ["a"], v=2), work("no", condition=False), work("bad")).fail(
        "bad"
    )

    assert run.state.output == {"b": {"v": 2}}


def test_an_empty_output_is_not_the_default():
    assert start(assign("a", v=1), output={}).state.output == {}


def test_what_did_not_complete_reads_as_null_in_the_output():
    steps = (
        assign("a", v=1),
        assign("no", ["a"], v=2, w=2) | {"condition": False},
        work("bad", onError="continue"),
    )
    paths = ["steps.no.output.x", "steps.bad.output", "vars.w", "vars.v", "steps.no.status", "steps.no.error"]
    run = start(*steps, output={"all": [f"{{{{{path}}}}}" for path in paths]}).fail("bad")

    assert (run.state.outcome, run.state.output) == (
        "completed",
        {"all": [None, None, None, 1, "skipped", None]},
    )


@pytest.mark.parametrize("path", ["steps.a.output.w", "vars.v.w", "input.w"])
def test_any_other_missing_path_in_the_output_fails_the_run(path):
    run = start(assign("a", v=1), output={"x": f"{{{{{path}}}}}"})

    assert (run.state.outcome, run.state.output) == ("failed", None)
    assert run.state.error.startswith(f"the run's output failed: {{{{{path}}}}} is missing")


def test_a_failed_run_has_null_for_whatever_is_missing_and_keeps_its_error():
    run = start(assign("a", v=1), work("bad"), output={"v": "{{vars.v}}", "w": "{{input.w}}"}).fail("bad")

    assert (run.state.output, run.state.error) == ({"v": 1, "w": None}, "step 'bad' failed: boom")


def test_a_value_that_grows_past_the_limit_fails_its_step():
    run = start(assign("a", v="{{input}}{{input}}"), input="x" * 60, limits=Limits(max_value_bytes=100))

    assert "values is 128 bytes, over the limit of 100" in run.state.steps["a"].error


def test_an_output_past_the_limit_fails_the_run():
    run = start(assign("a", v="x" * 60), assign("b", v="x" * 60), limits=Limits(max_value_bytes=100))

    assert (run.state.outcome, run.state.output) == ("failed", None)
    assert "max_value_bytes" in run.state.error
