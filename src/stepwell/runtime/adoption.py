"""Taking over claimed runs, inside the transaction that claims them.

This may run on the database's thread. It touches only runs that the loop does not hold, and what it made
counts only if the transaction commits.
"""

import logging
from collections.abc import Iterable, Mapping

from stepwell.actions.base import budget_ids
from stepwell.graph.driver import GraphDriver
from stepwell.graph.plan import Plan
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Attempt, Policy, Program, RunPolicy
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState, RunStatus, Wait
from stepwell.kernel.values import storable
from stepwell.runtime.caches import ParkedRuns, Plans
from stepwell.runtime.owned import Loaded, OwnedRun, set_aside
from stepwell.store.batch import Placement, Writes
from stepwell.store.budgets import new_budget
from stepwell.store.claims import Capacity, Claim, ClaimRow
from stepwell.store.logs import decode_pages

logger = logging.getLogger("stepwell")


class Adoption:
    """The claimant of one batch."""

    def __init__(
        self,
        node: str,
        capacity: Capacity,
        plans: Plans,
        programs: Mapping[str, Program],
        parked: ParkedRuns,
        limits: Limits,
    ) -> None:
        self.capacity = capacity
        self.adopted: list[tuple[OwnedRun, list[Attempt]]] = []
        self._node = node
        self._plans = plans
        self._programs = programs
        self._parked = parked
        self._limits = limits
        self._remembered: dict[int, Loaded] = {}
        self._known_plans: dict[str, Plan] = {}

    def remembers(self, row: ClaimRow) -> int:
        if (loaded := self._parked.pop(row.lineage)) is None or loaded.run.state.seq > row.seq:
            return 0
        self._remembered[row.id] = loaded
        return loaded.run.state.seq

    def has_plan(self, digest: str) -> bool:
        if digest not in self._known_plans and (plan := self._plans.get(digest)):
            self._known_plans[digest] = plan
        return digest in self._known_plans

    def adopt(self, claim: Claim, now_ms: int, writes: Writes) -> None:
        row = claim.row
        try:
            owned = OwnedRun(row, self._load(claim, now_ms), self._node)
            owned.run.now_ms = now_ms
            owned.deliver(claim.mail)
            owned.run.tick(now_ms)
        except Exception as error:
            logger.error("run %s cannot be resumed, and is set aside: %s", row.run_id, error)
            status = RunStatus.PENDING if row.started_ms is None else RunStatus.WAITING
            writes.placements.append(placement := Placement(row.id, status, row.started_ms))
            set_aside(
                placement,
                self._node,
                Wait("code", "", None, storable(f"it cannot be resumed: {error}")),
                now_ms,
                0,
            )
            writes.freed_lanes.update(filter(None, [row.lane]))
        else:
            if row.turn == "held" and not claim.only_to_cancel:
                owned.run.start()
            if budget := owned.run.budget:
                writes.budgets.append(new_budget(budget_ids(owned.run, row.lineage)[-1], row, budget))
            paused = claim.only_to_cancel or owned.waits_for_loop
            self.adopted.append(
                (owned, owned.flush(now_ms, writes, paused=paused, draining=claim.only_to_cancel))
            )

    def _load(self, claim: Claim, now_ms: int) -> Loaded:
        row, remembered = claim.row, self._remembered.pop(claim.row.id, None)
        if remembered and not claim.pages and not row.crashed:
            return remembered
        log, state = decode_pages(claim.pages), remembered.run.state if remembered else RunState()
        for event in log.events:
            state.apply(event)
        if claim.definition is not None:
            self._known_plans[row.queue] = self._plans.compile(row.queue, claim.definition)
        if plan := self._known_plans.get(row.queue):
            info = self._plans.info(row.run_id, row.db)
            run = Run(state, GraphDriver(plan, info, state, self._limits), plan.policy, row.lineage)
        elif program := self._programs.get(row.queue):
            earlier = remembered.run.driver if remembered and not remembered.run.misfit else None
            run = program.load(row.run_id, row.lineage, state, self._limits, earlier)
        else:
            run = Run(state, _AbsentCode(), RunPolicy())
        run.now_ms = now_ms
        run.recover(bool(row.crashed))
        known = remembered or Loaded(run, plan, 0)
        return Loaded(run, plan, known.log_bytes + log.size_bytes, known.inner_bytes + log.inner_bytes)


class _AbsentCode:
    """The driver of a workflow that this node does not have. Such a run can only be cancelled."""

    has_ready = True

    def advance(self, run: Run) -> None:
        pass

    def begin(self, run: Run, key: str) -> None:
        pass

    def on_ready(self, key: str) -> None:
        pass

    def on_settled(self, key: str) -> None:
        pass

    def policy(self, key: str) -> Policy:
        return Policy("workflow")

    def keys(self) -> Iterable[str]:
        return ()
