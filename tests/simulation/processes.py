"""Simulates processes on one virtual event loop. A callback runs only while the process that owns it is
running.

A pause or a crash therefore stops tasks and timers wherever they are, and no `finally` block runs.
"""

import asyncio
import contextvars

from stepwell.testing.virtual_loop import VirtualLoop

_CURRENT = contextvars.ContextVar("process")
_MAX_CALLBACKS = 400_000


class SpinningError(Exception):
    """Too many callbacks have run, so something is looping without letting virtual time pass."""


class Process:
    def __init__(self, name):
        self.name = name
        self.ended = asyncio.get_running_loop().create_future()
        self.held = []
        """The callbacks that became due while the process was not running."""
        self._pauses = 0
        self._context = contextvars.Context()
        self._context.run(_CURRENT.set, self)

    @property
    def is_running(self):
        return not self._pauses and not self.ended.done()

    def spawn(self, coroutine):
        return asyncio.create_task(coroutine, context=self._context.copy())

    def call_later(self, delay_s, callback):
        asyncio.get_running_loop().call_later(delay_s, callback, context=self._context)

    def pause(self, duration_s):
        self._pauses += 1
        outside(duration_s, self._resume)

    def end(self):
        if not self.ended.done():
            self.ended.set_result(None)

    def release(self):
        held, self.held = self.held, []
        for gate, context in held:
            outside(0, context.run, gate)

    def _resume(self):
        self._pauses -= 1
        if self.is_running:
            self.release()


def outside(delay_s, callback, *args):
    """Schedule a callback that belongs to no process, so it runs even if the caller's process has stopped."""
    loop, context = asyncio.get_running_loop(), contextvars.Context()
    if delay_s:
        return loop.call_later(delay_s, callback, *args, context=context)
    return loop.call_soon(callback, *args, context=context)


def spawn_outside(coroutine):
    return asyncio.create_task(coroutine, context=contextvars.Context())


class ProcessLoop(VirtualLoop):
    def __init__(self):
        super().__init__()
        self.tasks = []
        """Every task created.

        Keeping them stops garbage collection, whose timing varies, from affecting a seed.
        """
        self._processes = {}
        self._callbacks = 0
        self._is_over = False

    def create_task(self, coro, **options):
        self.tasks.append(super().create_task(coro, **options))
        return self.tasks[-1]

    def call_soon(self, callback, *args, context=None):
        return self._gated(super().call_soon, (), callback, args, context)

    def call_at(self, when, callback, *args, context=None):
        return self._gated(super().call_at, (when,), callback, args, context)

    def run_until_complete(self, future):
        try:
            return super().run_until_complete(future)
        except RuntimeError:
            if self._callbacks > _MAX_CALLBACKS:
                raise SpinningError(f"{_MAX_CALLBACKS:,} callbacks ran in {self.time():.3f} s") from None
            raise

    def dismantle(self):
        """Cancel every task, including those of dead processes, and close the loop."""

        async def unwind():
            for process in self._processes:
                process.release()
            while tasks := [task for task in self.tasks if not task.done() and task is not unwinding]:
                for task in tasks:
                    task.cancel()
                await asyncio.sleep(0)

        self._is_over = True
        unwinding = self.create_task(unwind())
        self.run_until_complete(unwinding)
        self.close()
        # A workflow's finalizer references this loop, so these tasks would keep the workflow alive.
        self.tasks.clear()
        self._processes.clear()

    def _gated(self, schedule, when, callback, args, context):
        process = _CURRENT.get(None) if context is None else context.get(_CURRENT)
        if process is None:
            return schedule(*when, callback, *args, context=context)
        context = contextvars.copy_context() if context is None else context

        def gate():
            if handle.cancelled():
                return
            if self._is_over or process.is_running:
                self._count_callback()
                callback(*args)
            else:
                self._processes[process] = None
                process.held.append((gate, context))

        handle = schedule(*when, gate, context=context)
        return handle

    def _count_callback(self):
        self._callbacks += 1
        if self._callbacks > _MAX_CALLBACKS and not self._is_over:
            self.stop()
