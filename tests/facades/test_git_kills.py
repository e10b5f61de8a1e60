import signal
import subprocess
import sys
from pathlib import Path

import pytest

from stepwell.errors import StepError
from tests.facades.committing import FILES
from tests.facades.repositories import START, Folder

WRITTEN = {path: content for path, content in FILES.items() if content}
AFTER = {path: content for path, content in (START | FILES).items() if content}


def commit_in_a_process(folder, copies):
    command = [sys.executable, "-m", "tests.facades.committing", str(folder), str(copies)]
    return subprocess.call(command, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize("is_new", [False, True])
async def test_a_commit_cut_off_at_any_moment_is_whole_or_absent_and_a_repeat_makes_it_one(
    repo, tmp_path, is_new
):
    before, after, log = ({}, WRITTEN, ["Update"]) if is_new else (START, AFTER, ["Update", "By hand"])
    (tmp_path / "new").mkdir()
    assert commit_in_a_process(tmp_path / "new" if is_new else repo.path, tmp_path / "copies") == 0
    copies = [Folder(path) for path in (tmp_path / "copies").iterdir()]
    assert len(copies) >= 10

    for left in copies:
        assert await left.facade.read_many([*START, *FILES]) in (before, after)
        commit = await left.facade.commit(FILES, "Update")

        assert (left.files(), left.log(), commit.id) == (after, log, left.git("rev-parse", "HEAD"))
        assert left.git("status", "--porcelain") == ""
        assert not (left.path / ".git/index.lock").exists()


async def test_after_a_kill_the_next_look_finishes_the_commit_around_a_persons_edit(repo):
    assert commit_in_a_process(repo.path, "kill") == -signal.SIGKILL
    repo.write({"data/c/c.yml": b"mine"})
    with pytest.raises(subprocess.CalledProcessError):
        repo.git("commit", "--all", "--message=Half")

    assert await repo.facade.dirty_paths() == ["data/c/c.yml"]
    assert (repo.files(), repo.log()) == (AFTER | {"data/c/c.yml": b"mine"}, ["Update", "By hand"])


async def test_locks_that_a_killed_git_left_are_cleared(repo, monkeypatch):
    monkeypatch.setattr("stepwell.facades.git.commit._LOCK_WAIT_S", 0)
    parent = repo.git("rev-parse", "HEAD")
    commit_in_a_process(repo.path, "kill")
    repo.write(
        START
        | {".git/refs/heads/main": parent.encode(), ".git/refs/heads/main.lock": b"", ".git/HEAD.lock": b""}
    )

    await repo.facade.commit(FILES, "Update")

    assert (repo.files(), repo.log()) == (AFTER, ["Update", "By hand"])


async def test_a_full_disk_is_reported_and_the_commit_is_finished_later(repo, monkeypatch):
    def fail(*arguments):
        raise OSError("No space left on device")

    with monkeypatch.context() as full, pytest.raises(StepError, match=r"No space left.*run it again"):
        full.setattr("shutil.move", fail)
        await repo.facade.commit(FILES, "Update")

    assert await repo.facade.commit(FILES, "Update")
    assert (repo.files(), repo.log()) == (AFTER, ["Update", "By hand"])
