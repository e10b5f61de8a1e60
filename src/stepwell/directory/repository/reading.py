"""From files to a `Repository`."""

from stepwell.directory.repository.model import Files, Repository


def read(files: Files) -> Repository:
    """Never raises: a broken file is listed in `unreadable`."""
    raise NotImplementedError
