"""Which steps begin, in what order, and which are skipped."""

import pytest

from stepwell.kernel import events as e
from stepwell.kernel.operations import Child
from tests.building import step
from tests.kernel.harness import start, work


def test_four_steps_run_at_once_by_default_in_definition_order():
    run = start(*map(work, "zyxwv"))

    assert list(run.attempts) == list("zyxw")
    assert run.complete("x").running == list("vwyz")


def test_a_step_that_becomes_ready_goes_ahead_of_later_listed_steps_that_await_a_slot():
    run = start(work("a"), work("b", ["a"]), work("c"), options={"concurrency": 1})

    assert run.complete("a").running == ["b"]


def test_steps_with_no_effect_need_no_slot():
    run = start(
        work("a"),
        step("delay", "delay", duration=1),
        step("gate", "signal", name="go"),
        step("set", "set", values={}),
        work("never", condition=False),
        options={"concurrency": 1},
    )

    assert list(run.statuses.values()) == ["running", "waiting", "waiting", "completed", "skipped"]


def test_a_join_waits_for_each_dependency_once():
    run = start(work("a"), work("b"), work("join", ["a", "b", "a"]))

    assert run.complete("a").running == ["b"]
    assert run.complete("b").running == ["join"]


def test_a_skip_spreads_but_does_not_fail_the_run():
    run = start(work("a", condition="{{input.go}}"), work("b", ["a"]), work("c", ["b"], condition=True))

    assert run.skip_reasons == {"a": "condition", "b": "dependency_skipped", "c": "dependency_skipped"}
    assert run.history("a") == ["step_skipped"]
    assert (run.state.outcome, run.state.output) == ("completed", {})


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_failed_dependency_outranks_a_skipped_one_as_the_reason(order):
    run = start(work("a"), work("b"), work("no", ["b"], condition=False), work("join", ["a", "no"]))
    for key in order:
        run.fail(key) if key == "a" else run.complete(key)

    assert run.skip_reasons["join"] == "dependency_failed"


def test_a_failure_waits_for_unrelated_branches_and_the_first_one_is_the_error():
    run = start(work("a"), work("b"), step("gate", "signal", name="go")).fail("b", "first").fail("a")

    assert run.state.outcome is None
    assert run.signal("go").state.error == "step 'b' failed: first"


def test_a_continued_failure_satisfies_its_dependents_and_has_no_output():
    run = start(work("a", onError="continue"), step("b", "set", ["a"], values={"a": "{{steps.a}}"})).fail("a")

    assert (run.state.outcome, run.state.output) == (
        "completed",
        {"b": {"a": {"status": "failed", "error": "boom"}}},
    )


def test_a_child_is_given_its_rendered_input():
    run = start(step("c", "pipeline", name="audit", input={"id": "{{input.id}}"}), input={"id": 7})

    assert run.attempts["c"].effect == Child("pipeline", "audit", {"id": 7})


@pytest.mark.parametrize(
    "fields",
    [
        {"type": "set", "values": {"v": "{{input.x}}"}},
        {"type": "workflow", "input": "{{input.x}}", "name": "w"},
    ],
)
def test_a_missing_path_fails_the_started_step_with_no_retry_and_obeys_on_error(fields):
    run = start({"id": "a", "retries": 3, "onError": "continue", **fields})

    assert run.history("a") == ["step_started", "step_failed"]
    assert run.state.outcome == "completed"


def test_a_long_chain_runs_without_recursion():
    steps = [step(f"s{n}", "set", [f"s{n - 1}"] if n else [], values={"n": n}) for n in range(3000)]
    run = start(*reversed(steps), output={"n": "{{vars.n}}"})

    assert (run.state.output, len(run.logged(e.StepCompleted))) == ({"n": 2999}, 3000)
