"""Random graphs, outcomes and interleavings, recovered from every prefix of their logs."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from stepwell.kernel import events as e
from tests.building import step
from tests.kernel.harness import DrivenRun, queued, start, work


@st.composite
def graphs(draw):
    """Draw steps in any order. A step's `ui` field says how many of its attempts fail."""
    steps = []
    for index in range(draw(st.integers(2, 7))):
        id, earlier = f"s{index}", [earlier["id"] for earlier in steps]
        after = draw(st.lists(st.sampled_from(earlier), max_size=3)) if earlier else []
        kinds = [
            work(id, after, retries=draw(st.integers(0, 2))),
            work(id, after),
            step(id, "set", after, values={"v": id, "seen": "{{vars}}"}),
            step(id, "set", after, values={"v": "{{input.absent}}"}),
            step(id, "delay", after, duration=draw(st.integers(0, 3))),
            step(id, "signal", after, name=id),
        ]
        conditions = [True, True, True, False, *(f"{{{{steps.{a}.status}}}} == 'completed'" for a in after)]
        shared = {
            "condition": draw(st.sampled_from(conditions)),
            "onError": draw(st.sampled_from(["fail", "continue"])),
            "ui": {"failures": draw(st.sampled_from([0, 0, 1, 2]))},
        }
        steps.append(draw(st.sampled_from(kinds)) | shared)
    return draw(st.permutations(steps))


def play(run, steps, random):
    """End the run, choosing at random among what could happen next."""
    failures = {step["id"]: step["ui"]["failures"] for step in steps}
    while run.state.outcome is None:
        assert len(run.running) <= run.plan.options.concurrency
        sent = {event.name for event in run.logged(e.SignalArrived)}
        moves = [("finish", key) for key in run.running]
        moves += [("signal", s["id"]) for s in steps if s["type"] == "signal" and s["id"] not in sent]
        moves += [("wait", None)] if run.run.wake_ms < 86_400_000 else []
        assert moves, "the run is stuck"
        match random.choice(moves):
            case "finish", key if run.attempts[key].number <= failures[key]:
                run.fail(key)
            case "finish", key:
                run.complete(key, [key])
            case "signal", key:
                run.signal(key, {"for": key})
            case _:
                run.at(max(run.run.wake_ms, run.run.now_ms))
    return run


def result(run):
    steps = {
        key: (step.status, step.attempt, step.output, step.error) for key, step in run.state.steps.items()
    }
    return run.state.outcome, run.state.output, steps, run.skip_reasons


def check_order(run, steps):
    parents = {step["id"]: step.get("dependsOn", []) for step in steps}
    settled, satisfied = Counter(), set()
    for event in run.logged(e.StepEvent):
        assert event.key not in settled
        assert all(parent in settled for parent in parents[event.key])
        if isinstance(event, e.StepStarted):
            assert satisfied.issuperset(parents[event.key])
        if isinstance(event, e.StepCompleted | e.StepFailed | e.StepSkipped):
            settled[event.key] += 1
        if isinstance(event, e.StepCompleted) or getattr(event, "continued", False):
            satisfied.add(event.key)
    assert settled == dict.fromkeys(parents, 1)
    assert [event.seq for event in run.log] == list(range(1, len(run.log) + 1))


@settings(max_examples=200)
@given(graphs(), st.integers(1, 3), st.randoms(use_true_random=True))
def test_a_run_recovered_from_any_prefix_of_its_log_keeps_order_and_ends_alike(steps, concurrency, random):
    output = {"steps": "{{steps}}", "vars": "{{vars}}"}
    whole = play(queued(*steps, options={"concurrency": concurrency}, output=output).advance(), steps, random)
    check_order(whole, steps)

    for events in range(1, len(whole.log) + 1):
        resumed = play(whole.recovered(events=events), steps, random)
        check_order(resumed, steps)
        assert result(resumed) == result(whole)


def test_code_that_survived_running_alone_is_not_blamed_for_a_later_death():
    run = start(work("a"))
    isolated = [*[e.RunInterrupted()] * 4, e.RunIsolated()]
    cut_off = e.StepInterrupted("a", 1, True)
    successor = DrivenRun(run.plan, [*run.log, cut_off, *isolated, run.log[-1], cut_off])
    successor.run.policy = structs.replace(run.run.policy, has_own_code=True)
    successor.run.recover(True)

    assert successor.state.crashes == 4
