import asyncio

import pytest

from stepwell.errors import ConflictError, InvalidError, NonRetryableError, NotFoundError, StepError
from stepwell.facades.git import Commit
from tests.facades.repositories import START, Folder
from tests.facades.supplying import facade_of


async def test_one_commit_adds_changes_and_removes_files(repo):
    files = {
        "README.md": b"two\n",
        "data/a/a.yml": None,
        "data/b/b.yml": b"b\n",
        'データ/-x "*".md': b"\0",
        "none": None,
    }

    commit = await repo.facade.commit(files, "Update")

    assert commit == Commit(
        repo.git("rev-parse", "HEAD"), "main", ("README.md", "data/a/a.yml", 'データ/-x "*".md')
    )
    expected = {path: content for path, content in files.items() if content}
    assert repo.files() == expected == await repo.facade.read_many(files)
    assert await repo.facade.paths("data") == ["data/b/b.yml"]
    assert not (repo.path / "data/a").exists()
    assert repo.git("status", "--porcelain") == repo.git("fsck") == ""
    assert repo.git("log", "-1", "--format=%an <%ae>") == "Stepwell <stepwell@localhost>"


async def test_a_repeat_returns_the_same_commit_and_nothing_new_returns_none(repo):
    since = await repo.facade.head()
    commit = await repo.facade.commit({"new": b""}, "Update", since=since)

    assert await repo.facade.commit({"new": b""}, "Update", since=since) == commit
    assert await repo.facade.commit({"new": b""}, "Update", since=commit.id) is None
    assert await repo.facade.commit(START, "Other") is None
    assert repo.log() == ["Update", "By hand"]


async def test_a_commit_to_another_branch_leaves_the_work_tree_alone(repo):
    repo.write({"README.md": b"mine\n"})
    assert await repo.facade.read("README.md", at="bot/update") == b"one\n"

    for text in ("two", "three"):
        await repo.facade.commit({"README.md": text.encode()}, text, branch="bot/update")

    assert repo.log("bot/update") == ["three", "two", "By hand"]
    assert (repo.log(), repo.files()) == (["By hand"], START | {"README.md": b"mine\n"})
    assert await repo.facade.read("README.md", at="bot/update") == b"three"
    assert await repo.facade.read("README.md", at=await repo.facade.head()) == b"one\n"
    with pytest.raises(NotFoundError, match="has no commit"):
        await repo.facade.paths(at="1" * 40)


async def test_a_folder_inside_another_repository_gets_its_own(repo, monkeypatch):
    git = facade_of("local-git", root=str(repo.path), path="data/new")
    assert (await git.head(), await git.paths(), await git.dirty_paths()) == (None, [], [])
    with monkeypatch.context() as as_in_a_hook:
        as_in_a_hook.setenv("GIT_DIR", str(repo.path / ".git"))
        assert [await git.init(), await git.init(), await git.head()] == [True, False, None]
        commit = await git.commit({"a": b"a"}, "First")

    assert commit.branch == "main"
    assert (Folder(repo.path / "data/new").log(), repo.log()) == (["First"], ["By hand"])
    assert await facade_of("local-git", root=str(repo.path), path="data/a").dirty_paths() == ["a.yml"]


async def test_the_users_name_line_endings_and_file_modes_are_kept(repo, tmp_path):
    (tmp_path / "gitconfig").write_text(
        "[core]\nautocrlf=true\nsafecrlf=true\n[user]\nname=Me\nemail=me@example.test"
    )
    (repo.path / "README.md").chmod(0o755)
    repo.git("-c", "core.safecrlf=false", "commit", "--all", "--message=Mode")

    for text in (b"two\n", b"three\n"):
        await repo.facade.commit({"README.md": text}, "Update")

    assert (repo.files()["README.md"], await repo.facade.read("README.md")) == (b"three\r\n", b"three\n")
    assert await repo.facade.dirty_paths() == []
    assert repo.git("log", "-1", "--format=%an") == "Me"
    assert repo.git("ls-tree", "HEAD", "README.md").startswith("100755")


async def test_uncommitted_work_in_other_files_stays_as_it_was(repo):
    repo.write({"data/a/a.yml": b"staged", "data/b/b.yml": b"edited", "new/file": b"untracked"})
    repo.git("add", "data/a")
    status = repo.git("status", "--porcelain")

    await repo.facade.commit({"README.md": b"two"}, "Update")

    assert repo.git("status", "--porcelain") == status
    assert await repo.facade.dirty_paths() == ["data/a/a.yml", "data/b/b.yml", "new/file"]
    assert await repo.facade.read("data/a/a.yml") == b"a\n"


@pytest.mark.parametrize("work", ["edited", "staged", "deleted", "ignored", "in the way"])
async def test_uncommitted_work_in_one_of_the_files_refuses_the_commit(repo, work):
    repo.write({".git/info/exclude": b"new"})
    repo.write({{"ignored": "new/file", "in the way": "new"}.get(work, "README.md"): b"mine"})
    if work == "staged":
        repo.git("add", "README.md")
        repo.write(START)
    if work == "deleted":
        (repo.path / "README.md").unlink()
    before = repo.files()

    with pytest.raises(ConflictError, match="uncommitted changes"):
        await repo.facade.commit({"README.md": b"two", "new/file": b"two", "data/a/a.yml": None}, "Update")

    assert (repo.files(), repo.log()) == (before, ["By hand"])
    assert not (repo.path / ".git/index.lock").exists()


async def test_a_file_that_someone_committed_meanwhile_is_not_overwritten(repo):
    since = await repo.facade.head()
    repo.commit({"README.md": b"theirs"})

    with pytest.raises(ConflictError, match=r"README\.md changed"):
        await repo.facade.commit({"README.md": b"ours"}, "Update", since=since)
    assert await repo.facade.commit({"other": b"ours"}, "Update", since=since)


async def test_commits_made_at_once_all_land(repo):
    await asyncio.gather(*(repo.facade.commit({name: b""}, name) for name in "xyz"))

    assert sorted(repo.log()) == ["By hand", "x", "y", "z"]
    assert repo.git("status", "--porcelain") == ""


async def test_a_commit_waits_its_turn_behind_a_persons_git(repo, monkeypatch):
    monkeypatch.setattr("stepwell.facades.git.commit._LOCK_WAIT_S", 0)
    repo.write({".git/index.lock": b"theirs"})
    with pytest.raises(ConflictError, match="another git command"):
        await repo.facade.commit({"x": b""}, "Update")

    (repo.path / ".git/index.lock").rename(repo.path / ".git/MERGE_HEAD")
    with pytest.raises(ConflictError, match="merge or rebase"):
        await repo.facade.commit({"x": b""}, "Update")


async def test_linked_work_trees_and_detached_heads_are_respected(repo, tmp_path):
    repo.git("worktree", "add", tmp_path / "linked")
    linked = Folder(tmp_path / "linked")
    repo.git("checkout", "--detach")

    assert (await linked.facade.commit({"x": b""}, "Update")).branch == "linked"
    assert linked.git("status", "--porcelain") == ""
    with pytest.raises(ConflictError, match="another work tree"):
        await repo.facade.commit({"y": b""}, "Update", branch="linked")
    with pytest.raises(ConflictError, match="no branch is checked out"):
        await repo.facade.commit({"y": b""}, "Update")


BAD_PATHS = ["", "/x", "../x", "a/../../x", "a//b", "./a", "a/", "a\\b", "a\nb", "x" * 256, "\ud800", ".. /x"]
BAD_PATHS += [f"{name}/config" for name in (".git", "a/.GIT", ".git. ", "GIT~1", ".g\u200cit", ".git::$DATA")]


async def test_paths_and_branches_that_could_lead_elsewhere_are_refused(repo):
    for path in BAD_PATHS:
        with pytest.raises(InvalidError, match="path"):
            await repo.facade.commit({path: b"x"}, "Update")
    for branch in ("--force", "../x", "a..b", "HEAD", "main~1", "a\0", "a//b"):
        with pytest.raises(InvalidError, match="name for a branch"):
            await repo.facade.commit({"x": b"x"}, "Update", branch=branch)
    for paths in (["readme.md"], ["Data/c"], ["data"], ["README.md/x"], ["é", "e\u0301"], ["x", "X/y"]):
        with pytest.raises(ConflictError, match="has its place"):
            await repo.facade.commit(dict.fromkeys(paths, b"x"), "Update")
    assert (repo.files(), repo.log("--all")) == (START, ["By hand"])


async def test_symlinks_are_neither_read_nor_written_through(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "file").write_text("theirs")
    (repo.path / "folder").symlink_to(outside)
    (repo.path / "file").symlink_to(outside / "file")
    repo.commit({})
    (repo.path / "untracked").symlink_to(outside)

    assert await repo.facade.read_many(["file", "folder/file", "../outside/file"]) == {}
    assert await repo.facade.paths() == sorted(START)
    for path in ("file", "folder/new", "FOLDER/new", "untracked/new"):
        with pytest.raises(ConflictError):
            await repo.facade.commit({path: b"x"}, "Update")
    for path in ("folder", "..", str(outside), ".git/hooks", "a\0"):
        with pytest.raises(NonRetryableError, match="under the git provider's root"):
            facade_of("local-git", root=str(repo.path), path=path)
    (repo.path / ".git/logs/HEAD").unlink()
    (repo.path / ".git/logs/HEAD").symlink_to(outside / "file")
    with pytest.raises(NonRetryableError, match="is a symlink"):
        await repo.facade.commit({"x": b"x"}, "Update")
    assert Folder(outside).files() == {"file": b"theirs"}


async def test_a_git_file_cannot_lead_to_a_repository_outside_the_root(repo, tmp_path):
    (pointer := Folder(tmp_path / "pointer")).write({".git": b"gitdir: ../repo/.git"})

    with pytest.raises(NonRetryableError, match="another folder's repository"):
        await pointer.facade.commit({"x": b"x"}, "Update")


async def test_nothing_in_a_repository_can_run_a_command(repo, tmp_path):
    repo.git("init", "--bare", remote := tmp_path / "remote.git")
    repo.commit({".gitattributes": b"* filter=a=b diff=x\ndata/b/* filter=long"})
    (script := tmp_path / "script").write_text(f'#!/bin/sh\necho "$0 $*" >> {tmp_path}/ran\n')
    script.chmod(0o755)
    for hook in ("pre-commit", "post-commit", "reference-transaction", "post-index-change", "pre-push"):
        (repo.path / ".git/hooks" / hook).symlink_to(script)
    commands = ["core.fsmonitor", "core.pager", "gpg.program", "diff.x.textconv", "remote.origin.receivepack"]
    commands += ["filter.a=b.clean", "filter.a=b.smudge", "filter.long.process", "core.alternateRefsCommand"]
    others = {"commit.gpgSign": "true", "filter.long.required": "true", "remote.origin.url": remote}
    for key, value in (dict.fromkeys(commands, script) | others).items():
        repo.git("config", "--file=.git/included", key, value)
    repo.git("config", "include.path", "included")
    repo.git("config", "core.worktree", tmp_path)
    repo.write(START)  # New modification times force git to read the files again.

    assert await repo.facade.dirty_paths() == []
    await repo.facade.commit({"README.md": b"two", "data/a/a.yml": b"two"}, "Update")
    await repo.facade.push("main")

    assert repo.files()["README.md"] == b"two"
    assert Folder(remote).log("main")[0] == "Update"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("where", ["committed", "work tree", "same commit", "other branch"])
@pytest.mark.parametrize("name", ["seal", "git-crypt"], ids=["required", "locked clone"])
async def test_a_file_that_needs_a_filter_is_never_committed_as_plain_text(repo, where, name):
    attributes, files, branch = {".gitattributes": f"*.key filter={name}".encode()}, {"a.key": b"plain"}, None
    if where == "same commit":
        files |= attributes
    elif where == "other branch":
        await repo.facade.commit(attributes, "Seal keys", branch=(branch := "other"))
    else:
        (repo.commit if where == "committed" else repo.write)(attributes)
    repo.git("config", "filter.seal.required", "true")
    before = repo.git("log", "--all"), repo.files()

    with pytest.raises(NonRetryableError, match=f"a.key needs the git filter '{name}'"):
        await repo.facade.commit(files, "Add a key", branch=branch)

    assert (repo.git("log", "--all"), repo.files()) == before
    assert await repo.facade.commit({"notes.txt": b"plain"}, "Add notes", branch=branch)


async def test_a_missing_object_is_not_fetched_by_a_command_that_the_repository_names(repo, tmp_path):
    blob = repo.git("rev-parse", "HEAD:README.md")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for key, value in {"url": tmp_path, "promisor": "true", "uploadpack": f"touch {tmp_path}/ran #"}.items():
        repo.git("config", f"remote.origin.{key}", value)

    with pytest.raises(StepError):
        await repo.facade.read("README.md")
    assert not (tmp_path / "ran").exists()


async def test_only_a_push_pushes_and_never_by_force(repo, tmp_path):
    with pytest.raises(NonRetryableError, match="git remote add origin"):
        await repo.facade.push("main")
    repo.git("init", "--bare", remote := tmp_path / "remote.git")
    repo.git("remote", "add", "origin", "../remote.git")
    commit = await repo.facade.commit({"x": b""}, "Update")
    assert Folder(remote).git("for-each-ref") == ""

    await repo.facade.push("main")
    assert Folder(remote).git("rev-parse", "main") == repo.git("rev-parse", "origin/main") == commit.id

    repo.git("commit", "--amend", "--message=Rewritten")
    with pytest.raises(StepError, match="rejected"):
        await repo.facade.push("main")
    for url, refusal in {"./inner.git": "inside the repository", "ext::true": "not allowed"}.items():
        repo.git("remote", "set-url", "origin", url)
        with pytest.raises(StepError, match=refusal):
            await repo.facade.push("main")
