"""Keeps a process that a step forks, as `multiprocessing` does, from signalling the worker.

A forked child inherits the event loop's signal handlers, and the socket through which they wake the loop.
The SIGTERM that ends a pool's child would reach the worker through that socket, and not end the child.
"""

import functools
import os
import signal
import threading
from typing import Any

from stepwell.sharing import ATTEMPT

_STOP_SIGNALS: dict[signal.Signals, Any] = {
    signal.SIGINT: signal.default_int_handler,
    signal.SIGTERM: signal.SIG_DFL,
}
_forking = threading.local()


@functools.cache
def protect_signals_from_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_block, after_in_parent=_unblock, after_in_child=_reset)


def _block() -> None:
    """A pool also forks from a thread of its own. A fork by the host's main thread is left alone."""
    is_ours = ATTEMPT.get(None) is not None or threading.current_thread() is not threading.main_thread()
    _forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS) if is_ours else None


def _unblock() -> None:
    if _forking.mask is not None:
        signal.pthread_sigmask(signal.SIG_SETMASK, _forking.mask)


def _reset() -> None:
    if _forking.mask is not None:
        signal.set_wakeup_fd(-1)
        for number, default in _STOP_SIGNALS.items():
            if callable(signal.getsignal(number)):
                signal.signal(number, default)
    _unblock()
