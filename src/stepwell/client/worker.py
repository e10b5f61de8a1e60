"""`Worker`: runs workflows for a server, over HTTP and with no database."""

import asyncio
import contextlib
import logging
import math
from typing import Self

from stepwell.actions.caches import MemoryStore
from stepwell.actions.services import Services
from stepwell.client.patience import PASSING, Patience
from stepwell.client.relay import Relay
from stepwell.client.shift import Shift
from stepwell.client.transport import Transport
from stepwell.engine.jobs import Jobs
from stepwell.engine.settings import lease_ms, limits_from_environment
from stepwell.errors import ConflictError, InvalidError, StepwellError
from stepwell.net import networks_from_environment
from stepwell.plugins.registry import Registry, Sources
from stepwell.runtime.caches import Cache
from stepwell.workflows.protocol import DEFAULT_LEASE_MS, Job, Terms

_POLL_S = 25
_JOBS_PER_POLL = 100

logger = logging.getLogger("stepwell")


class Worker:
    """While it is open, takes the jobs of `workflows`, which holds `@workflow` functions and folders of them.

    It works on up to `max_runs` at once. If it is silent for `lease`, its runs go to other workers. On a
    normal exit, steps in flight get `shutdown_grace` seconds to finish.
    """

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        workflows: Sources,
        db_name: str | None = None,
        max_runs: int = 64,
        lease: str | float | None = None,
        shutdown_grace: float = 5,
    ) -> None:
        self._transport = Transport(url, token, db_name)
        self._registry = Registry(workflows, None, None)
        if not self._registry.workflows:
            raise InvalidError("a remote worker runs only @workflow functions, and was given none")
        if type(max_runs) is not int or max_runs < 1:
            raise InvalidError(f"max_runs must be a whole number, from 1 up, not {max_runs!r}")
        self.max_runs = max_runs
        self.workflows = frozenset(self._registry.workflows)
        self._terms = {
            name: Terms(
                name, lease_ms(lease) or DEFAULT_LEASE_MS, w.policy.max_events, w.policy.execution_timeout_ms
            )
            for name, w in self._registry.workflows.items()
        }
        self._grace_s = shutdown_grace
        self._shifts: dict[asyncio.Task[None], Shift] = {}
        self._parked: Cache[tuple[Relay, int]] = Cache(max_entries=1024, max_bytes=32 * 2**20)

    async def __aenter__(self) -> Self:
        """Raises if the server refuses this worker. One that does not answer yet is waited for."""
        limits, networks = limits_from_environment(), networks_from_environment()
        self._services = Services(self._registry.catalog, MemoryStore(), limits, networks)
        jobs: list[Job] | None = None
        try:
            with contextlib.suppress(*PASSING):
                jobs = await self._take(0, is_new=True)
        except BaseException:
            await self._transport.close()
            raise
        self._polling = asyncio.create_task(self._poll(jobs))
        return self

    async def wait(self) -> None:
        """Until the server refuses this worker, as when its token is revoked. Raises that refusal."""
        await asyncio.shield(self._polling)

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._polling.cancel()
        try:
            for shift in self._shifts.values():
                shift.leave()
            if self._shifts and kind is None:
                await asyncio.wait(self._shifts, timeout=self._grace_s)
        finally:
            for task in self._shifts:
                task.cancel()
            await asyncio.gather(self._polling, *self._shifts, return_exceptions=True)
            await self._services.close()
            await self._transport.close()

    async def _poll(self, jobs: list[Job] | None) -> None:
        patience = Patience(outage_s=math.inf)
        while True:
            for job in jobs or ():
                task = self._begin(job)
                if job.alone:
                    await asyncio.wait([task])
            jobs = jobs and []
            while len(self._shifts) >= self.max_runs:
                await asyncio.wait(self._shifts, return_when=asyncio.FIRST_COMPLETED)
            async with patience:
                try:
                    jobs = await self._take(_POLL_S, is_new=jobs is None)
                except StepwellError as error:
                    if patience.failing_since_s is None:
                        logger.warning(
                            "%s. %s", error, "Trying again" if isinstance(error, PASSING) else "Giving up"
                        )
                    raise

    async def _take(self, wait_s: float, *, is_new: bool) -> list[Job]:
        limit = min(self.max_runs - len(self._shifts), _JOBS_PER_POLL)
        jobs: list[Job] = await self._transport.call(
            Jobs.take, list(self._terms.values()), limit=limit, wait=wait_s, is_new=is_new
        )
        return jobs

    def _begin(self, job: Job) -> asyncio.Task[None]:
        name, (relay, size_bytes) = job.workflow_name, self._parked.pop(job.seed) or (None, 0)
        shift = Shift(
            self._transport, self._services, job, self._terms[name], self._registry.workflows[name], relay
        )
        shift.size_bytes = size_bytes
        task = asyncio.create_task(self._work(shift, list(self._shifts) if job.alone else []))
        self._shifts[task] = shift
        task.add_done_callback(self._shifts.pop)
        return task

    async def _work(self, shift: Shift, earlier: list[asyncio.Task[None]]) -> None:
        job = shift.job
        try:
            if earlier:
                for task in filter(self._shifts.__contains__, earlier):
                    self._shifts[task].leave()
                await shift.keep(asyncio.ensure_future(asyncio.wait(earlier)))
            if await shift.work():
                self._parked.put(job.seed, (shift.relay, shift.size_bytes), shift.size_bytes)
        except asyncio.CancelledError:
            await shift.release()
            raise
        except ConflictError:
            logger.warning("the lease on run %s is over, so its steps here were stopped", job.run_id)
        except Exception as error:
            logger.error(
                "run %s is left to its lease: %s",
                job.run_id,
                error,
                exc_info=not isinstance(error, StepwellError),
            )
