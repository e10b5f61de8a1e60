"""Makes the order of asyncio's sets repeatable.

Tasks and futures normally hash by memory address, which differs in a replay. These hash by a serial number.
"""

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
        """Make an instance. Its number is set first, because a task hashes itself in `__init__`."""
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
    """Return the argument of `as_completed`, if that function is creating a task from `frame`.

    `as_completed` starts coroutines in the order of a set, which a replay could not repeat.
    """
    while frame and frame.f_code.co_filename == asyncio.tasks.__file__:
        if frame.f_code.co_qualname in ("as_completed", "_AsCompletedIterator.__init__"):
            awaitables: Iterable[Any] = frame.f_locals.get("fs") or frame.f_locals["aws"]
            return awaitables
        frame = frame.f_back
    return None
