"""Collects a definition's issues and warnings, each with its step, its path and a fix."""

from collections.abc import Collection

from msgspec import Struct

from stepwell.core.values import extend_path
from stepwell.core.wording import LIKENESS, closest_word, did_you_mean
from stepwell.errors import Issue

_MAX_LISTED = 1000
_SUGGESTION_BUDGET = 500_000
"""The most work to spend on suggestions: each misspelt word's length times its number of choices."""


class Findings:
    def __init__(self, *, is_stored: bool = False) -> None:
        self.is_stored = is_stored
        """Whether the definition passed these checks when it was stored, so that slow ones are left out."""
        self.issues: list[Issue] = []
        self.warnings: list[Issue] = []
        self.refused_paths: set[str] = set()
        self._spent = 0

    def suggest(self, word: str, choices: Collection[str], otherwise: str) -> str:
        return did_you_mean(self.closest(word, choices), otherwise)

    def closest(self, word: str, choices: Collection[str], likeness: float = LIKENESS) -> str | None:
        """Find the closest choice, within a budget, since many typos in many steps take quadratic time."""
        cost = len(choices) * (len(word[:100]) + 1)
        if self._spent + cost > _SUGGESTION_BUDGET:
            return None
        self._spent += cost
        return closest_word(word, choices, likeness) if choices else None


class Location(Struct, frozen=True):
    """A location in a definition, at which findings are reported."""

    findings: Findings
    step: str | None = None
    path: str = ""

    def __truediv__(self, key: str | int) -> "Location":
        return Location(self.findings, self.step, extend_path(self.path, key))

    @property
    def is_refused(self) -> bool:
        """Whether an issue was reported here. The value is then a placeholder and needs no more findings."""
        return self.path in self.findings.refused_paths

    def refuse(self, message: str) -> None:
        self.findings.refused_paths.add(self.path)
        _note(self.findings.issues, Issue(self.step, self.path, message))

    def warn(self, message: str) -> None:
        _note(self.findings.warnings, Issue(self.step, self.path, message))


def _note(found: list[Issue], finding: Issue) -> None:
    """Add a finding, up to a limit.

    A finding is far longer than its cause, so an unbounded list could exhaust memory.
    """
    if len(found) < _MAX_LISTED:
        found.append(finding)
    elif len(found) == _MAX_LISTED:
        found.append(Issue(None, "", f"only {_MAX_LISTED:,} are listed; mend these to see the rest"))
