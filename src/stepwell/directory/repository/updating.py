"""From what a run found to the files that must change."""

from collections.abc import Iterable
from datetime import datetime

from stepwell.directory.repository.model import Changes, Files, Update


def apply(files: Files, update: Update, *, now: datetime, paths: Iterable[str] = ()) -> Changes:
    """Item files and pages, lists, comparisons, the request and the README. `paths` are the other files."""
    raise NotImplementedError
