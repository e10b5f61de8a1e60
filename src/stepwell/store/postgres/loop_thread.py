"""An event loop on a thread of its own, so that users' code cannot stall a transaction or a lease."""

import asyncio
import threading
from collections.abc import Awaitable, Callable

from stepwell.errors import StorageError
from stepwell.store.database import T
from stepwell.store.handoff import hand_over


class LoopThread:
    def __init__(self, name: str) -> None:
        self.loop = asyncio.new_event_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def submit(self, job: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        """Run a job on the thread. The job runs to its end even if its caller stops waiting."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        async def run() -> None:
            try:
                hand_over(future, await job(), None)
            except asyncio.CancelledError:
                hand_over(future, None, StorageError("the database has been closed"))
            except Exception as error:
                hand_over(future, None, error)

        def start() -> None:
            self._tasks.add(task := self.loop.create_task(run()))
            task.add_done_callback(self._tasks.discard)

        self.loop.call_soon_threadsafe(start)
        return future

    async def stop(self, clean_up: Callable[[], None]) -> None:
        async def wind_down() -> None:
            others = self._tasks - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
            clean_up()
            await asyncio.sleep(0)  # Sockets close on the next turn of the loop.

        try:
            await self.submit(wind_down)
        finally:
            self.loop.call_soon_threadsafe(self.loop.stop)

    def _work(self) -> None:
        self.loop.run_forever()
        leftovers = asyncio.all_tasks(self.loop)
        for task in leftovers:
            task.cancel()
        if leftovers:
            self.loop.run_until_complete(asyncio.wait(leftovers))
        self.loop.close()
