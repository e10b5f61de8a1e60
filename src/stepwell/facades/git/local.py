"""The built-in git provider: a repository in a folder under `root`, through the user's own git.

The work is done in threads, which run to their end, so cancelling a step never cuts a commit in half.
"""

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from stepwell.errors import InvalidError, NonRetryableError, StepError
from stepwell.facades.git import Commit
from stepwell.facades.git.commit import Committer
from stepwell.facades.git.paths import check_path
from stepwell.facades.git.repository import GitRepository, create, is_repository, is_unfinished
from stepwell.facades.provider import Supplies

_T = TypeVar("_T")


class LocalGit:
    def __init__(self, supplies: Supplies) -> None:
        root, path = supplies.settings["root"], supplies.settings["path"]
        self._remote: str = supplies.settings["remote"]
        try:
            self._root = Path(root).expanduser().resolve()
            self._folder = (self._root / path).resolve()
            names = self._folder.relative_to(self._root).parts
            if names:
                check_path("/".join(names))
        except (ValueError, OSError, RuntimeError, InvalidError):
            raise NonRetryableError(
                f"the repository's path {path!r} must be under the git provider's root, and not in .git"
            ) from None

    async def init(self) -> bool:
        return await self._in_thread(lambda: create(self._folder))

    async def head(self, at: str | None = None) -> str | None:
        return await self._with_repository(lambda repository: repository.resolve(at), None)

    async def paths(self, folder: str = "", *, at: str | None = None) -> list[str]:
        prefix = "" if folder in ("", ".") else folder.rstrip("/") + "/"

        def under(repository: GitRepository) -> list[str]:
            tree = repository.tree(repository.resolve(at))
            return sorted(path for path, entry in tree.items() if entry.is_file and path.startswith(prefix))

        return await self._with_repository(under, [])

    async def read(self, path: str, *, at: str | None = None) -> bytes | None:
        return (await self.read_many([path], at=at)).get(path)

    async def read_many(self, paths: Iterable[str], *, at: str | None = None) -> dict[str, bytes]:
        wanted = list(paths)

        def read(repository: GitRepository) -> dict[str, bytes]:
            tree = repository.tree(repository.resolve(at))
            ids = {path: tree[path].id for path in wanted if path in tree and tree[path].is_file}
            blobs = repository.blobs(ids.values())
            return {path: blobs[id] for path, id in ids.items()}

        return await self._with_repository(read, {})

    async def dirty_paths(self) -> list[str]:
        return sorted(path for path in await self._in_thread(self._dirty_paths) if not is_unfinished(path))

    async def commit(
        self,
        files: Mapping[str, bytes | None],
        message: str,
        *,
        branch: str | None = None,
        since: str | None = None,
    ) -> Commit | None:
        files = dict(files)
        for path in files:
            check_path(path)
        if not (text := message.replace("\0", "").strip().encode(errors="replace")):
            raise InvalidError("a commit needs a message")

        def commit() -> Commit | None:
            create(self._folder)
            return Committer(self._open()).commit(files, text + b"\n", branch, since)

        return await self._in_thread(commit)

    async def push(self, branch: str) -> None:
        if not is_repository(self._folder):
            raise NonRetryableError(f"{self._folder} is not a repository, so there is nothing to push")
        await self._in_thread(lambda: self._open().push(self._remote, branch))

    def _dirty_paths(self) -> set[str]:
        if not is_repository(self._folder):
            found = (Path(parent, name) for parent, _, names in os.walk(self._folder) for name in names)
            return {path.relative_to(self._folder).as_posix() for path in found}
        repository = self._open()
        # Otherwise our own files would look like a person's edits.
        Committer(repository).finish_interrupted()
        # Submodules are ignored, because git would run with a submodule's own config to look inside it.
        options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"]
        return {row[3:] for row in repository.git.names("status", *options)}

    def _open(self) -> GitRepository:
        return GitRepository(self._folder, self._root)

    async def _with_repository(self, use: Callable[[GitRepository], _T], if_none: _T) -> _T:
        return await self._in_thread(lambda: use(self._open()) if is_repository(self._folder) else if_none)

    async def _in_thread(self, work: Callable[[], _T]) -> _T:
        try:
            return await asyncio.to_thread(work)
        except OSError as error:
            raise StepError(
                f"{self._folder} cannot be used: {error}; put that right and run it again"
            ) from None
