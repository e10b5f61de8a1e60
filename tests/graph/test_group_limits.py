"""Maps and loops at their limits of concurrency, size and depth."""

import pytest

from stepwell.core.limits import WIDEST, Limits
from stepwell.graph.blocks import MAX_GROUP_DEPTH
from stepwell.graph.run import groups
from stepwell.graph.run.frame import Frame
from tests.graph.test_groups import each, loop, value
from tests.kernel.harness import DrivenRun, compiled, queued, start, work


def test_an_unused_slot_goes_to_the_next_waiter():
    broken = work("a", rateLimit={"key": "{{input.missing}}", "limit": 1, "per": 1})
    loops = [loop(broken, id="one", maxIterations=1), loop(work("a"), id="two", maxIterations=1)]

    assert start(work("first"), *loops, options={"concurrency": 1}).complete("first").running == ["two[0].a"]


def test_an_ended_attempt_wakes_one_waiting_item_however_many_wait(monkeypatch):
    inner = each(work("a"), id="inner", items="{{input}}", concurrency=30)
    run = start(each(inner, concurrency=30), input=[0] * 30, limits=Limits(max_concurrency=4))
    asked, take_next = [], Frame.take_next
    monkeypatch.setattr(Frame, "take_next", lambda *given: asked.append(1) or take_next(*given))
    while run.running:
        run.complete(run.running[0])

    assert run.state.outcome == "completed"
    assert len(asked) < 30 * 30 * 5


def test_a_node_with_a_lower_limit_keeps_every_item_that_another_had_started():
    steps, low = [each(work("a"), work("b", ["a"]))], Limits(max_concurrency=1)
    run = start(*steps, input=[0] * 3).complete("each[2].a")
    successor = DrivenRun(compiled(*steps, limits=low).require(), run.log, low)
    successor.run.recover(True)
    while successor.advance().running:
        assert len(successor.running) == 1
        successor.complete(successor.running[0])

    assert successor.state.outcome == "completed"
    assert successor.history("each[2].a") == ["step_started", "step_completed"]


def test_a_map_stops_as_soon_as_its_list_is_too_large(monkeypatch):
    monkeypatch.setattr(groups, "MAX_LIST_BYTES", 1000)
    run = start(each(value("v", "x" * 300), concurrency=1), input=[0] * 50)

    assert "the outputs of 4 items come to more than 1,000 bytes" in run.state.error


def test_wide_items_with_no_effects_stop_for_a_commit_too():
    run = queued(each(*(value(f"v{n}", 1) for n in range(50)), concurrency=100), input=[0] * 100).run
    run.advance()

    assert run.wants_more
    assert len(run.events) < 3000


def deep(depth):
    inner = value("v", ["{{steps.top.output.v}}", "{{vars.v}}"])
    for _ in range(depth):
        inner = loop(inner, maxIterations=1, output=1)
    return value("top", 1), inner | {"dependsOn": ["top"]}


def test_groups_nest_to_their_limit():
    assert start(*deep(MAX_GROUP_DEPTH)).state.outcome == "completed"


@pytest.mark.parametrize("depth", [MAX_GROUP_DEPTH + 1, WIDEST.max_nesting // 2 - 3])
def test_deeper_nesting_is_refused_and_overflows_nothing(depth):
    (issue,) = compiled(*deep(depth), limits=WIDEST).issues

    assert "nest at most 16 deep" in issue.message
