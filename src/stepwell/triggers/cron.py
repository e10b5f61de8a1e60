"""The instants of a cron line, and which of those that have passed should fire."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from stepwell.graph.triggers import check_cron
from stepwell.store.schedules import Line

LATE_MS = 60_000
"""An instant that is older than this when it is found was missed."""
_INSTANTS_PER_PASS = 1000  # So that a long downtime holds no transaction for long.
_CADENCES = {
    "hourly": "{now.minute} * * * *",
    "daily": "{now.minute} {now.hour} * * *",
    "weekly": "{now.minute} {now.hour} * * {weekday}",
    "monthly": "{now.minute} {now.hour} {day} * *",
}


class Due(NamedTuple):
    instant_ms: int
    fires: bool
    is_catch_up: bool


def cadence_line(schedule: str, timezone: str, now_ms: int) -> str:
    """A cadence counts from now, so works do not all fire together. Anything else is returned as it is."""
    if not isinstance(schedule, str) or schedule not in _CADENCES:
        return schedule
    import zoneinfo

    now = datetime.fromtimestamp(
        now_ms // 1000, zoneinfo.ZoneInfo(check_cron("* * * * *", timezone).timezone)
    )
    return _CADENCES[schedule].format(now=now, weekday=now.isoweekday(), day=min(now.day, 28))


def instants_after(line: Line, after_ms: int) -> Iterator[int]:
    """Strictly increasing, whatever the zone's clocks do."""
    import zoneinfo

    import cronsim

    start = datetime.fromtimestamp(after_ms // 1000, zoneinfo.ZoneInfo(line.timezone))
    for time in cronsim.CronSim(line.schedule, start):
        if (time_ms := round(time.timestamp()) * 1000) > after_ms:
            yield (after_ms := time_ms)


def take_due(line: Line, now_ms: int) -> list[Due]:
    """The instants up to now. Moves the line past them."""
    if line.next_ms is None or line.next_ms > now_ms:
        return []
    later, passed = instants_after(line, line.next_ms), list[int]()
    while line.next_ms is not None and line.next_ms <= now_ms:
        if len(passed) >= _INSTANTS_PER_PASS and now_ms - line.next_ms > LATE_MS:
            break
        passed.append(line.next_ms)
        line.next_ms = next(later, None)
    latest = passed[-1] if line.next_ms is None or line.next_ms > now_ms else None
    is_catch_up = len(passed) > 1 or now_ms - passed[0] > LATE_MS

    def fires(instant_ms: int) -> bool:
        if line.catch_up == "none":
            return instant_ms == latest and now_ms - instant_ms <= LATE_MS
        return line.catch_up == "all" or instant_ms == latest

    return [Due(instant_ms, fires(instant_ms), is_catch_up) for instant_ms in passed]
