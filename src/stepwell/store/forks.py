"""Keeps a forked child from harming its parent through the files, sockets and loops that it inherits."""

import contextlib
import ctypes
import os
import weakref
from typing import Protocol


class _HasDescriptor(Protocol):
    def fileno(self) -> int: ...


_withheld: weakref.WeakSet[_HasDescriptor] = weakref.WeakSet()


def withhold_from_children(file: _HasDescriptor) -> None:
    """Make forked children give up this file or socket, so that it closes when this process ends."""
    _withheld.add(file)


def never_finalize(inherited: object) -> None:
    """Keep an object from being collected, even as the interpreter exits.

    The finalizer of a connection or an event loop would act on kernel objects that the parent still uses.
    """
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


def _give_up_descriptors() -> None:
    """Each is pointed at the null device, since its owner may still close its number."""
    for file in _withheld:
        with contextlib.suppress(OSError, ValueError), open(os.devnull, "rb") as null:  # noqa: PTH123
            os.dup2(null.fileno(), file.fileno(), inheritable=False)
    _withheld.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_give_up_descriptors)
