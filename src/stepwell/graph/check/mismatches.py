"""The type checker: explains why a shape has no such path, or why one shape does not fit another."""

from collections.abc import Iterator
from typing import TypeAlias

from stepwell.core.wording import list_some
from stepwell.graph.definition.findings import Findings
from stepwell.graph.expressions.paths import Path, spell
from stepwell.graph.expressions.shapes import ANY, Form, Shape

Mismatch: TypeAlias = tuple[Path, str]

_MAX_COMPARISONS = 1000
_MAX_DEPTH = 16
_TYPO_SIMILARITY = 0.75
_MIN_TYPO_LENGTH = 3


class TypeChecker:
    def __init__(self, findings: Findings, trusting: bool) -> None:
        """If `trusting`, the checker also reports what is possible but probably a mistake, such as a typo."""
        self._findings = findings
        self._trusting = trusting
        self._comparisons_left = 0

    def path_error(self, shape: Shape, path: Path, start: int) -> str | None:
        """Return why `path[start:]` cannot be followed from `shape`, or None if it can."""
        for at in range(start, len(path)):
            if shape is ANY:
                break
            key, holders, part = path[at], shape.holders(path[at]), shape.part(path[at])
            if part is None:
                return f"{spell(path[:at])} {_lacks(shape, key, self._findings)}"
            if not any(key in form.parts for form in holders) and (meant := self._intended_key(key, holders)):
                return f"{spell(path[:at])} lists no '{key!s:.64}'; did you mean '{meant}'?"
            shape = part
        return None

    def mismatches(self, given: Shape, wanted: Shape) -> list[Mismatch]:
        """List where `given` does not fit `wanted`.

        The list is empty if some value could have both shapes.
        """
        self._comparisons_left = _MAX_COMPARISONS
        return self._compare(given, wanted, ())

    def _intended_key(self, key: str | int, forms: list[Form]) -> str | None:
        """Return the declared key that `key` is probably a misspelling of."""
        for form in forms if self._trusting and type(key) is str else ():
            meant = self._findings.closest(str(key), form.parts, _TYPO_SIMILARITY)
            if meant and len(meant) >= _MIN_TYPO_LENGTH:
                return meant
        return None

    def _compare(self, given: Shape, wanted: Shape, path: Path) -> list[Mismatch]:
        if ANY in (given, wanted) or len(path) > _MAX_DEPTH:
            return []
        found = []
        for pair in ((a, b) for a in given.forms for b in wanted.forms if a.kind == b.kind):
            if not (mismatches := list(self._compare_parts(*pair, path))):
                return []
            found.append(mismatches)
        return min(found, key=len, default=[(path, f"must be {wanted.kinds}, but is {given.kinds}")])

    def _compare_parts(self, given: Form, wanted: Form, path: Path) -> Iterator[Mismatch]:
        missing = [key for key in wanted.required if key not in given.parts and not given.rest]
        keys = given.required
        if self._trusting and given.kind == "a list" and given.rest:
            keys = (0,)
        for key in keys:
            self._comparisons_left -= 1
            if self._comparisons_left < 0:
                return
            if not (part := wanted.parts.get(key, wanted.rest)):
                meant = self._findings.closest(str(key), wanted.parts)
                missing = [name for name in missing if name != meant]
                fix = f"did you mean '{meant}'?" if meant else f"it takes {list_some(wanted.parts) or 'none'}"
                yield (*path, key), f"is unknown; {fix}"
            elif (
                key in wanted.parts
                or not (meant := self._intended_key(key, [wanted]))
                or meant in given.parts
            ):
                yield from self._compare(given.parts.get(key) or given.rest or ANY, part, (*path, key))
            elif meant not in missing:
                yield (*path, key), f"is not listed; did you mean '{meant}'?"
        for key in missing:
            yield (*path, key), "is required; add it"


def _lacks(shape: Shape, key: str | int, findings: Findings) -> str:
    if not (holders := shape.holders(key)):
        fix = "; pick an item by its index, as in [0]" if shape.holders(0) else ""
        return f"is {shape.kinds}, so it has no {spell([key]) if type(key) is int else repr(key)[:64]}{fix}"
    widest = max((form.parts for form in holders), key=len)
    if type(key) is int:
        return f"is a list of length {len(widest)}"
    meant = next(filter(None, (findings.closest(str(key), form.parts) for form in holders)), None)
    fix = f"did you mean '{meant}'?" if meant else f"its keys are {list_some(widest) or 'none'}"
    return f"has no '{key!s:.64}'; {fix}"
