"""Carries open SQLite files safely over a fork.

SQLite keeps one record of each file's locks for a whole process, and a forked child inherits it. So a fork
waits until no transaction is under way, and the child closes what it inherited before it opens any file.
"""

import contextlib
import os
import threading
import weakref
from typing import Protocol

from stepwell.store.sqlite.connection import SqliteConnection


class OpenFile(Protocol):
    def paused(self) -> contextlib.AbstractContextManager[None]:
        """Wait for the file's transactions to end, and keep new ones from beginning."""

    def disown(self) -> list[SqliteConnection]:
        """Mark the file as closed without calling SQLite, and return the connections that it had."""


_forking = threading.RLock()
_files: weakref.WeakSet[OpenFile] = weakref.WeakSet()
_pauses = contextlib.ExitStack()
_inherited: list[SqliteConnection] = []


def register(file: OpenFile) -> None:
    with _forking:
        _files.add(file)


def close_inherited() -> None:
    """Close the connections inherited from the parent process.

    This is not done at the fork, since a child that never uses SQLite must not wait on SQLite's mutexes.
    """
    with contextlib.suppress(IndexError):
        while True:
            _inherited.pop().close(clean_up=False)


def _pause() -> None:
    _forking.acquire()
    for file in list(_files):
        _pauses.enter_context(file.paused())


def _resume() -> None:
    _pauses.close()
    _forking.release()


def _disown() -> None:
    for file in _files:
        _inherited.extend(file.disown())
    _resume()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_disown)
