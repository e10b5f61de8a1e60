"""Makes a commit in such a way that a kill at any moment loses nothing.

The commit is built with a separate index, a journal entry (note.json) is written, and the branch is moved
atomically. Only then is the work tree updated. The next process that finds the journal entry finishes that
update. Until then Stepwell's lock on the index stays, which stops a person's `git commit -a` from recording a
half-updated work tree.
"""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from stepwell.core.wording import list_some
from stepwell.errors import ConflictError, InvalidError, NonRetryableError
from stepwell.facades.git import Commit
from stepwell.facades.git.paths import check_additions, check_path
from stepwell.facades.git.repository import GitRepository, Tree, TreeEntry, clear_unfinished
from stepwell.facades.git.work_tree import WorkTree, differing

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_LOCK_WAIT_S = 2
_LOCK_TEXT = b"Stepwell was committing. If it was stopped, run it again to finish.\n"


class _JournalEntry(Struct):
    branch: str
    parent: str | None
    commit: str
    paths: list[str]


class Committer:
    def __init__(self, repository: GitRepository) -> None:
        self._repository = repository
        self._home = repository.git_dir / "stepwell"
        self._journal = self._home / "note.json"
        self._scratch = self._home / "scratch"
        self._index_lock = repository.git_dir / "index.lock"

    def finish_interrupted(self) -> None:
        if self._journal.exists() or self._is_index_lock_ours():
            with self._locked():
                pass

    def commit(
        self, files: Mapping[str, bytes | None], message: bytes, branch: str | None, since: str | None
    ) -> Commit | None:
        repository = self._repository
        with self._locked():
            current = repository.checked_out()
            if not (branch := branch or current):
                raise ConflictError(
                    f"no branch is checked out in {repository.folder}; check one out, or name one"
                )
            tip = repository.tip(ref := repository.ref(branch))
            parent = tip or repository.tip("HEAD")
            old = repository.tree(parent)
            if not (changes := self._changes(old, files)):
                return self._repeated(tip, old, files, message, branch, since) if tip else None
            if since and (moved := differing(repository.tree(repository.resolve(since)), old, changes)):
                raise ConflictError(f"{list_some(moved)} changed in a commit made meanwhile; run it again")
            if branch == current:
                self._refuse_to_overwrite(old, changes, files)
            elif f"branch {ref}" in repository.git.text("worktree", "list", "--porcelain").splitlines():
                raise ConflictError(
                    f"the branch {branch!r} is checked out in another work tree; name another"
                )
            contents = {content for path in changes if (content := files[path]) is not None}
            commit = repository.write_commit(parent, changes, contents, message, self._scratch)
            self._write_journal(pending := _JournalEntry(branch, parent, commit, sorted(changes)))
            try:
                repository.git.run(
                    "update-ref", "--no-deref", "-m", "commit: by Stepwell", ref, commit, tip or ""
                )
            finally:
                self._finish(pending)
            return Commit(commit, branch, tuple(pending.paths))

    def _changes(self, old: Tree, files: Mapping[str, bytes | None]) -> dict[str, TreeEntry | None]:
        if odd := [path for path in files if path in old and not old[path].is_file]:
            raise ConflictError(f"{list_some(odd)} is a symlink or a submodule; replace it with a file")
        new = {
            path: TreeEntry(old[path].mode if path in old else "100644", self._repository.blob_id(content))
            for path, content in files.items()
            if content is not None
        }
        check_additions([path for path in new if path not in old], old.keys() - (files.keys() - new.keys()))
        return differing(old, new, files)

    def _repeated(
        self, tip: str, tree: Tree, paths: Collection[str], message: bytes, branch: str, since: str | None
    ) -> Commit | None:
        """The last commit, if it is the one that this call would have made."""
        parent, its_message = self._repository.parent_and_message(tip)
        if its_message != message or since == tip:
            return None
        changed = differing(self._repository.tree(parent), tree, paths)
        return Commit(tip, branch, tuple(sorted(changed))) if changed else None

    def _refuse_to_overwrite(
        self, old: Tree, changes: Mapping[str, TreeEntry | None], files: Mapping[str, bytes | None]
    ) -> None:
        folder = self._repository.folder
        if any((self._repository.git_dir / name).exists() for name in _UNDER_WAY):
            raise ConflictError(f"a merge or rebase is under way in {folder}; finish or abort it")
        if edited := WorkTree(self._repository, old, changes).edited(files):
            raise ConflictError(
                f"{folder} has uncommitted changes at {list_some(edited)}; commit them, or move them away"
            )

    def _write_journal(self, pending: _JournalEntry) -> None:
        with (draft := self._scratch / "note").open("wb") as file:
            file.write(msgspec.json.encode(pending))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._journal)

    def _finish(self, pending: _JournalEntry) -> None:
        """Update the work tree, unless the branch never moved or a person has since moved on from it."""
        repository = self._repository
        if repository.checked_out() == pending.branch and repository.tip("HEAD") == pending.commit:
            old, new = repository.tree(pending.parent), repository.tree(pending.commit)
            WorkTree(repository, old, differing(old, new, pending.paths)).catch_up(self._scratch)
        self._journal.unlink()

    def _recover(self) -> None:
        repository = self._repository
        try:
            pending = msgspec.json.decode(self._journal.read_bytes(), type=_JournalEntry)
            # The journal entry is untrusted, because it is read from the repository.
            for path in pending.paths:
                check_path(path)
            for commit in filter(None, (pending.parent, pending.commit)):
                bytes.fromhex(commit)
            ref = repository.ref(pending.branch)
        except (ValueError, msgspec.MsgspecError, InvalidError):
            raise NonRetryableError(
                f"{self._journal} is damaged; remove it, and look at git status"
            ) from None
        # A running git holds these locks only briefly. A lock that stays was left by Stepwell's git when the
        # machine went down.
        for lock in (repository.common_dir / f"{ref}.lock", repository.git_dir / "HEAD.lock"):
            if not _wait_for_release(lock):
                lock.unlink(missing_ok=True)
        self._finish(pending)
        self._empty_scratch()

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        """Lock out other runs and the user's git, and finish any interrupted commit first."""
        _refuse_symlinks(self._repository.common_dir)
        self._home.mkdir(exist_ok=True)
        with (self._home / "lock").open("ab") as file:
            self._repository.git.held = _lock(file.fileno())
            try:
                self._empty_scratch()
                clear_unfinished(self._repository.folder)
                self._lock_index()
                if self._journal.exists():
                    self._recover()
                yield
            finally:
                self._repository.git.held = ()
                shutil.rmtree(self._scratch, ignore_errors=True)
                if not self._journal.exists() and self._is_index_lock_ours():
                    self._index_lock.unlink()

    def _empty_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir()

    def _lock_index(self) -> None:
        """Take git's index lock. It is linked into place, so it always holds the text that marks it ours."""
        (draft := self._scratch / "lock").write_bytes(_LOCK_TEXT)
        while not self._is_index_lock_ours():
            try:
                _link(draft, self._index_lock)
            except FileExistsError:
                if not _wait_for_release(self._index_lock):
                    raise ConflictError(
                        f"another git command is at work; if not, remove {self._index_lock}"
                    ) from None

    def _is_index_lock_ours(self) -> bool:
        try:
            return self._index_lock.read_bytes() == _LOCK_TEXT
        except FileNotFoundError:
            return False


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # The target exists, which the open below reports too, or hard links are unsupported.
        with target.open("xb") as file:
            file.write(source.read_bytes())


def _wait_for_release(lock: Path) -> bool:
    give_up_s = time.monotonic() + _LOCK_WAIT_S
    while lock.exists():
        if time.monotonic() > give_up_s:
            return False
        time.sleep(0.02)
    return True


def _lock(descriptor: int) -> tuple[int, ...]:
    """Wait for a lock that ends with the process. Return the descriptors that a child needs to share it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        return ()
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return (descriptor,)


def _refuse_symlinks(git_dir: Path) -> None:
    """Refuse symlinks in .git. A clone has none, but an archive may, and git would write through them."""
    for parent, folders, names in os.walk(git_dir):
        folders[:] = [
            name for name in folders if Path(parent) != git_dir or name not in ("hooks", "modules", "lfs")
        ]
        for name in [*folders, *names]:
            if (path := Path(parent, name)).is_symlink():
                raise NonRetryableError(f"{path} is a symlink; clone the repository afresh")
        if Path(parent) == git_dir / "objects":
            folders.clear()
