"""Durations as people write them: `90`, `"30s"`, `"1.5h"`, `"1h30m"`."""

import math
import re
from datetime import timedelta
from decimal import Decimal
from typing import TypeAlias

from stepwell.errors import InvalidError

Duration: TypeAlias = str | float | timedelta

MAX_DURATION_MS = 100 * 365 * 86_400_000

_UNITS_MS = {"d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}
_NUMBER = r"(?:[0-9]{1,20}(?:\.[0-9]{1,20})?|\.[0-9]{1,20})"
_TERM = re.compile(rf"({_NUMBER}) *(ms|[dhms])?")
_DURATION = re.compile(rf"{_NUMBER}|(?:{_NUMBER} *(?:ms|[dhms]) *){{1,5}}")


def parse_duration_ms(duration: Duration) -> int:
    """Return milliseconds, rounded up so that a wait is never short. A negative `timedelta` gives 0."""
    if isinstance(duration, timedelta):
        duration = max(duration.total_seconds(), 0)
    if isinstance(duration, str) and _DURATION.fullmatch(duration.strip()):
        total = sum(Decimal(number) * _UNITS_MS[unit or "s"] for number, unit in _TERM.findall(duration))
    elif isinstance(duration, int | float) and not isinstance(duration, bool) and duration >= 0:
        total = Decimal(str(duration)) * 1000
    else:
        raise InvalidError(
            f"{duration!r:.60} is not a duration; write a number of seconds, "
            'or a number with ms, s, m, h or d, such as "30s" or "1h30m"'
        )
    if total > MAX_DURATION_MS:
        raise InvalidError(f"{duration!r:.60} is more than 100 years; write a shorter duration")
    return math.ceil(total)


def format_duration(duration_ms: float) -> str:
    """Format a duration in its two largest units, for people to read."""
    if duration_ms < 999.5:
        return f"{duration_ms:.0f}ms"
    if duration_ms < 60_000:
        return f"{min(duration_ms / 1000, 59.9):.1f}s"
    pairs = [("d", "h"), ("h", "m"), ("m", "s")]
    large, small = next(pair for pair in pairs if duration_ms >= _UNITS_MS[pair[0]])
    whole, rest = divmod(int(duration_ms), _UNITS_MS[large])
    part = rest // _UNITS_MS[small]
    return f"{whole}{large}{part}{small}" if part else f"{whole}{large}"
