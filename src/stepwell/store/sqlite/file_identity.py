"""Tells whether a path still leads to a file that was opened earlier. Every commit asks this.

On Linux, `stat` reads a file's timestamps, which makes the next write record a finer one and so slows a
commit by about a fifth. `statx` can ask for the inode alone.
"""

import ctypes
import functools
import os
import struct
import sys
from typing import Any

_AT_FDCWD = -100
_STATX_INO = 0x100
_STATX = struct.Struct("=32xQ96xII112x")
"""The inode, and the device's major and minor numbers, in `struct statx`."""
_Buffer = ctypes.c_char * _STATX.size


def is_at(path: bytes, opened: os.stat_result) -> bool:
    """It never raises, since a commit that was made must not be reported as one that failed."""
    if (statx := _statx()) and statx(_AT_FDCWD, path, 0, _STATX_INO, buffer := _Buffer()) == 0:
        inode, major, minor = _STATX.unpack(buffer)
        return inode == opened.st_ino and os.makedev(major, minor) == opened.st_dev
    try:
        return os.path.samestat(os.stat(path), opened)  # noqa: PTH116 (it is quicker)
    except OSError:
        return False


@functools.cache
def _statx() -> Any:
    return getattr(ctypes.PyDLL(None), "statx", None) if sys.platform == "linux" else None
