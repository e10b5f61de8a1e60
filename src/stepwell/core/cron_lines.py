"""Normalises and validates cron expressions."""

import re
from datetime import UTC, datetime

_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = (range(60), range(24), range(1, 32), range(1, 13), range(7))
"""The values of minute, hour, day of month, month and weekday."""
_RANGE = re.compile(r"(\w+)-(\w+)(?:/([1-9][0-9]?))?")


def standard_line(schedule: str) -> str:
    """Rewrite a schedule for cronsim, with no shorthand, no `?` and no range that wraps round."""
    schedule = schedule.strip().lower()
    if len(fields := _SHORTHANDS.get(schedule, schedule).split()) != 5:
        return schedule
    for day_field in (2, 4):
        fields[day_field] = "*" if fields[day_field] == "?" else fields[day_field]
    return " ".join(
        ",".join(_unwrapped(term, values) for term in field.split(","))
        for field, values in zip(fields, _FIELDS, strict=True)
    )


def fault_of_line(schedule: str) -> str | None:
    """Return what is wrong with a cron expression, as the end of a sentence, or None if it is valid."""
    import cronsim

    line = standard_line(schedule)
    if line.startswith("@"):
        return f"is none of the shorthands {', '.join(_SHORTHANDS)}"
    if (count := len(line.split())) != 5:
        return f"needs 5 fields, and has {count}"
    try:
        next(cronsim.CronSim(line, datetime(2000, 1, 1, tzinfo=UTC)))
    except cronsim.CronSimError as error:
        field = str(error).removeprefix("Bad ").replace("-", " ")
        return f"has an impossible {field}"
    except ValueError:
        return "cannot be read"
    except StopIteration:
        return "never fires: none of its months has such a day"
    return None


def _unwrapped(term: str, values: range) -> str:
    """Turn a range that passes the end of its field, such as fri-mon or 22-2, into a list."""
    if not (found := _RANGE.fullmatch(term)):
        return term
    numbers = {str(number): number for number in values}
    if values == _FIELDS[3]:
        numbers |= dict(zip(_MONTHS, values, strict=True))
    elif values == _FIELDS[4]:
        numbers |= {**dict(zip(_WEEKDAYS, values, strict=True)), "7": 7}  # Sunday is both 0 and 7.
    start, end = (numbers.get(bound.lstrip("0") or "0") for bound in found.group(1, 2))
    if start is None or end is None or start <= end:
        return term
    wrapped = [*range(start, values.stop), *range(values.start, end + 1)]
    return ",".join(map(str, wrapped[:: int(found[3] or 1)]))
