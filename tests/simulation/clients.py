"""Simulated callers that start, answer, cancel, watch and prune runs through any node, and record the
replies.

They react to the committed log, so they work with any workload, and with child runs too.
"""

import asyncio
import contextlib
import functools
import itertools

from stepwell import ConflictError, NotFoundError
from stepwell.kernel.events import ApprovalRequested, RunCreated, SignalArrived, SignalWaiting
from tests.simulation.fault_phase import FAULT_PHASE_S
from tests.simulation.faults import Fault
from tests.simulation.processes import spawn_outside
from tests.simulation.workloads.base import TIMED_SIGNAL, UNTIMED_SIGNAL


class Clients:
    def __init__(self, world):
        self.waiting = {}
        """A description of each unfinished caller, by its task."""
        self._world = world
        self._rng, self._history, self._ask = world.rng, world.history, world.cluster.ask
        self._tokens = itertools.count()
        self._cancel_rate = self._rng.choice((0, 0.1, 0.4))
        world.database.on_event = self._react

    def begin(self):
        rng, starts = self._rng, []
        spread_s = rng.choice((0, 0.5, FAULT_PHASE_S * 0.7))
        for number in range(rng.randint(3, 8)):
            start, at_s = self._world.workload.new_start(), rng.uniform(0, spread_s)
            start = functools.partial(start, budget=self._world.spending.new_budget())
            identity = {rng.choice(("run_id", "idempotency_key")): f"r{number}"}
            starts.append(self.later(at_s, self._start, start, identity))
            if rng.random() < 0.3:
                starts.append(self.later(at_s + rng.choice((0, 0.01, 1)), self._start, start, identity))
        if rng.random() < 0.4:
            self.later(0, self._prune, starts)

    def _react(self, run, event):
        rng, run_id = self._rng, run.run_id
        self._world.spending.react(self, run, event)
        self._world.retries.react(self, run, event)
        if isinstance(event, RunCreated):
            for name in (TIMED_SIGNAL, UNTIMED_SIGNAL):
                if rng.random() < 0.2:
                    self.later(rng.expovariate(2), self._signal, run_id, name, rng.random() < 0.5)
            if rng.random() < self._cancel_rate:
                self.later(rng.expovariate(rng.choice((1, 10))), self._cancel, run_id)
            if rng.random() < 0.4:
                self.later(rng.expovariate(5), rng.choice((self._wait, self._watch, self._get)), run_id)
            if rng.random() < 0.2:
                self.later(rng.expovariate(0.5), self._attend, run_id)
        elif isinstance(event, SignalWaiting) and event.timeout_at_ms is None:
            self.later(rng.expovariate(3), self._signal, run_id, event.name, True)
        elif isinstance(event, SignalWaiting) and rng.random() < 0.8:
            self.later(
                self._around(event.timeout_at_ms), self._signal, run_id, event.name, rng.random() < 0.5
            )
        elif isinstance(event, ApprovalRequested):
            at_s = rng.expovariate(3) if event.timeout_at_ms is None else self._around(event.timeout_at_ms)
            for after_s in (0, *rng.sample((0, 0.001, 0.5), rng.choice((0, 0, 1, 2)))):
                self.later(at_s + after_s, self._decide, run_id, event.key, rng.random() < 0.75)
            if rng.random() < self._cancel_rate:
                self.later(max(0, at_s - 0.002), self._cancel, run_id)

    def _around(self, deadline_ms):
        """Return a delay that ends before the deadline, often only just, or ends just after it."""
        rng, left_s = self._rng, (deadline_ms - self._world.database.now_ms()) / 1000
        early_s = rng.choice((rng.uniform(-0.01, 0.05), rng.randint(-1, 2) / 1000, rng.uniform(0, 1)))
        return max(0, left_s - early_s)

    def later(self, delay_s, action, *arguments):
        async def run():
            await asyncio.sleep(delay_s)
            await action(*arguments)
            del self.waiting[task]

        task = spawn_outside(run())
        self.waiting[task] = f"{action.__name__.lstrip('_')}{arguments}"
        return task

    async def about(self, run_id, request, *, retry=True):
        """Send a request about a run that may have ended or been pruned.

        Return whether the request was refused.
        """
        run = self._history.runs[run_id]
        try:
            await self._ask(request, retry=retry)
        except (ConflictError, NotFoundError) as error:
            if (run.ended if isinstance(error, ConflictError) else run.pruned) is None:
                raise
            return True
        return False

    async def _start(self, start, identity):
        ((field, value),) = identity.items()

        async def request(engine):
            known = set(self._history.runs)
            run = await start(engine, **identity)
            self._history.acknowledge("started", run.run_id, identity)
            if run.run_id in known:
                self._history.count(Fault(f"duplicate_{field}"), value)

        await self._ask(request)

    async def _signal(self, run_id, name, has_key):
        """Send a signal.

        Only a signal with an idempotency key is resent, after an error or as a duplicate.
        """
        token = f"s{next(self._tokens)}"
        signal = SignalArrived(name, token, token if has_key else None)

        async def request(engine):
            await engine.workflow.send_signal(run_id, name, token, idempotency_key=signal.idempotency_key)
            self._history.acknowledge("signalled", run_id, signal)

        for is_repeat in range(self._rng.choice((1, 1, 2)) if has_key else 1):
            if await self.about(run_id, request, retry=has_key):
                self._history.count(Fault.SIGNAL_LATE, run_id)
            elif is_repeat:
                self._history.count(Fault.SIGNAL_REPEATED, run_id)

    async def _decide(self, run_id, key, approved):
        token = f"a{next(self._tokens)}"

        async def request(engine):
            try:
                await engine.approvals.decide(run_id, key, approved, token, by="someone")
            except ConflictError as error:
                self._history.count(
                    Fault.ANSWER_LATE if "late" in str(error) else Fault.ANSWER_REPEATED, token
                )
            else:
                self._history.acknowledge("decided", run_id, token)

        await self.about(run_id, request)

    async def _cancel(self, run_id):
        async def request(engine):
            run = await engine.workflow.cancel(run_id)
            self._history.acknowledge("cancelled", run_id, None)
            self._show(run)

        if await self.about(run_id, request):
            self._history.count(Fault.CANCEL_TOO_LATE, run_id)

    async def _attend(self, run_id):
        with contextlib.suppress(ConflictError):  # The chosen node may be attending another run.
            await self.about(run_id, lambda engine: engine.workflow.attend(run_id))

    async def _get(self, run_id):
        async def request(engine):
            self._show(await engine.workflow.get(run_id))

        await self.about(run_id, request)

    async def _wait(self, run_id):
        async def request(engine):
            run = await engine.workflow.wait(run_id)
            assert run.completed_at, f"the wait for {run_id} returned while it was {run.status}"
            self._show(run)

        await self.about(run_id, request)

    async def _watch(self, run_id):
        seen = 0

        async def request(engine):
            nonlocal seen
            async with contextlib.aclosing(engine.workflow.watch(run_id, after=seen)) as events:
                async for event in events:
                    assert event.seq == seen + 1, f"the stream of {run_id} went from {seen} to {event.seq}"
                    self._history.acknowledge("streamed", run_id, event)
                    seen = event.seq
            assert seen == len(self._history.runs[run_id].log), f"the stream of {run_id} stopped at {seen}"

        await self.about(run_id, request)

    async def _prune(self, starts):
        # Pruning frees a run's id and idempotency key, so a duplicate start after it would validly create a
        # second run.
        await asyncio.wait(starts)
        for _ in range(3):
            await asyncio.sleep(self._rng.uniform(0, 1.5))
            await self._ask(lambda engine: engine.workflow.prune("1ms"))

    def _show(self, run):
        steps = {key: step.status for key, step in run.steps.items()}
        self._history.acknowledge("shown", run.run_id, (run.status, run.output, steps))
