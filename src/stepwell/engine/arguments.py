"""Checks on the names, ids and paging arguments that callers pass."""

import re
from collections.abc import Callable
from typing import TypeVar

from stepwell.engine.views import Page
from stepwell.errors import InvalidError
from stepwell.graph.fields import NAME_PATTERN, NAME_RULE
from stepwell.graph.steps.signal import SIGNAL_PATTERN, SIGNAL_RULE
from stepwell.kernel.values import storable

_T = TypeVar("_T")
_V = TypeVar("_V")

PAGE_SIZE = 50
_MAX_PAGE_SIZE = 1000
_LAST = 2**62


def _checker(pattern: str, rule: str) -> Callable[[object, str], str]:
    matches = re.compile(pattern).match

    def check(text: object, what: str) -> str:
        if isinstance(text, str) and matches(text) and (text.isascii() or text == storable(text)):
            return text
        raise InvalidError(f"{ascii(text)[:80]} cannot be {what}; use {rule}")

    return check


check_name = _checker(NAME_PATTERN, NAME_RULE)
check_signal = _checker(SIGNAL_PATTERN, SIGNAL_RULE)
check_id = _checker(
    r"[^\x00-\x1f\x7f-\x9f]{1,255}\Z", "1 to 255 characters of text, with no control characters"
)


def check_limit(limit: int) -> int:
    """Returns how many rows to fetch: one more than a page, to learn whether there are more."""
    if type(limit) is not int or not 1 <= limit <= _MAX_PAGE_SIZE:
        raise InvalidError(f"the limit must be a whole number from 1 to {_MAX_PAGE_SIZE}, not {limit!r}")
    return limit + 1


def numeric_cursor(cursor: str | None) -> int:
    if cursor is None:
        return _LAST
    if not re.fullmatch("[0-9]{1,18}", cursor):
        raise InvalidError(f"{cursor[:80]!a} is not a cursor; pass the one that the last page gave")
    return int(cursor)


def paged(rows: list[_T], limit: int, view: Callable[[_T], _V], cursor: Callable[[_T], object]) -> Page[_V]:
    has_more = len(rows) > limit
    return Page(list(map(view, rows[:limit])), str(cursor(rows[limit - 1])) if has_more else None, has_more)
