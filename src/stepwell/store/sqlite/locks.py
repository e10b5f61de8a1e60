"""Open-file-description locks, which Linux and macOS have.

A POSIX lock belongs to a process, and ends when the process closes any descriptor of the file. An
open-file-description lock belongs to one `open`, so no other code can drop it. The two kinds conflict with
each other, even within a process.
"""

import contextlib
import ctypes
import errno
import functools
import hashlib
import io
import os
import sys
from pathlib import Path
from typing import Any

from stepwell.store.forks import withhold_from_children

SPAN = 2**56
"""The length of a range in which each byte stands for a name."""

_RANGE = [("start", ctypes.c_int64), ("length", ctypes.c_int64), ("pid", ctypes.c_int32)]
_KIND = [("kind", ctypes.c_short), ("whence", ctypes.c_short)]

# The values of <fcntl.h>. Python's module has some of them only if it was built against recent headers.
if sys.platform == "darwin":
    _FIELDS, SHARED, _UNLOCKED, EXCLUSIVE = _RANGE + _KIND, 1, 2, 3
    _POSIX_GET, _POSIX_SET, _GET, _SET = 7, 8, 92, 90
else:
    _FIELDS, SHARED, EXCLUSIVE, _UNLOCKED = _KIND + _RANGE, 0, 1, 2
    _POSIX_GET, _POSIX_SET = (5, 6) if sys.maxsize > 2**32 else (12, 13)
    _GET, _SET = 36, 37


class _Flock(ctypes.Structure):
    _fields_ = _FIELDS


@functools.lru_cache(maxsize=256)
def _request(kind: int, start: int, length: int) -> bytes:
    return bytes(_Flock(kind=kind, start=start, length=length))


@functools.cache
def _fcntl() -> Any:
    """Load libc's `fcntl`. Unlike Python's module, it keeps the GIL, which a thread is slow to reacquire."""
    library = ctypes.PyDLL(None, use_errno=True)
    function = getattr(library, "fcntl64", library.fcntl)
    function.argtypes = (ctypes.c_int, ctypes.c_int)  # The third argument is variadic.
    return function


@functools.cache
def are_available() -> bool:
    if sys.platform not in ("linux", "darwin"):
        return False
    try:
        with contextlib.closing(LockedFile(Path(__file__), writable=False)) as file:
            file.has_posix_lock(0)
    except OSError as error:
        return error.errno != errno.EINVAL
    return True


def byte_for(name: str, start: int) -> int:
    """The byte that stands for a name in the range from `start`. It is never the range's first or last."""
    return start + 1 + int.from_bytes(hashlib.sha256(name.encode()).digest()) % (SPAN - 2)


class LockedFile:
    """An open file, and the locks on ranges of its bytes. No method waits. A range may lie past the end."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.is_writable = writable and os.access(path, os.W_OK, effective_ids=True)
        self._file = io.FileIO(path, "r+" if self.is_writable else "r")
        self._fcntl = _fcntl()
        self.stat = os.fstat(self._file.fileno())
        withhold_from_children(self._file)

    def lock(self, kind: int, start: int, length: int = 1) -> bool:
        """Try to lock the range, and return whether the lock was granted."""
        return self._control(_SET, _request(kind, start, length))

    def unlock(self, start: int, length: int = 1) -> None:
        self._control(_SET, _request(_UNLOCKED, start, length))

    def is_locked(self, start: int, length: int = 1) -> bool:
        """Whether any open-file-description lock is in the range, this file's own included."""
        return self._finds_lock(_POSIX_GET, start, length)

    def take_posix_lock(self, byte: int) -> bool:
        """Take a shared POSIX lock. It replaces an exclusive one that this process has on that byte."""
        return self._control(_POSIX_SET, _request(SHARED, byte, 1))

    def has_posix_lock(self, byte: int) -> bool:
        """Whether any process, this one included, has a POSIX lock on that byte."""
        return self._finds_lock(_GET, byte, 1)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.unlock(0, 0)  # A child process that is just starting may share the file for a moment.
        self._file.close()

    def _finds_lock(self, command: int, start: int, length: int) -> bool:
        found = _Flock.from_buffer_copy(_request(EXCLUSIVE, start, length))
        return not self._control(command, ctypes.byref(found)) or found.kind != _UNLOCKED

    def _control(self, command: int, request: object) -> bool:
        if self._fcntl(self._file.fileno(), command, request) != -1:
            return True
        if (code := ctypes.get_errno()) in (errno.EAGAIN, errno.EACCES):
            return False
        raise OSError(code, os.strerror(code))
