"""Retries, backoff, and attempts that a crash interrupted."""

import pytest

from stepwell.kernel import events as e
from tests.building import step
from tests.kernel.harness import start, work


def crashed(run, times):
    for _ in range(times):
        if run.run.suspects:
            run.run.isolate()
        run = run.advance().recovered()
    return run


@pytest.mark.parametrize("retries", [0, 1, 100])
def test_n_retries_allow_one_more_attempt_and_failure_k_waits_k_seconds(retries):
    run = start(work("a", retries=retries))
    for failures in range(1, retries + 1):
        due_ms = run.run.now_ms + failures * 1000
        assert run.fail("a").run.wake_ms == due_ms
        assert run.at(due_ms - 1).running == []
        assert run.at(due_ms).attempts["a"].number == failures + 1
    run.fail("a", "last")

    assert run.history("a") == ["step_started", "step_retrying"] * retries + ["step_started", "step_failed"]
    assert (run.state.outcome, run.state.error) == ("failed", "step 'a' failed: last")


def test_a_failure_that_is_not_retryable_ignores_the_retries_left():
    assert start(work("a", retries=3)).fail("a", retryable=False).state.outcome == "failed"


def test_a_step_that_succeeds_on_a_retry_has_no_error():
    run = start(work("a", retries=1), output={"a": "{{steps.a}}"}).fail("a").at(1000).complete("a", 7)

    assert run.state.output == {"a": {"status": "completed", "error": None, "output": 7}}


def test_backoff_keeps_the_runs_slot_and_its_deadline_survives_a_restart():
    run = start(work("a", retries=1)).at(500).fail("a").recovered()

    assert (run.run.keeps_slot, run.run.has_ready, run.run.wake_ms) == (True, False, 1500)
    assert run.at(1500).attempts["a"].number == 2


def test_backoff_frees_the_steps_slot_and_the_retry_then_waits_for_one():
    run = start(work("a", retries=1), work("b"), work("c"), options={"concurrency": 1})

    assert run.fail("a").running == ["b"]
    assert run.at(1000).running == ["b"]
    assert run.complete("b").running == ["a"]


def test_a_line_reported_after_its_attempt_ended_does_not_disturb_the_back_off():
    run = start(work("a", retries=1))
    run.run.report("a", "in time", False, None)
    run.fail("a").run.report("a", "late", False, None)

    assert run.at(1000).running == ["a"]
    assert [event.line for event in run.logged(e.StepReported)] == ["in time"]


def test_an_attempt_cut_off_by_a_crash_runs_again_and_uses_no_retry():
    run = start(work("a", retries=1)).recovered()

    assert run.attempts["a"].number == 1
    assert run.fail("a").at(1000).recovered(crashed=False).attempts["a"].number == 2


def test_a_step_cut_off_twice_begins_only_when_the_runtime_says():
    run = crashed(start(work("a")), times=2)

    assert (run.running, list(run.run.suspects), run.run.has_ready) == ([], ["a"], True)
    run.run.isolate()
    assert run.complete("a").state.outcome == "completed"


def test_a_step_fails_at_its_sixth_crash_whatever_its_retries():
    run = crashed(start(work("a", retries=9)), times=5)
    assert run.state.outcome is None

    assert "its process died 6 times" in crashed(run, times=1).state.error


def test_a_suspected_step_is_not_blamed_for_crashes_while_it_waited():
    run = crashed(start(work("a")), times=2)
    for _ in range(5):
        run = run.recovered()

    assert (run.state.steps["a"].crashes, list(run.run.suspects)) == (2, ["a"])


def test_graceful_handovers_never_count_as_crashes():
    run = start(work("a"))
    for _ in range(6):
        run = run.recovered(crashed=False)

    assert run.running == ["a"]


def test_a_back_off_that_ends_just_when_the_failed_attempt_would_have_timed_out_begins_one_attempt():
    sub = step("sub", "pipeline", name="other", wait=True, timeout=3, retries=2)
    run = start(step("nap", "delay", duration=2.5), sub).spawn("sub", "kid").at(2000)

    run.end_child("sub", "kid", "it failed").at(3000)

    assert run.history("sub").count("step_started") == 2
