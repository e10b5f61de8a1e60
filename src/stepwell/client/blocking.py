"""`Blocking`: a `Client` or an `Engine`, for code that has no event loop."""

import asyncio
import functools
import inspect
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager
from typing import Any, Self, TypeVar

from stepwell.errors import StepwellError

_T = TypeVar("_T")


class Blocking:
    """`with Blocking(Client(url)) as client:` has the same namespaces, with plain methods and iterators.

    The real one has a thread of its own, so any thread may call, and an engine keeps running between calls.
    """

    def __init__(self, wrapped: AbstractAsyncContextManager[object]) -> None:
        self._wrapped = wrapped
        self._loop: asyncio.AbstractEventLoop | None = None

    def __enter__(self) -> Self:
        loop = self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=loop.run_forever, name="stepwell-blocking", daemon=True)
        self._thread.start()
        try:
            self._run(self._wrapped.__aenter__)
        except BaseException:
            self._stop(loop)
            raise
        return self

    def __exit__(self, *exception: Any) -> None:
        assert self._loop is not None
        try:
            self._run(self._wrapped.__aexit__, *exception)
        finally:
            self._stop(self._loop)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_Unwrapped(self._wrapped, self), name)

    def _run(self, function: Callable[..., Awaitable[_T]], /, *args: Any, **kwargs: Any) -> _T:
        if (loop := self._loop) is None:
            raise StepwellError("it is not open; use it as `with Blocking(...) as client:`")
        if threading.current_thread() is self._thread:
            raise StepwellError("this call would block its own loop; await the wrapped object's method")

        async def run() -> _T:
            return await function(*args, **kwargs)

        future = asyncio.run_coroutine_threadsafe(run(), loop)
        try:
            return future.result()
        finally:
            future.cancel()  # As after Ctrl-C.

    def _iterate(self, items: AsyncGenerator[_T, None]) -> Iterator[_T]:
        try:
            while (item := self._run(_next, items)) is not None:
                yield item
        finally:
            if self._loop and not items.ag_running:  # type: ignore[attr-defined]
                self._run(items.aclose)

    def _stop(self, loop: asyncio.AbstractEventLoop) -> None:
        self._run(_wind_down)
        self._loop = None
        loop.call_soon_threadsafe(loop.stop)
        self._thread.join()
        loop.close()


class _Unwrapped:
    def __init__(self, target: object, blocking: Blocking) -> None:
        self._target = target
        self._blocking = blocking

    def __getattr__(self, name: str) -> Any:
        member, blocking = getattr(self._target, name), self._blocking
        if inspect.iscoroutinefunction(member):
            return functools.wraps(member)(functools.partial(blocking._run, member))
        if inspect.isasyncgenfunction(member):
            return functools.wraps(member)(lambda *args, **kwargs: blocking._iterate(member(*args, **kwargs)))
        is_namespace = hasattr(member, "list")
        return _Unwrapped(member, blocking) if is_namespace else member


async def _next(items: AsyncGenerator[_T, None]) -> _T | None:
    return await anext(items, None)


async def _wind_down() -> None:
    """Calls that other threads still wait on are cancelled, so that none waits for ever."""
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
    await asyncio.get_running_loop().shutdown_asyncgens()
