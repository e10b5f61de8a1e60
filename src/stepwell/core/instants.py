"""Converts stored times, which are in milliseconds, to the forms that users see."""

from datetime import UTC, datetime


def instant(time_ms: int) -> datetime:
    return datetime.fromtimestamp(time_ms / 1000, UTC)


def instant_or_none(time_ms: int | None) -> datetime | None:
    return None if time_ms is None else instant(time_ms)


def rfc3339(time: datetime, precision: str = "milliseconds") -> str:
    return time.isoformat(timespec=precision).replace("+00:00", "Z")
