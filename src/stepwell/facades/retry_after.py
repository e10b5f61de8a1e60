"""How long a reply's `Retry-After` asks for."""

import re
import time
from collections.abc import Mapping
from datetime import UTC

from stepwell.kernel.durations import MAX_DURATION_MS


def retry_after_ms(headers: Mapping[str, str]) -> int:
    """0 if it asks for nothing. A date is taken against the reply's own `Date`, since clocks differ."""
    text = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        wait_s = float(text)
    else:
        wait_s = _instant_s(text) - (_instant_s(headers.get("Date", "")) or time.time())
    return as_wait_ms(wait_s)


def as_wait_ms(wait_s: float) -> int:
    """A millisecond over, since the clock that it is added to is rounded down."""
    return round(min(wait_s * 1000 + 1, MAX_DURATION_MS)) if wait_s > 0 else 0


def _instant_s(text: str) -> float:
    from email.utils import parsedate_to_datetime

    try:
        when = parsedate_to_datetime(text)
        return (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return 0
