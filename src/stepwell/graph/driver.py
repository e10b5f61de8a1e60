"""Drives a run through a plan: its own frame, and a frame for each item that a map or a loop has in hand."""

from collections import deque
from collections.abc import Iterable

from msgspec import structs

from stepwell.errors import StepwellError
from stepwell.graph.block import Each, PlannedStep
from stepwell.graph.frame import Frame
from stepwell.graph.groups import Group, Loop, Map
from stepwell.graph.paths import RunInfo, Scope
from stepwell.graph.plan import Plan
from stepwell.graph.recall import Recall
from stepwell.graph.slots import Slots, Usher
from stepwell.graph.steps.base import evaluate
from stepwell.graph.undoing import Undoing
from stepwell.kernel.limits import WIDEST, Limits
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import Failure, Policy, Success
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState
from stepwell.kernel.values import Json, storable


class GraphDriver:
    def __init__(self, plan: Plan, run: RunInfo, state: RunState, limits: Limits) -> None:
        self._state = state
        self._limits = limits
        top = self._top = Frame(plan.block, Scope(run, state), Slots(plan.options.concurrency), None)
        self._frames = {"": top}
        """By the prefix of their keys. One that has ended stays only if it has something to undo."""
        self._usher = Usher(limits.max_concurrency)
        self._stirred: deque[Frame] = deque()
        self._hungry: deque[Group] = deque()
        """Groups that may have room for an item, or have none left."""
        self._undoing: Undoing | None = None
        self._due_undos: set[str] = set()
        self._recall = Recall(state.inheritance) if state.inheritance else None
        if state.steps:
            self._restore(top)
            for key in [key for key in state.steps if _prefix(key) not in self._frames]:
                del state.steps[key]
        self._stir(top)

    @property
    def has_ready(self) -> bool:
        if self._state.unwinding:
            return bool(self._due_undos) or not self._state.waits
        return bool(self._stirred or self._hungry or any(slots.line for slots in self._usher.lines))

    def advance(self, run: Run) -> None:
        if not self._state.unwinding:
            self._go_on(run)
        if self._state.unwinding and not run.running and not self._awaits_child():
            self._undoing = self._undoing or Undoing(self._state, self._frames.values())
            self._undoing.advance(run, self.begin, self._due_undos)

    def begin(self, run: Run, key: str) -> None:
        self._begin(run, *self._find(key), key)

    def on_ready(self, key: str) -> None:
        if self._state.unwinding:
            self._due_undos.add(key)
            return
        frame, step = self._find(key)
        frame.make_ready(step)
        self._stir(frame)

    def on_settled(self, key: str) -> None:
        if not self._state.unwinding:
            frame, step = self._find(key)
            frame.settle(step, self._state.steps[key])
            if self._recall:
                self._recall.spread(frame, step)
            self._stir(frame)

    def policy(self, key: str) -> Policy:
        return (self._top.block.by_id.get(key) or self._find(key)[1]).policy

    def keys(self) -> Iterable[str]:
        return self._top.block.by_id

    def item_of(self, key: str) -> Json:
        """The value of an item that is in hand, by a key such as `each[3]`."""
        return self._frames[f"{key}."].scope.item

    def _find(self, key: str) -> tuple[Frame, PlannedStep]:
        if step := self._top.block.by_id.get(key):
            return self._top, step
        cut = key.rfind(".") + 1
        frame, step_id = self._frames[key[:cut]], key[cut:]
        return frame, frame.block.by_id.get(step_id) or frame.block.undos[step_id]

    def _awaits_child(self) -> bool:
        return any(wait.type == "child" for wait in self._state.waits.values())

    def _stir(self, frame: Frame) -> None:
        if not frame.is_stirred and frame.has_work:
            frame.is_stirred = True
            self._stirred.append(frame)

    def _go_on(self, run: Run) -> None:
        """Items in hand come before new ones, so that none begins once too many have failed."""
        stirred, usher = self._stirred, self._usher
        usher.free_all_but(run.running)
        if run.paused:
            self._stirred = deque(frame for frame in stirred if frame.unsettled)
            for frame in stirred:
                if not frame.unsettled:
                    self._end_frame(run, frame)
            return
        while stirred or usher.lines or self._hungry:
            if run.wants_more or (self._top.block.has_groups and run.must_breathe()):
                return
            if stirred:
                self._advance_frame(run, stirred.popleft())
            elif called := usher.call_next():
                self._advance_frame(run, called)
            elif self._hungry:
                self._feed(run, self._hungry.popleft())
            else:
                return

    def _advance_frame(self, run: Run, frame: Frame) -> None:
        frame.is_stirred = True  # What settles meanwhile is seen to here.
        while (frame.ready or frame.awaiting_slot) and (
            due := frame.take_next(self._usher.has_room(frame.slots))
        ):
            step, skip_reason = due
            if isinstance(skip_reason, Failure):
                run.resolve(frame.scope.prefix + step.id, skip_reason)
            elif skip_reason:
                run.skip(frame.scope.prefix + step.id, skip_reason)
            else:
                self._begin(run, frame, step, frame.scope.prefix + step.id)
            if frame.ready and run.must_breathe():
                self._stirred.appendleft(frame)
                return
        frame.is_stirred = False
        if frame.awaiting_slot:
            self._usher.line_up(frame)
        elif frame.slots.line:
            frame.slots.line.pop(frame, None)
        if not frame.unsettled:
            self._end_frame(run, frame)

    def _begin(self, run: Run, frame: Frame, step: PlannedStep, key: str) -> None:
        if callable(step.work):
            if self._recall and not self._state.unwinding and self._recall.reuse(run, frame, step):
                return
            step.work(run, key, frame.scope, self._limits)
            if key in run.running:
                self._usher.take(frame.slots, key)
            return
        try:
            group = _group(step, frame)
        except StepwellError as error:
            run.resolve(key, Failure(str(error), retryable=False))
            return
        run.open(key, group.total)
        self._make_hungry(group)

    # Maps and loops

    def _make_hungry(self, group: Group) -> None:
        if not group.is_hungry:
            group.is_hungry = True
            self._hungry.append(group)

    def _feed(self, run: Run, group: Group) -> None:
        group.is_hungry = False
        goes_on = not group.is_stopped or (run.is_rehearsal and isinstance(group, Map))
        for index in group.next_indexes() if goes_on else ():
            group.in_hand += 1
            self._stir(self._open(group, group.scope(index)))
        if not group.in_hand:
            run.close(group.key, group.outcome())
            if not group.block.has_undo:
                group.items.outputs = {}

    def _open(self, group: Group, scope: Scope) -> Frame:
        frame = self._frames[scope.prefix] = Frame(group.block, scope, group.slots, group)
        return frame

    def _end_frame(self, run: Run, frame: Frame) -> None:
        scope, group = frame.scope, frame.group
        if group is None:
            self._end(run)
            return
        outcome: Success | Failure = Failure(storable(scope.failure or ""))
        if scope.failure is None:
            outcome = evaluate(frame.block.output, scope, "output", self._limits)
            if isinstance(outcome, Failure):
                outcome.error = f"the output of '{scope.prefix[:-1]}' failed: {outcome.error}"
        try:
            is_last = isinstance(outcome, Success) and group.is_last(scope, outcome.output)
        except StepwellError as error:
            outcome, is_last = Failure(f"until failed after '{scope.prefix[:-1]}': {error}"), False
        keys, used = [scope.prefix + step_id for step_id in frame.block.by_id], None
        for key in keys:
            if metrics := self._state.steps[key].metrics:
                (used := used or StepMetrics()).add(metrics)
        run.end_item(
            group.key, scope.index, outcome, used, is_last, scope.item if isinstance(group, Map) else None
        )
        if not frame.block.has_undo:
            del self._frames[scope.prefix]
            for key in keys:
                del self._state.steps[key]
            group.drop_outputs()
        group.in_hand -= 1
        self._make_hungry(group)

    def _restore(self, frame: Frame) -> None:
        for step, state in frame.restore():
            if self._recall and state.ended_ms is not None:
                self._recall.spread(frame, step)
            if callable(step.work) or not state.items:
                continue
            # A group that was stopped may hold steps that have yet to end.
            if state.ended_ms is not None and not (step.work.block.has_undo or self._state.unwinding):
                state.items.outputs = {}
                continue
            group = _group(step, frame)
            for index in state.items.outputs if group.block.has_undo else ():
                self._restore(self._open(group, group.scope(index)))
            for scope in map(group.scope, group.next_indexes()):
                if not group.is_stopped or any(
                    scope.prefix + key in self._state.steps for key in group.block.by_id
                ):
                    group.in_hand += 1
                    self._restore(item := self._open(group, scope))
                    if state.ended_ms is None:
                        self._stir(item)
            if state.ended_ms is None:
                self._make_hungry(group)

    def _end(self, run: Run) -> None:
        block, scope, limits = self._top.block, self._top.scope, self._limits
        if block.has_groups:  # The limit is on each of a map's items, and not on their list.
            limits = structs.replace(limits, max_value_bytes=WIDEST.max_value_bytes)
        output = evaluate(block.output, scope, "output", limits)
        if isinstance(output, Success):
            run.end(output.output, scope.failure)
        else:
            run.end(None, scope.failure or f"the run's output failed: {output.error}")


def _group(step: PlannedStep, outer: Frame) -> Group:
    assert not callable(step.work)
    return Map(step.work, step, outer) if isinstance(step.work, Each) else Loop(step.work, step, outer)


def _prefix(key: str) -> str:
    return key[: key.rfind(".") + 1]
