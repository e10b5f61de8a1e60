"""Reads the wait that a reply's `Retry-After` header asks for."""

import re
import time
from collections.abc import Mapping
from datetime import UTC

MAX_WAIT_S = 86_400
"""The longest wait. A daily quota may ask for this long, and anything longer is taken as a mistake."""
_EPOCH_S = 10**9
"""No server asks for a wait of 31 years, so a number from here up is a time since 1970."""


def retry_after_ms(headers: Mapping[str, str]) -> int:
    """Return the wait asked for, or 0. A date is compared with the reply's `Date`, as clocks differ."""
    if not (text := headers.get("Retry-After", "").strip()):
        return 0
    now_s = _instant_s(headers.get("Date", "")) or time.time()
    is_number = re.fullmatch(r"[0-9]+(\.[0-9]+)?", text)
    return as_wait_ms(meant_wait_s(float(text), now_s) if is_number else _instant_s(text) - now_s)


def meant_wait_s(number: float, now_s: float) -> float:
    """The wait that a number stands for. Some servers send an epoch time, in seconds or milliseconds."""
    if number >= _EPOCH_S:
        number = (number / 1000 if number >= _EPOCH_S * 1000 else number) - now_s
    return min(number, _EPOCH_S) if number > 0 else 0


def as_wait_ms(wait_s: float) -> int:
    """Convert a wait to milliseconds, plus one because the clock that it is added to is rounded down."""
    return round(min(wait_s * 1000 + 1, MAX_WAIT_S * 1000)) if wait_s > 0 else 0


def _instant_s(text: str) -> float:
    from email.utils import parsedate_to_datetime

    try:
        when = parsedate_to_datetime(text)
        return (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return 0
