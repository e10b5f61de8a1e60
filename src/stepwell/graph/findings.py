"""Collecting issues and warnings, each with its step, its path and a fix."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from stepwell.errors import Issue
from stepwell.kernel.values import extend_path

_MAX_COMPARISONS = 100_000


class Findings:
    def __init__(self) -> None:
        self.issues: list[Issue] = []
        self.warnings: list[Issue] = []
        self._comparisons = 0

    def suggest(self, word: str, choices: Collection[str], otherwise: str) -> str:
        """Ask "did you mean", within a budget, since many mistakes among many steps would be quadratic."""
        self._comparisons += len(choices)
        return suggest(word, choices, otherwise) if self._comparisons <= _MAX_COMPARISONS else otherwise


class Place(Struct, frozen=True):
    """A position in a definition, at which findings are reported."""

    findings: Findings
    step: str | None = None
    path: str = ""

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.findings, self.step, extend_path(self.path, key))

    def refuse(self, message: str) -> None:
        self.findings.issues.append(Issue(self.step, self.path, message))

    def warn(self, message: str) -> None:
        self.findings.warnings.append(Issue(self.step, self.path, message))


def suggest(word: str, choices: Iterable[str], otherwise: str) -> str:
    import difflib

    folded = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word[:100].lower(), folded, n=1)
    return f"did you mean '{folded[close[0]]}'?" if close else otherwise
