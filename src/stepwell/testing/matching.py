"""Compares a value with what a test expects."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import UNSET

from stepwell.core.values import Json, encode, equal, storable
from stepwell.graph.expressions.paths import Path, spell

ANY = "<any>"
"""A wildcard. Alone it matches any value, and inside a string it matches any text."""
INSTANT = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?"


class Difference(NamedTuple):
    path: Path
    expected: Json
    actual: Json

    def __str__(self) -> str:
        return f"{spell(self.path)}: expected {show(self.expected)}, got {show(self.actual)}"


def differences(expected: Json, actual: Json, path: Path, *, partial: bool = False) -> Iterator[Difference]:
    """With `partial`, objects may have more keys than were expected."""
    if type(expected) is dict and type(actual) is dict:
        for key in expected if partial else expected | actual:
            yield from differences(
                expected.get(key, UNSET), actual.get(key, UNSET), (*path, key), partial=partial
            )
    elif type(expected) is list and type(actual) is list and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(pair[0], pair[1], (*path, index), partial=partial)
    elif not _fits(expected, actual):
        yield Difference(path, expected, actual)


def show(value: Json) -> str:
    return "nothing" if value is UNSET else storable(encode(value).decode(), 300)


def _fits(expected: Json, actual: Json) -> bool:
    if expected == ANY:
        return actual is not UNSET
    if type(expected) is str and type(actual) is str and ANY in expected:
        first, *middle, last = map(re.escape, expected.split(ANY))
        return bool(
            re.fullmatch(f"{first}{''.join(f'(?>.*?{each})' for each in middle)}.*{last}", actual, re.S)
        )
    return equal(expected, actual)
