import pytest

from stepwell.kernel import events as e
from stepwell.kernel.snapshot import step_states
from tests.building import step
from tests.kernel.harness import compiled, start, work


def undoable(id, after=(), undo=None, **fields):
    params = {"was": f"{{{{steps.{id}.output.id}}}}"}
    return work(
        id, after, undo={"type": "plugin", "target": "tests/undo", "params": params, **(undo or {})}, **fields
    )


def saga(**fields):
    return start(undoable("a"), undoable("b", ["a"]), undoable("c", ["b"]), **fields).complete("a", {"id": 1})


def test_a_failed_run_undoes_its_completed_steps_latest_first_and_only_then_ends():
    run = saga().complete("b", {"id": 2}).fail("c")

    assert (run.running, run.params("b:undo"), run.state.outcome) == (["b:undo"], {"was": 2}, None)
    assert run.complete("b:undo").running == ["a:undo"]
    assert run.complete("a:undo").state.error == "step 'c' failed: boom"


def test_a_completed_run_undoes_nothing():
    run = saga().complete("b").complete("c")

    assert (run.state.outcome, len(run.attempts)) == ("completed", 3)


def test_parallel_steps_are_undone_in_the_reverse_of_the_order_in_which_they_ended():
    run = start(undoable("a"), undoable("b"), work("c")).complete("b", {"id": 2}).complete("a", {"id": 1})

    assert run.fail("c").running == ["a:undo"]


def test_a_step_whose_outcome_is_unknown_is_undone_and_its_undo_sees_null():
    run = start(undoable("a", retries=1)).fail("a", in_doubt=True).at(1000).fail("a")

    assert run.params("a:undo") == {"was": None}


def test_a_cancellation_waits_for_the_attempt_in_flight_and_does_not_retry_it():
    run = start(undoable("a", retries=5), work("plain")).cancel()

    assert (run.running, run.run.cut_off) == (["a"], ["plain"])
    assert run.complete("plain").fail("a").state.outcome == "cancelled"
    assert "a:undo" not in run.attempts


def test_an_attempt_that_completes_after_a_cancellation_is_undone_with_its_output():
    run = saga().cancel().complete("b", {"id": 2})

    assert run.params("b:undo") == {"was": 2}
    assert run.cancel().complete("b:undo").complete("a:undo").state.outcome == "cancelled"
    assert run.statuses["c"] == "skipped"


def test_an_attempt_that_a_crash_cuts_off_after_a_cancellation_is_undone_and_not_repeated():
    run = saga().cancel().recovered()

    assert (run.running, run.params("b:undo")) == (["b:undo"], {"was": None})


def test_an_undo_has_its_own_retries_and_one_that_fails_is_shown_while_the_rest_go_on():
    run = start(undoable("a"), undoable("b", ["a"], {"retries": 1}), work("c", ["b"]))
    run.complete("a").complete("b").fail("c").fail("b:undo").at(1000).fail("b:undo", "stuck").complete(
        "a:undo"
    )
    steps = step_states(run.state, ["a", "b", "c"])

    assert run.state.error == "step 'c' failed: boom; the undo of 'b' failed: stuck"
    assert [step.undo and step.undo.status for step in steps.values()] == ["completed", "failed", None]


def test_a_failed_undo_shows_on_a_cancelled_run():
    run = start(undoable("a"), step("w", "signal", name="go")).complete("a").cancel().fail("a:undo")

    assert (run.state.outcome, run.state.error) == ("cancelled", "the undo of 'a' failed: boom")


def test_an_undo_may_have_a_condition():
    run = start(undoable("a", undo={"condition": "{{steps.a.output}} != null"})).fail("a", in_doubt=True)

    assert (run.statuses["a:undo"], run.state.outcome) == ("skipped", "failed")


def test_undos_are_exempt_from_the_time_limit():
    run = start(undoable("a", undo={"retries": 1}), work("b"), options={"executionTimeout": 5000}).complete(
        "a"
    )
    run.at(5000).fail("a:undo").at(10**9).complete("a:undo")

    assert "timed out after 5,000 ms" in run.state.error
    assert run.statuses["a:undo"] == "completed"


def test_a_result_that_the_event_limit_kept_out_of_the_log_is_undone_too():
    run = saga(options={"maxEvents": 3}).complete("b", {"id": 2})

    assert run.complete("b:undo").complete("a:undo").state.error.endswith("(options.maxEvents)")


def test_an_output_that_cannot_be_made_undoes_the_run():
    assert start(undoable("a"), output={"x": "{{input.absent}}"}).complete("a").running == ["a:undo"]


def test_recovery_from_any_point_undoes_each_step_once():
    whole = saga().complete("b").fail("c").complete("b:undo").complete("a:undo")
    failed_at = whole.logged(e.StepFailed)[0].seq

    for count in range(failed_at, len(whole.log)):
        run = whole.recovered(events=count)
        while run.running:
            run.complete(run.running[0])

        assert [event.key for event in run.logged(e.StepCompleted)] == ["a", "b", "b:undo", "a:undo"]
        assert run.state.error == whole.state.error


@pytest.mark.parametrize(
    ("undo", "path", "message"),
    [
        ({"type": "delay", "duration": 1}, "type", "use one of plugin, http"),
        ({"type": "http"}, "url", "is required"),
        ({"type": "http", "url": "http://a.test", "dependsOn": []}, "dependsOn", "no meaning in an undo"),
        ({"type": "http", "url": "http://a.test/{{steps.b.output}}"}, "url", "runs after this one"),
    ],
)
def test_a_bad_undo_is_invalid(undo, path, message):
    (issue,) = compiled(work("a", undo=undo), work("b", ["a"])).issues

    assert (issue.step, issue.path) == ("a", f"steps[0].undo.{path}")
    assert message in issue.message


def test_a_node_needs_the_functions_of_undos_and_inner_steps():
    plan = compiled(step("each", "map", items=[], steps=[undoable("a")])).require()

    assert plan.targets == {"tests/work", "tests/undo"}


def child(id="sub", after=(), **fields):
    return step(id, "pipeline", after, name="other", wait=True, **fields)


PLAIN_UNDO = {"type": "plugin", "target": "tests/undo"}


@pytest.mark.parametrize("is_inner", [False, True])
def test_undos_wait_until_an_awaited_child_has_stopped(is_inner):
    each, key = step("each", "map", ["a"], items=[0], steps=[child()]), "each[0].sub" if is_inner else "sub"
    run = start(undoable("a"), each if is_inner else child(after=["a"])).complete("a", {"id": 1})
    run.spawn(key, "kid").cancel()
    assert (run.run.orphans, run.running) == (["kid"], [])

    run = run.recovered().end_child(key, "kid", "it was cancelled", was_cancelled=True)

    assert (run.statuses[key], run.running) == ("cancelled", ["a:undo"])


def test_a_child_that_completes_despite_a_cancellation_is_undone():
    run = start(child(undo=PLAIN_UNDO)).spawn("sub", "kid").cancel().end_child("sub", "kid")

    assert (run.statuses["sub"], run.running) == ("completed", ["sub:undo"])


def test_a_child_that_fails_after_a_cancellation_is_not_tried_again():
    run = start(child(undo=PLAIN_UNDO, retries=3)).spawn("sub", "kid").cancel()

    assert run.end_child("sub", "kid", "it failed").state.outcome == "cancelled"


def test_the_outcome_of_a_child_that_timed_out_is_unknown():
    assert start(child(undo=PLAIN_UNDO, timeout=1)).spawn("sub", "kid").at(1000).running == ["sub:undo"]


@pytest.mark.parametrize("stop", [lambda run: run.fail("each[1].a"), lambda run: run.cancel()])
def test_a_map_that_stopped_half_way_has_its_own_undo_run(stop):
    run = start(step("each", "map", items=[0, 0], steps=[work("a")], undo=PLAIN_UNDO)).complete("each[0].a")

    assert stop(run).running == ["each:undo"]
