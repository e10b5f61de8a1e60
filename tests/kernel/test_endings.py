"""Runs that are ended early: by a cancel, `maxEvents` or `executionTimeout`."""

import pytest

from stepwell.kernel import events as e
from stepwell.kernel.state import RunState
from tests.building import step
from tests.kernel.harness import queued, start, work

SKIPPED = {"next": "skipped", "queued": "skipped"}
STARTED = ("backing-off", "running", "delay", "gate")


def busy(**options):
    """A run with a step in every state."""
    steps = [
        work("done"),
        work("backing-off", retries=1),
        work("running", onError="continue"),
        work("queued"),
        step("delay", "delay", duration=60),
        step("gate", "signal", name="go"),
        work("next", ["gate"]),
    ]
    run = start(*steps, options={"concurrency": 1, **options}, output={"a": 1})
    return run.complete("done").fail("backing-off")


def every_kind_of_event(max_events):
    run = start(
        step("set", "set", values={}),
        work("flaky", retries=1, onError="continue"),
        work("never", condition=False),
        step("delay", "delay", duration=1),
        step("gate", "signal", name="go"),
        options={"maxEvents": max_events},
    )
    run.run.report("flaky", "line", False, None)
    return run.advance().recovered().fail("flaky").signal("go").at(1000).fail("flaky")


ALL_EVENTS = every_kind_of_event(1000).log[2:-1]


def test_cancelling_aborts_started_steps_and_skips_the_rest():
    run = busy().cancel()

    assert run.statuses == {"done": "completed", **dict.fromkeys(STARTED, "cancelled"), **SKIPPED}
    assert run.skip_reasons == dict.fromkeys(SKIPPED, "cancelled")
    assert (run.state.outcome, run.state.output, run.state.waits, run.running) == ("cancelled", None, {}, [])


def test_a_run_cancelled_in_the_queue_never_starts():
    run = queued(work("a")).cancel()

    assert (run.state.outcome, run.state.started_ms, run.statuses) == ("cancelled", None, {"a": "skipped"})


def test_attempts_not_yet_handed_over_are_dropped_by_a_cancel():
    run = queued(work("a"))
    run.run.advance()

    assert run.cancel().attempts == {}


def test_an_ended_run_ignores_every_later_input():
    run = busy().cancel()
    length = len(run.log)
    run.run.abort("again")
    run.run.report("running", "late", False, None)

    assert len(run.complete("running").signal("go").at(10**12).cancel().recovered().log) == length


@pytest.mark.parametrize("limit", range(1, len(ALL_EVENTS)))
def test_the_event_that_would_pass_max_events_fails_the_run_instead(limit):
    run = every_kind_of_event(limit)
    kept, closing = run.log[2 : 2 + limit], run.log[2 + limit : -1]

    assert kept == ALL_EVENTS[:limit]
    assert all(
        event.error == run.state.error if isinstance(event, e.StepFailed) else event.reason == "limit"
        for event in closing
    )
    assert f"limit of {limit} events (options.maxEvents)" in run.state.error
    assert [step.ended_ms is not None for step in RunState(run.log).steps.values()] == [True] * 5


def test_a_run_may_use_exactly_max_events():
    assert every_kind_of_event(len(ALL_EVENTS)).state.outcome == "completed"


def test_signals_count_towards_max_events_before_the_run_starts():
    run = queued(work("a"), options={"maxEvents": 2})
    run.run.paused = True

    assert run.signal("go").signal("go").state.outcome is None
    assert run.signal("go").state.outcome == "failed"


def test_the_execution_timeout_fails_started_steps_whatever_their_policy_and_skips_the_rest():
    run = busy(executionTimeout=500)
    assert run.at(499).state.outcome is None
    run.at(500)

    assert run.statuses == {"done": "completed", **dict.fromkeys(STARTED, "failed"), **SKIPPED}
    assert (run.state.outcome, run.state.output) == ("failed", None)
    assert run.state.error == "the run timed out after 500 ms (options.executionTimeout)"


def test_the_execution_timeout_counts_from_the_first_start_and_includes_parked_time():
    run = queued(step("gate", "signal", name="go"), options={"executionTimeout": 5000})
    assert run.run.wake_ms is None

    assert run.at(100_000).at(104_000).recovered().run.wake_ms == 105_000


def test_a_late_owner_fires_only_the_timers_that_were_due_before_the_timeout():
    delays = step("early", "delay", duration=1), step("late", "delay", duration=3)
    run = start(*delays, options={"executionTimeout": 2000}).at(10_000)

    assert run.statuses == {"early": "completed", "late": "failed"}


@pytest.mark.parametrize(("sent_ms", "outcome"), [(2000, "cancelled"), (2001, "failed")])
def test_a_cancel_counts_only_if_it_was_sent_before_the_timeout(sent_ms, outcome):
    run = start(work("a"), options={"executionTimeout": 2000})
    run.run.now_ms = 10_000

    assert run.cancel(sent_ms).state.outcome == outcome
