"""Makes asyncio's sets repeatable. They go by memory address, which differs in a replay."""

import asyncio
import asyncio.tasks
from collections.abc import Iterable
from types import FrameType
from typing import Any, Self


class _Numbered:
    number: int

    def __hash__(self) -> int:
        return self.number

    @classmethod
    def numbered(cls, number: int, *args: object, **options: object) -> Self:
        """A task hashes itself while it is being made, so the number comes first."""
        made: Any = cls.__new__(cls)
        made.number = number
        made.__init__(*args, **options)
        numbered: Self = made
        return numbered


class NumberedTask(_Numbered, asyncio.Task[Any]):
    pass


class NumberedFuture(_Numbered, asyncio.Future[Any]):
    pass


def given_to_as_completed(frame: FrameType | None) -> Iterable[Any] | None:
    """Its argument, if it is what creates a task from `frame`. It starts coroutines in a set's order."""
    while frame and frame.f_code.co_filename == asyncio.tasks.__file__:
        if frame.f_code.co_qualname in ("as_completed", "_AsCompletedIterator.__init__"):
            awaitables: Iterable[Any] = frame.f_locals.get("fs") or frame.f_locals["aws"]
            return awaitables
        frame = frame.f_back
    return None
