"""Checking a value against a user's JSON Schema, in bounded time and memory, outside any transaction.

A check that is sure to be quick is made at once. Any other runs in a short-lived process with limits, since
the validator cannot be interrupted. That process runs this module.
"""

import contextlib
import functools
import gc
import itertools
import os
import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import msgspec

from stepwell.errors import InvalidError, Issue, QueueFullError, StepwellError, TooLargeError
from stepwell.graph.schema_costs import work_per_byte
from stepwell.graph.schemas import findings_of, validator
from stepwell.graph.verdicts import UncheckedError, Verdicts
from stepwell.kernel.values import Json, decode, encode

if TYPE_CHECKING:
    from concurrent.futures import Executor

_T = TypeVar("_T")

_QUICK_TO_ACCEPT = 20_000_000
_QUICK_TO_EXPLAIN = 100_000
"""Both are in the units of `work_per_byte`. An error costs far more than a test."""
_MAX_CPU_S = 5
_MAX_WALL_S = 25
_BASE_MEMORY_BYTES = 128 * 2**20
_MEMORY_PER_BYTE = 40
_PROCESSES = 2


async def require_fit(value: Json, schema: bytes, what: str) -> None:
    """Raise an `InvalidError` unless the value fits. It has been admitted, and the schema checked."""
    import asyncio

    data = encode(value)
    work = _work_per_byte(schema, _depth(value)) * len(data)
    if work <= _QUICK_TO_ACCEPT and validator(schema).is_valid(value):
        return
    if work <= _QUICK_TO_EXPLAIN:
        *_, issues = findings_of(value, schema, what)
    else:
        loop = asyncio.get_running_loop()
        issues = await loop.run_in_executor(_threads(os.getpid()), _check_apart, data, schema, what)
    if issues:
        raise InvalidError(f"the {what} does not fit its schema", issues)


async def settle(verdicts: Verdicts) -> None:
    """Give a verdict on each open question."""
    for key, question in verdicts.open.copy().items():
        try:
            await require_fit(*question)
            verdicts.refusals[key] = None
        except StepwellError as refusal:
            verdicts.refusals[key] = refusal
        del verdicts.open[key]


async def with_verdicts(attempt: Callable[[Verdicts], Awaitable[_T]]) -> _T:
    """Try a transaction again until it has each verdict that it asks for."""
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
    """Each waits for one process. A forked process has none of its parent's threads, so it gets its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_PROCESSES, "stepwell-schema")


def _check_apart(data: bytes, schema: bytes, what: str) -> list[Issue]:
    import subprocess

    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-m", __name__, what, str(_MAX_CPU_S)],
            input=b"\n".join([schema, data]),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            capture_output=True,
            timeout=_MAX_WALL_S,
            start_new_session=True,  # Ctrl-C must not pass for a check that ran out of time.
        )
        said, complaint = ended.stdout, ended.stderr
    except subprocess.TimeoutExpired as error:
        said, complaint = error.stdout or b"", b"it did not start in time"
    except OSError as error:
        said, complaint = b"", str(error).encode()
    lines = said.split(b"\n")[:-1]
    if not lines:
        reason = complaint.decode(errors="replace").strip()[-300:]
        raise QueueFullError(f"the {what} could not be checked, since a process did not start: {reason}")
    if len(lines) == 1:
        raise TooLargeError(
            f"checking the {what} against its schema takes more than {_MAX_CPU_S} s or too much memory; "
            "simplify the schema, or send less at a time"
        )
    return msgspec.json.decode(lines[-1], type=list[Issue])


def _main() -> None:
    """Print an empty line, and then each finding as a line, until they or the limits run out."""
    schema, data = sys.stdin.buffer.read().split(b"\n")
    validator(b"{}")  # The library is loaded first, so that a broken installation is not blamed on the value.
    _limit(int(sys.argv[2]), _BASE_MEMORY_BYTES + _MEMORY_PER_BYTE * (len(schema) + len(data)))
    print(flush=True)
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
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    _main()
