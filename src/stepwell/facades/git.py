"""Reading and committing the files of one repository. Paths are relative, with `/`, and stay inside it."""

from collections.abc import Mapping
from typing import Protocol

from msgspec import Struct


class Commit(Struct, frozen=True):
    id: str
    branch: str
    paths: tuple[str, ...]
    """The files that it added, changed or removed."""


class GitFacade(Protocol):
    async def paths(self, folder: str = "") -> list[str]:
        """Every tracked file under `folder`, sorted."""

    async def read(self, path: str) -> bytes | None:
        """None if there is no such file."""

    async def dirty_paths(self) -> list[str]:
        """The files with changes that are not committed."""

    async def commit(
        self, files: Mapping[str, bytes | None], message: str, *, branch: str | None = None
    ) -> Commit | None:
        """Write `files` in one commit, removing those that are None. Returns None if nothing differs."""

    async def push(self, branch: str) -> None: ...
