"""A git repository that tests use directly, as a person would, alongside the facade."""

import os
import subprocess

import pytest

from tests.facades.supplying import facade_of


class Folder:
    def __init__(self, path):
        self.path = path
        self.facade = facade_of("local-git", root=str(path))

    def git(self, *arguments):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.test", *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.path, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, files):
        for path, content in files.items():
            (self.path / path).parent.mkdir(parents=True, exist_ok=True)
            (self.path / path).write_bytes(content)

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--message=By hand")
        return self.git("rev-parse", "HEAD")

    def files(self):
        found = {path.relative_to(self.path): path for path in self.path.rglob("*") if path.is_file()}
        return {name.as_posix(): path.read_bytes() for name, path in found.items() if name.parts[0] != ".git"}

    def log(self, *branch):
        return self.git("log", "--format=%s", *branch).splitlines()


START = {"README.md": b"one\n", "data/a/a.yml": b"a\n", "data/b/b.yml": b"b\n"}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """A repository with one commit, for a user who has never configured git."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "EMAIL"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (path := tmp_path / "repo").mkdir()
    folder = Folder(path)
    folder.git("init", "--initial-branch=main")
    folder.commit(START)
    return folder
