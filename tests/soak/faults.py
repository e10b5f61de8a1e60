"""Runs three workers and injects faults. A fault is injected only into a worker that is running steps."""

import asyncio
import signal
from collections import Counter
from pathlib import Path

from tests.building import until

_NODES = 3
_PLUGINS = str(Path(__file__).with_name("plugins"))


class Fleet:
    def __init__(self, processes, execution_log, rng, server, lease_s):
        """`server` is None on SQLite."""
        self.counts = Counter()
        self._processes = processes
        self._execution_log = execution_log
        self._rng = rng
        self._server = server
        self._lease_s = lease_s
        self._workers = []

    async def fill(self):
        while len(self._workers) < _NODES:
            self._workers.append(await self._processes.worker("--max-runs", "16", plugins=_PLUGINS))

    async def inject(self, fault):
        """Inject the fault into a busy worker. Return False, having done nothing, if no worker was busy."""
        for worker in self._rng.sample(self._workers, _NODES):
            assert worker.poll() is None, f"a worker exited: {self._processes.output(worker, 'err')}"
            if not self._execution_log.in_flight(worker.pid):
                continue
            await self._processes.pause(
                worker
            )  # Pausing the worker fixes the set of steps that it is running.
            if in_flight := self._execution_log.in_flight(worker.pid):
                await getattr(self, f"_{fault}")(worker, in_flight)
                self.counts.update({f"{fault}s": 1, f"steps in flight at {fault}s": len(in_flight)})
                return True
            worker.send_signal(signal.SIGCONT)
        return False

    async def stop(self):
        for worker in self._workers:
            worker.terminate()
        for worker in self._workers:
            assert await self._processes.ended(worker) == 0, self._processes.output(worker, "err")
        said = "".join(self._processes.output(worker, "err") for worker in self._processes.started)
        assert "Traceback" not in said, said
        assert "a commit failed" not in said and "one change failed" not in said, said
        self.counts["leases lost by living workers"] = said.count("lost its lease")

    async def _kill(self, worker, _in_flight):
        await self._processes.kill(worker)
        self._workers.remove(worker)
        await self.fill()

    async def _pause(self, worker, in_flight):
        await asyncio.sleep(self._lease_s * 1.1)
        if self._server:  # On SQLite a paused process keeps its runs.
            await until(lambda: any(map(self._execution_log.ran_elsewhere, in_flight)))
        worker.send_signal(signal.SIGCONT)

    async def _restart(self, worker, _in_flight):
        await asyncio.to_thread(self._server.stop)
        worker.send_signal(signal.SIGCONT)
        await asyncio.sleep(self._rng.random() * self._lease_s * 1.5)  # Some outages outlast the lease.
        await asyncio.to_thread(self._server.start)
