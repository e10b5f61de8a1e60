"""A repository's branches and objects. Nothing here touches the work tree or its index."""

import hashlib
import io
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from stepwell.errors import InvalidError, NonRetryableError, NotFoundError
from stepwell.facades.git.command import Git

_UNFINISHED = ".git-stepwell-"
_FALSE = ("false", "no", "off", "0")
_ENCRYPTS = re.compile(r"crypt|sops|secret|vault|(?<![a-z])age", re.IGNORECASE)
"""Matches encrypting filters by name, because a clone that is still locked has no config for them."""


class TreeEntry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        """Whether the entry is a regular file, and not a symlink or a submodule."""
        return self.mode.startswith("100")


Tree: TypeAlias = Mapping[str, TreeEntry]


def create(folder: Path) -> bool:
    """Create `.git` atomically, and return whether this call created it."""
    if is_repository(folder):
        return False
    folder.mkdir(parents=True, exist_ok=True)
    try:
        git = Git(Path(tempfile.mkdtemp(prefix=_UNFINISHED, dir=folder)))
        git.run("init", "--template=", f"--initial-branch={git.config.get('init.defaultbranch', 'main')}")
        (git.folder / ".git").rename(folder / ".git")
    except Exception:
        if not is_repository(folder):
            raise
        return False
    finally:
        if is_repository(folder):
            clear_unfinished(folder)
    return True


def clear_unfinished(folder: Path) -> None:
    for leftover in folder.glob(f"{_UNFINISHED}*"):
        shutil.rmtree(leftover, ignore_errors=True)


def is_unfinished(path: str) -> bool:
    return path.startswith(_UNFINISHED)


def is_repository(folder: Path) -> bool:
    """Return whether the folder has its own `.git`. A repository that only contains it does not count."""
    return os.path.lexists(folder / ".git")


def index_info(entries: Mapping[str, TreeEntry | None], id_length: int) -> bytes:
    """Format entries for `update-index -z --index-info`. Removals go first, as they may free a path."""
    removed = TreeEntry("0", "0" * id_length)
    rows = sorted((entry or removed, path) for path, entry in entries.items())
    return b"".join(os.fsencode(f"{entry.mode} {entry.id}\t{path}\0") for entry, path in rows)


class GitRepository:
    def __init__(self, folder: Path, root: Path) -> None:
        self.folder = folder
        self.git = Git(folder)
        self.git.pin_work_tree()
        found = self.git.text("rev-parse", "--git-dir", "--git-common-dir", "--show-object-format")
        own, common, self._hash = found.splitlines()
        self.git_dir, self.common_dir = (folder / own).resolve(), (folder / common).resolve()
        if not self._belongs_here(root):
            raise NonRetryableError(
                f"{folder / '.git'} leads to another folder's repository; clone it afresh"
            )

    def checked_out(self) -> str | None:
        """Return the checked-out branch, or None if HEAD is detached."""
        return (
            self.git.text("symbolic-ref", "--quiet", "HEAD", may_fail=True).removeprefix("refs/heads/")
            or None
        )

    def ref(self, branch: str) -> str:
        ref = f"refs/heads/{branch}"
        is_odd = branch.startswith("-") or branch in ("HEAD", "@") or not branch.isprintable()
        if is_odd or self.git.text("check-ref-format", "--normalize", ref, may_fail=True) != ref:
            raise InvalidError(
                f"{branch!r} is not a valid name for a branch; write one such as stepwell/update"
            )
        return ref

    def tip(self, name: str) -> str | None:
        return self.git.text("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}", may_fail=True) or None

    def resolve(self, at: str | None) -> str | None:
        if at and re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", at):
            if not self.tip(at):
                raise NotFoundError(f"{self.folder} has no commit {at}; start again from its present state")
            return at
        return (at and self.tip(self.ref(at))) or self.tip("HEAD")

    def tree(self, commit: str | None) -> Tree:
        rows = (row.partition("\t") for row in self.git.names("ls-tree", "-rz", commit)) if commit else ()
        return {path: TreeEntry(*about.split()[::2]) for about, _, path in rows}

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        wanted = set(ids)
        stream = io.BytesIO(self.git.run("cat-file", "--batch", "--buffer", input="\n".join(wanted).encode()))
        blobs = {}
        for _ in wanted:
            id, kind, *size = stream.readline().decode().split()
            if kind != "blob":
                raise NonRetryableError(f"{self.folder} lacks the object {id}; make a full clone of it")
            blobs[id] = stream.read(int(size[0]) + 1)[:-1]
        return blobs

    def blob_id(self, content: bytes) -> str:
        return hashlib.new(self._hash, b"blob %d\0%b" % (len(content), content)).hexdigest()

    def write_commit(
        self,
        parent: str | None,
        changes: Mapping[str, TreeEntry | None],
        contents: Collection[bytes],
        message: bytes,
        scratch: Path,
    ) -> str:
        """Write a commit without moving a branch. Contents are stored as given, whatever `autocrlf` says."""
        stream = b"".join(b"blob\ndata %d\n%b\n" % (len(content), content) for content in contents)
        self.git.run("fast-import", "--quiet", "--done", input=stream + b"done\n")
        index = str(scratch / "new-index")
        self.git.run("read-tree", parent or "--empty", GIT_INDEX_FILE=index)
        self.update_index(index, changes)
        self._refuse_filtered([path for path, entry in changes.items() if entry], index)
        tree = self.git.text("write-tree", GIT_INDEX_FILE=index)
        return self.git.text(
            "commit-tree", "--no-gpg-sign", *(["-p", parent] if parent else []), tree, input=message
        )

    def update_index(self, index: str, entries: Mapping[str, TreeEntry | None]) -> None:
        rows = index_info(entries, len(self.blob_id(b"")))
        self.git.run("update-index", "-z", "--index-info", input=rows, GIT_INDEX_FILE=index)

    def parent_and_message(self, commit: str) -> tuple[str | None, bytes]:
        headers, _, message = self.git.run("cat-file", "commit", commit).partition(b"\n\n")
        parent = re.search(rb"^parent (\w+)$", headers, re.M)
        return parent[1].decode() if parent else None, message

    def push(self, remote: str, branch: str) -> None:
        """Push from an empty repository that borrows the objects, so only the user's own config applies."""
        if not (commit := self.tip(ref := self.ref(branch))):
            raise NotFoundError(f"{self.folder} has no branch {branch!r} to push")
        url = self._push_url(remote)
        with tempfile.TemporaryDirectory(prefix="stepwell-push-") as folder:
            git = Git(Path(folder))
            git.run("init", "--bare", "--template=", f"--object-format={self._hash}")
            Path(folder, "objects/info/alternates").write_bytes(bytes(self.common_dir / "objects") + b"\n")
            if (shallow := self.common_dir / "shallow").exists():
                shutil.copy(shallow, folder)
            git.run(
                "push", "--", url, f"{commit}:{ref}", GIT_DIR=folder, GIT_ALLOW_PROTOCOL="file:http:https:ssh"
            )
        if f"remote.{remote}.fetch" in self.git.config:
            self.git.run("update-ref", "--no-deref", f"refs/remotes/{remote}/{branch}", commit)

    def _refuse_filtered(self, paths: list[str], index: str) -> None:
        """Refuse files that need a filter. Filters never run, so such a file would be pushed as plain text.

        The attributes are read from both the work tree and `index`, which is the new commit's.
        """
        names = b"".join(os.fsencode(path) + b"\0" for path in paths)
        for source in ((), ("--cached",)):
            found = self.git.text(
                "check-attr", *source, "-z", "--stdin", "filter", input=names, GIT_INDEX_FILE=index
            )
            rows = found.split("\0")
            for path, name in zip(rows[:-1:3], rows[2::3], strict=True):
                is_required = self.git.config.get(f"filter.{name}.required", "no").lower() not in _FALSE
                if is_required or _ENCRYPTS.search(name):
                    raise NonRetryableError(
                        f"{path} needs the git filter {name!r}, and Stepwell runs no filters, so nothing was "
                        "committed; exempt the file in .gitattributes, or write it to another repository"
                    )

    def _push_url(self, remote: str) -> str:
        config = self.git.config
        if not (url := config.get(f"remote.{remote}.pushurl") or config.get(f"remote.{remote}.url")):
            raise NonRetryableError(
                f"{self.folder} has no remote {remote!r}; run: git remote add {remote} URL"
            )
        if url.startswith("file://"):
            url = "/" + unquote(url.removeprefix("file://")).partition("/")[2]
        elif re.match(r"[^/\\]{2,}:", url):
            return url
        # A push to a folder runs that folder's hooks, so it must not be one that came with this repository.
        if (path := (self.folder / Path(url).expanduser()).resolve()).is_relative_to(self.folder):
            raise NonRetryableError(f"the remote {remote!r} is inside the repository itself; set another")
        return str(path)

    def _belongs_here(self, root: Path) -> bool:
        """Return whether `.git` is this folder's. If it points outside `root`, its target must point back."""
        if (self.folder / ".git").is_dir() and self.git_dir != (self.folder / ".git").resolve():
            return False  # `.git` is broken, and git went on to a repository further up.
        if self.git_dir.is_relative_to(root) and self.common_dir.is_relative_to(root):
            return True
        if self.git_dir.parent == self.common_dir / "worktrees":
            back = os.fsdecode((self.git_dir / "gitdir").read_bytes()).strip()
            return (self.git_dir / back).parent.resolve() == self.folder
        back = self.git.config.get("core.worktree", "")  # A submodule points back with this setting.
        return self.git_dir == self.common_dir and (self.git_dir / back).resolve() == self.folder
