"""Reading and committing the files of one repository. Paths are relative, with `/`, and stay inside it.

Reads see what is committed, never the work tree, and only regular files. Their `at` is a branch or a commit's
id. By default, and for a branch that does not exist yet, it is what is checked out. A folder that is not a
repository yet reads as an empty one.
"""

from collections.abc import Iterable, Mapping
from typing import Protocol

from msgspec import Struct


class Commit(Struct, frozen=True):
    id: str
    branch: str
    paths: tuple[str, ...]
    """The files that it added, changed or removed."""


class GitFacade(Protocol):
    async def init(self) -> bool:
        """Make the folder a repository of its own, unless it is one. Return whether it was created."""

    async def head(self, at: str | None = None) -> str | None:
        """Return the commit's id, or None if there is no commit yet."""

    async def paths(self, folder: str = "", *, at: str | None = None) -> list[str]:
        """Every file under `folder`, sorted."""

    async def read(self, path: str, *, at: str | None = None) -> bytes | None:
        """Return the file's content, or None if there is no such file."""

    async def read_many(self, paths: Iterable[str], *, at: str | None = None) -> dict[str, bytes]:
        """Return the contents of the files that exist. This costs about as much as one `read`."""

    async def dirty_paths(self) -> list[str]:
        """The files with changes that are not committed, untracked ones included."""

    async def commit(
        self,
        files: Mapping[str, bytes | None],
        message: str,
        *,
        branch: str | None = None,
        since: str | None = None,
    ) -> Commit | None:
        """Write `files` in one commit, removing those that are None. Returns None if nothing differs.

        `since` is the `head` that they were worked out from. It raises `ConflictError`, and changes nothing,
        if someone has changed one of the files since then, or has uncommitted changes to one.
        It is safe to repeat after a crash: that finishes the same commit, and returns it.
        """

    async def push(self, branch: str) -> None: ...
