"""Checks a value against a user's JSON Schema, in bounded time and memory, outside any transaction.

A check that is sure to be quick is made at once. Any other runs in a short-lived process with limits, since
the validator cannot be interrupted. That process runs this module. If it cannot run, through no fault of the
value, a check that is sure to end within seconds is made in this process instead.
"""

import contextlib
import functools
import gc
import itertools
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeVar

import msgspec

from stepwell.core.schemas.costs import work_per_byte
from stepwell.core.schemas.validation import findings_of, validator
from stepwell.core.schemas.verdicts import UncheckedError, Verdicts
from stepwell.core.values import Json, decode, encode
from stepwell.errors import InvalidError, Issue, QueueFullError, StepwellError, TooLargeError

if TYPE_CHECKING:
    from concurrent.futures import Executor

logger = logging.getLogger("stepwell")

_T = TypeVar("_T")

_QUICK_TO_ACCEPT = 20_000_000
_QUICK_TO_EXPLAIN = 100_000
_SAFE_WITHOUT_LIMITS = 1_000_000_000
"""These three thresholds are in the units of `work_per_byte`.

Explaining an error costs far more than finding that there is one.
"""
_MAX_CPU_S = 5
_MAX_WALL_S = 25 if sys.platform == "win32" else 300
"""Only Windows needs this as a limit on the check. Elsewhere it allows for a very busy machine."""
_READY = b"the limits are set\n"
_BASE_MEMORY_BYTES = 128 * 2**20
_MEMORY_PER_BYTE = 40
_PROCESSES = 2


async def require_fit(value: Json, schema: bytes, what: str) -> None:
    """Raise `InvalidError` unless the value fits. The value has passed `admit`, and the schema is valid."""
    import asyncio

    data = encode(value)
    work = _work_per_byte(schema, _depth(value)) * len(data)
    if work <= _QUICK_TO_ACCEPT and validator(schema).is_valid(value):
        return
    if work <= _QUICK_TO_EXPLAIN:
        *_, issues = findings_of(value, schema, what)
    else:
        loop = asyncio.get_running_loop()
        issues = await loop.run_in_executor(_threads(os.getpid()), _check_slowly, data, schema, what, work)
    if issues:
        raise InvalidError(f"the {what} does not fit its schema", issues)


async def settle(verdicts: Verdicts) -> None:
    """Run each schema check that `verdicts` is waiting for, and record its result."""
    for key, question in verdicts.open.copy().items():
        try:
            await require_fit(*question)
            verdicts.refusals[key] = None
        except StepwellError as refusal:
            verdicts.refusals[key] = refusal
        del verdicts.open[key]


async def with_verdicts(attempt: Callable[[Verdicts], Awaitable[_T]]) -> _T:
    """Retry a transaction until every schema check that it asks for has been run."""
    verdicts = Verdicts()
    while True:
        try:
            return await attempt(verdicts)
        except UncheckedError:
            await settle(verdicts)


@functools.lru_cache(maxsize=1024)
def _work_per_byte(schema: bytes, depth: int) -> float:
    return work_per_byte(decode(schema), depth)


def _depth(value: Json) -> int:
    level = [value]
    return next(depth for depth in itertools.count() if not (level := gc.get_referents(*level))) + 1


@functools.cache
def _threads(pid: int) -> "Executor":
    """Return the threads that wait for checking processes. A fork inherits no threads, hence `pid`."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_PROCESSES, "stepwell-schema")


class _ProcessError(Exception):
    """The process did not start, or was stopped for a reason other than its limits."""


def _check_slowly(data: bytes, schema: bytes, what: str, work: float) -> list[Issue]:
    try:
        return _check_in_subprocess(data, schema, what)
    except _ProcessError as error:
        if work > _SAFE_WITHOUT_LIMITS:
            raise QueueFullError(
                f"the {what} needs a process of its own to be checked, but {error}"
            ) from None
        logger.warning("a schema is checked without a process of its own, since %s", error)
    # The first finding says only whether the value fits. The second locates an error, which costs more.
    findings = findings_of(decode(data), schema, what)
    *_, issues = itertools.islice(findings, 2 if work <= _QUICK_TO_ACCEPT else 1)
    return issues


def _check_in_subprocess(data: bytes, schema: bytes, what: str) -> list[Issue]:
    import subprocess

    # In a frozen program or under uWSGI, `sys.executable` would start that program again.
    if getattr(sys, "frozen", False) or not PurePath(sys.executable or "").name.lower().startswith("py"):
        raise _ProcessError("sys.executable is not a Python interpreter")
    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-m", __name__, what, str(_MAX_CPU_S)],
            input=b"%b\n%b\n" % (schema, data),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            capture_output=True,
            timeout=_MAX_WALL_S,
            start_new_session=True,  # Ctrl-C is meant for this process alone.
        )
        stdout, problem = ended.stdout, ended.stderr.decode(errors="replace").strip()[-300:]
        was_stopped = sys.platform != "win32" and -ended.returncode in (signal.SIGTERM, signal.SIGKILL)
    except subprocess.TimeoutExpired as error:
        stdout, problem, was_stopped = error.stdout or b"", "it took too long", sys.platform != "win32"
    except OSError as error:
        stdout, problem, was_stopped = b"", str(error), False
    _, is_ready, findings = stdout.partition(_READY)  # A `sitecustomize` may have printed before it.
    if not is_ready:
        raise _ProcessError(f"that process did not start: {problem}")
    lines = [line for line in findings.split(b"\n")[:-1] if line.startswith(b"[")]
    if not lines and was_stopped:
        raise _ProcessError("that process was stopped")
    if not lines:
        raise TooLargeError(
            f"checking the {what} against its schema takes more than {_MAX_CPU_S} s or too much memory; "
            "simplify the schema, or send less at a time"
        )
    return msgspec.json.decode(lines[-1], type=list[Issue])


def _main() -> None:
    """Print `_READY`, and then each finding as a line, until they or the limits run out."""
    # The input may never end, since a fork of the parent inherits the pipe.
    schema, data = sys.stdin.buffer.readline(), sys.stdin.buffer.readline()
    validator(b"{}")  # The library is loaded first, so that a broken installation is not blamed on the value.
    _limit(int(sys.argv[2]), _BASE_MEMORY_BYTES + _MEMORY_PER_BYTE * (len(schema) + len(data)))
    sys.stdout.flush()
    sys.stdout.buffer.write(_READY)
    sys.stdout.buffer.flush()
    for issues in findings_of(decode(data), schema, sys.argv[1]):
        sys.stdout.buffer.write(encode(issues) + b"\n")
        sys.stdout.buffer.flush()


def _limit(cpu_s: int, memory_bytes: int) -> None:
    if sys.platform == "win32":  # There, only the caller's time-out applies.
        return
    import resource

    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: cpu_s, resource.RLIMIT_DATA: memory_bytes}
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError, OSError):  # A lower limit is already in force.
            # The soft limit on CPU sends SIGXCPU, which cannot be mistaken for a kill from outside.
            resource.setrlimit(kind, (limit, limit + (kind == resource.RLIMIT_CPU)))


if __name__ == "__main__":
    _main()
