"""Updates the work tree and the index to a commit, without overwriting a person's changes."""

import contextlib
import os
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from stepwell.facades.git.repository import GitRepository, Tree, TreeEntry

_CONFLICTED = TreeEntry("", "")


class WorkTree:
    """The work tree's state for the files that differ between the trees `old` and `new`."""

    def __init__(self, repository: GitRepository, old: Tree, new: Mapping[str, TreeEntry | None]) -> None:
        self._repository = repository
        self._old, self._new = old, new
        self._old_contents = repository.blobs(old[path].id for path in new if path in old)
        self._staged: dict[str, TreeEntry] = {}
        for row in repository.git.names("ls-files", "--stage", "-z"):
            about, _, path = row.partition("\t")
            mode, id, stage = about.split()
            self._staged[path] = TreeEntry(mode, id) if stage == "0" else _CONFLICTED

    def edited(self, contents: Mapping[str, bytes | None]) -> list[str]:
        """The paths where the file or its index entry is neither the old one nor the new."""
        return [
            path
            for path, entry in self._new.items()
            if self._staged.get(path) not in (self._old.get(path), entry)
            or not (self._is_old(path) or self._holds(path, contents[path]))
        ]

    def catch_up(self, scratch: Path) -> None:
        """Update the files and the index. Each is replaced atomically, so this is safe to repeat."""
        repository, index = self._repository, scratch / "index"
        written = {path: entry for path, entry in self._new.items() if entry}
        self._check_out(written, scratch)
        for path in self._new.keys() - written.keys():
            if self._is_old(path):
                self._remove(path)
        for path in written:
            if self._is_old(path):
                (target := repository.folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(scratch / "files" / path, target)
        with contextlib.suppress(FileNotFoundError):
            # Keep the index's mtime, which git uses to detect changes.
            shutil.copy2(repository.git_dir / "index", index)
        behind = {
            path: new for path, new in self._new.items() if self._staged.get(path) == self._old.get(path)
        }
        if behind:
            repository.update_index(str(index), behind)
            refresh = ["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]
            repository.git.run(*refresh, may_fail=True, GIT_INDEX_FILE=str(index))
            index.replace(repository.git_dir / "index")

    def _check_out(self, entries: Tree, scratch: Path) -> None:
        """Write the files into `scratch` through git, for the user's line endings and file modes."""
        index = str(scratch / "files-index")
        self._repository.update_index(index, entries)
        prefix = f"--prefix={(scratch / 'files').as_posix()}/"
        self._repository.git.run("checkout-index", "--all", prefix, GIT_INDEX_FILE=index)

    def _remove(self, path: str) -> None:
        (self._repository.folder / path).unlink()
        with contextlib.suppress(OSError):  # Stop at the first folder that is not empty.
            for parent in Path(path).parents[:-1]:
                (self._repository.folder / parent).rmdir()

    def _is_old(self, path: str) -> bool:
        return self._holds(path, self._old_contents[self._old[path].id] if path in self._old else None)

    def _holds(self, path: str, content: bytes | None) -> bool:
        place = self._repository.folder
        for name in path.split("/"):
            if not place.is_dir():
                return content is None and not place.exists()
            if (place := place / name).is_symlink():
                return False
        if content is None or not place.is_file():
            return content is None and not os.path.lexists(place)
        return place.read_bytes().replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")


def differing(old: Tree, new: Tree, paths: Collection[str]) -> dict[str, TreeEntry | None]:
    return {path: new.get(path) for path in paths if old.get(path) != new.get(path)}
