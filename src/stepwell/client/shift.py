"""One lease on a remote worker: exchange with the server, hand results to the code, perform what is due."""

import asyncio
import contextlib
import math
import time

from msgspec import structs

from stepwell.actions.attempts import Attempts, LiveRun
from stepwell.actions.services import Services
from stepwell.client.patience import Patience
from stepwell.client.relay import Relay
from stepwell.client.transport import Transport
from stepwell.engine.jobs import Jobs
from stepwell.errors import StepwellError
from stepwell.kernel.state import RunState
from stepwell.kernel.values import encode
from stepwell.workflows import protocol as p
from stepwell.workflows.calls import FunctionAction, FunctionCall
from stepwell.workflows.driver import ReplayDriver
from stepwell.workflows.function import WorkflowFunction

_RELEASE_S = 5


class Shift:
    def __init__(
        self,
        transport: Transport,
        services: Services,
        job: p.Job,
        terms: p.Terms,
        workflow: WorkflowFunction[object],
        parked: Relay | None,
    ) -> None:
        """`parked` is the run as this worker last left it, which saves a replay."""
        self.job = job
        self.size_bytes = 0
        """Roughly, of what the run has added to memory."""
        self._transport = transport
        self._terms = terms
        self._is_leaving = False
        self._is_split = False
        """Whether the last exchange could not carry all the commands."""
        self._stirred = asyncio.Event()
        self._safe_until_s = math.inf
        limits = structs.replace(services.limits, max_value_bytes=job.max_value_bytes)
        if parked is None:
            state = RunState()
            state.input, state.started_ms = job.input, job.started_at_ms
            parked = Relay(state, workflow.driver(job.run_id, job.seed, state, limits))
        self.relay = parked
        self._live = LiveRun(parked, "default", job.run_id, job.seed)
        self._attempts = Attempts[LiveRun](
            {FunctionCall: FunctionAction(services.within(limits))},
            limits,
            lambda: time.time_ns() // 1_000_000,
            lambda: time.monotonic() < self._safe_until_s,
            lambda _: self._stirred.set(),
        )

    def leave(self) -> None:
        """Begin nothing more, and hand the run back once its attempts have finished."""
        self._is_leaving = True
        self._stirred.set()

    async def keep(self, until: "asyncio.Future[object]") -> None:
        """Only renew the lease meanwhile."""
        while not (await asyncio.wait([until], timeout=self._terms.lease_ms / 4000))[0]:
            await self._exchange([], hold=True)

    async def work(self) -> bool:
        """Until the lease is over. Returns whether the run parked, and may be kept for its next job."""
        relay, driver = self.relay, self.relay.driver
        assert isinstance(driver, ReplayDriver)
        try:
            if self.job.logged:
                relay.hear(news := await self._exchange([], hold=True))
                driver.resume()
                for begun in news.open:
                    driver.on_ready(begun.key)
            while not self._is_leaving or self._live.flights or relay.commands:
                self._stirred.clear()
                if not (relay.is_over or self._is_leaving or self._is_split):
                    driver.advance(relay)
                    self._attempts.cut_off(self._live)
                commands = self._next_commands()
                news = await self._exchange(commands, hold=self._is_leaving or self._is_split)
                if news.status != "working":
                    return news.status == "parked" and not (relay.is_over or relay.commands)
                relay.hear(news)
                self._attempts.cut_off(self._live)
                if not self._is_leaving and not relay.is_over:
                    self._attempts.launch(self._live, relay.due(news.attempts), 0)
                if not (news.results or relay.commands or (driver.has_ready and not relay.running)):
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(news.next_in_ms / 1000):
                            await self._stirred.wait()
        finally:
            self._attempts.close()
        await self.release()
        return False

    async def release(self) -> None:
        """If this fails, the lease runs out instead."""
        with contextlib.suppress(StepwellError, TimeoutError):
            await asyncio.wait_for(self._transport.call(Jobs.release, self.job.lease), _RELEASE_S)

    def _next_commands(self) -> list[p.Command]:
        waiting, commands, size_bytes = self.relay.commands, list[p.Command](), 0
        while waiting and (
            (size_bytes := size_bytes + len(encode(waiting[0]))) <= self.job.max_value_bytes or not commands
        ):
            commands.append(waiting.popleft())
        self._is_split = bool(waiting)
        self.size_bytes += size_bytes
        return commands

    async def _exchange(self, commands: list[p.Command], *, hold: bool) -> p.News:
        """It is tried until the server answers, for the lease may outlast an outage."""
        patience, seen = Patience(outage_s=math.inf), len(self.relay.state.settled)
        while True:
            async with patience:
                asked_s = time.monotonic()
                news: p.News = await self._transport.call(
                    Jobs.exchange, self.job.lease, self._terms, seen, commands, hold=hold
                )
                self._safe_until_s = asked_s + self._terms.lease_ms / 1000
                return news
