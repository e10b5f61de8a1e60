"""Keeps a forked child from harming its parent through the files, sockets and loops that it inherits."""

import contextlib
import ctypes
import os
import weakref
from typing import Protocol


class _HasDescriptor(Protocol):
    def fileno(self) -> int: ...


_withheld: weakref.WeakSet[_HasDescriptor] = weakref.WeakSet()
_preserved: weakref.WeakSet[object] = weakref.WeakSet()
_pid = os.getpid()


def withhold_from_children(file: _HasDescriptor) -> None:
    """Make forked children give up this file or socket, so that it closes when this process ends."""
    disown_inherited()
    _withheld.add(file)


def preserve_in_children(owner: object) -> None:
    """Keep forked children from finalizing this object, or anything that it refers to, even as they exit.

    The finalizer of a connection or an event loop would act on kernel objects that this process still uses.
    """
    disown_inherited()
    _preserved.add(owner)


def disown_inherited() -> None:
    """Give up the parent's resources, once in each forked child.

    Callers also call this directly, because servers that fork in C, such as uWSGI, run no Python fork hooks.
    """
    global _pid
    if _pid == os.getpid():
        return
    _pid = os.getpid()
    for owner in _preserved:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner))
    # Each descriptor is pointed at the null device, because its owner may still close that number.
    for file in _withheld:
        with contextlib.suppress(OSError, ValueError), open(os.devnull, "rb") as null:  # noqa: PTH123
            os.dup2(null.fileno(), file.fileno(), inheritable=False)
    _preserved.clear()
    _withheld.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=disown_inherited)
