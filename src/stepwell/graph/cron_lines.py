"""The spellings of a cron line that Stepwell takes, and why a line cannot be used."""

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
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_RANGE = re.compile(r"(\w+)-(\w+)(?:/([1-9][0-9]?))?")


def standard_line(schedule: str) -> str:
    """The same schedule as cronsim reads it: with no shorthand, no `?` and no range that wraps round."""
    schedule = schedule.strip().lower()
    if len(fields := _SHORTHANDS.get(schedule, schedule).split()) != 5:
        return schedule
    minute, hour, day, month, weekday = fields
    day, weekday = ("*" if field == "?" else field for field in (day, weekday))
    month = ",".join(_unwrapped(term, _MONTHS, first=1) for term in month.split(","))
    weekday = ",".join(_unwrapped(term, _WEEKDAYS, first=0) for term in weekday.split(","))
    return f"{minute} {hour} {day} {month} {weekday}"


def fault_of_line(schedule: str) -> str | None:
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


def _unwrapped(term: str, names: tuple[str, ...], *, first: int) -> str:
    """A range that passes the end of the week or the year, such as fri-mon, becomes a list."""
    if not (found := _RANGE.fullmatch(term)):
        return term
    numbers = {str(number): number for number in range(first, first + len(names))}
    numbers |= {name: first + names.index(name) for name in names}
    start, end = (numbers.get(bound.lstrip("0") or "0") for bound in found.group(1, 2))
    if start is None or end is None or start <= end:
        return term
    period = len(set(names))
    return ",".join(
        str((n - first) % period + first) for n in range(start, end + period + 1, int(found[3] or 1))
    )
