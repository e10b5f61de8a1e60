"""Drives a run through a plan: its own frame, and a frame for each item that a map or a loop has in hand."""

import itertools
from collections import deque
from collections.abc import Iterable

from msgspec import structs

from stepwell.errors import StepwellError
from stepwell.graph.block import Each, PlannedStep, Until
from stepwell.graph.frame import Frame, Slots
from stepwell.graph.groups import Group, Loop, Map
from stepwell.graph.paths import RunInfo, Scope
from stepwell.graph.plan import Plan
from stepwell.graph.steps.base import evaluate
from stepwell.graph.undoing import Undoing
from stepwell.kernel.limits import WIDEST, Limits
from stepwell.kernel.metrics import StepMetrics
from stepwell.kernel.operations import Failure, Policy, Success
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState
from stepwell.kernel.values import storable


class GraphDriver:
    def __init__(self, plan: Plan, run: RunInfo, state: RunState, limits: Limits) -> None:
        self._state = state
        self._limits = limits
        top = self._top = Frame(plan.block, Scope(run, state), Slots(plan.options.concurrency), None)
        self._frames = {"": top}
        """By the prefix of their keys. One that has ended stays only if it has something to undo."""
        self._slots = {top.slots: None}
        self._stirred: deque[Frame] = deque()
        self._hungry: deque[Group] = deque()
        """Groups that may have room for an item, or have none left."""
        self._undoing: Undoing | None = None
        self._due_undos: set[str] = set()
        if state.steps:
            self._restore(top)
            for key in [key for key in state.steps if _prefix(key) not in self._frames]:
                del state.steps[key]
        self._stir(top)

    @property
    def has_ready(self) -> bool:
        if self._state.unwinding:
            return bool(self._due_undos) or not self._state.waits
        return bool(self._stirred or self._hungry or any(slots.queue for slots in self._slots))

    def advance(self, run: Run) -> None:
        if not self._state.unwinding:
            self._go_on(run)
        if self._state.unwinding and not run.running:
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
            self._stir(frame)

    def policy(self, key: str) -> Policy:
        return (self._top.block.by_id.get(key) or self._find(key)[1]).policy

    def keys(self) -> Iterable[str]:
        return self._top.block.by_id

    def _find(self, key: str) -> tuple[Frame, PlannedStep]:
        cut = key.rfind(".") + 1
        frame, step_id = self._frames[key[:cut]], key[cut:]
        return frame, frame.block.by_id.get(step_id) or frame.block.undos[step_id]

    def _stir(self, frame: Frame) -> None:
        if not frame.is_stirred and frame.has_work:
            frame.is_stirred = True
            self._stirred.append(frame)

    def _go_on(self, run: Run) -> None:
        """Items in hand come before new ones, so that none begins once too many have failed."""
        self._free_slots(run)
        held = []
        while self._stirred or (self._hungry and not run.paused and not run.must_breathe()):
            if not self._stirred:
                self._feed(run, self._hungry.popleft())
                continue
            frame = self._stirred.popleft()
            if run.paused and frame.unsettled:
                held.append(frame)
                continue
            self._advance_frame(run, frame)
            frame.is_stirred = False
            if not frame.unsettled:
                self._end_frame(run, frame)
        self._stirred += held

    def _free_slots(self, run: Run) -> None:
        for slots in self._slots:
            slots.taken &= run.running
            for frame in (
                list(itertools.islice(slots.queue, max(slots.size - len(slots.taken), 0)))
                if slots.queue
                else ()
            ):
                del slots.queue[frame]
                if not frame.is_stirred:
                    frame.is_stirred = True
                    self._stirred.append(frame)

    def _advance_frame(self, run: Run, frame: Frame) -> None:
        taken, size, most = frame.slots.taken, frame.slots.size, self._limits.max_concurrency
        frame.slots.queue.pop(frame, None)
        while due := frame.take_next(len(taken) < size and (len(run.running) < most or not frame.group)):
            step, skip_reason = due
            if skip_reason:
                run.skip(frame.scope.prefix + step.id, skip_reason)
            else:
                self._begin(run, frame, step, frame.scope.prefix + step.id)

    def _begin(self, run: Run, frame: Frame, step: PlannedStep, key: str) -> None:
        if callable(step.work):
            step.work(run, key, frame.scope, self._limits)
            if key in run.running:
                frame.slots.taken.add(key)
            return
        try:
            group = _group(step.work, key, frame)
        except StepwellError as error:
            run.resolve(key, Failure(str(error), retryable=False))
            return
        run.open(key, group.total)
        self._take_up(group)

    # Maps and loops

    def _take_up(self, group: Group) -> None:
        self._slots[group.slots] = None
        self._make_hungry(group)

    def _make_hungry(self, group: Group) -> None:
        if not group.is_hungry:
            group.is_hungry = True
            self._hungry.append(group)

    def _feed(self, run: Run, group: Group) -> None:
        group.is_hungry = False
        for index in () if group.is_stopped else group.next_indexes():
            group.in_hand += 1
            self._stir(self._open(group, group.scope(index)))
        if not group.in_hand:
            if isinstance(group, Map):
                del self._slots[group.slots]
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
        is_last = isinstance(outcome, Success) and group.is_last(scope, outcome.output)
        keys, used = [scope.prefix + step_id for step_id in frame.block.by_id], None
        for key in keys:
            if metrics := self._state.steps[key].metrics:
                (used := used or StepMetrics()).add(metrics)
        run.end_item(group.key, scope.index, outcome, used, is_last)
        if not frame.block.has_undo:
            del self._frames[scope.prefix]
            for key in keys:
                del self._state.steps[key]
            group.drop_outputs()
        group.in_hand -= 1
        self._make_hungry(group)

    def _restore(self, frame: Frame) -> None:
        for step, state in frame.restore():
            if callable(step.work) or not state.items:
                continue
            if state.ended_ms is not None and not step.work.block.has_undo:
                state.items.outputs = {}
                continue
            group = _group(step.work, frame.scope.prefix + step.id, frame)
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
                self._take_up(group)

    def _end(self, run: Run) -> None:
        block, scope, limits = self._top.block, self._top.scope, self._limits
        if block.has_groups:  # The limit is on each of a map's items, and not on their list.
            limits = structs.replace(limits, max_value_bytes=WIDEST.max_value_bytes)
        output = evaluate(block.output, scope, "output", limits)
        if isinstance(output, Success):
            run.end(output.output, scope.failure)
        else:
            run.end(None, scope.failure or f"the run's output failed: {output.error}")


def _group(work: Each | Until, key: str, outer: Frame) -> Group:
    return Map(work, key, outer) if isinstance(work, Each) else Loop(work, key, outer)


def _prefix(key: str) -> str:
    return key[: key.rfind(".") + 1]
