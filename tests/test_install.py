"""Installing as a user does, outside the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder):
    run(find_uv_bin(), "build", "--quiet", "--out-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Return the URL of a new repository with this checkout's files, committed or not."""
    copy = folder / "repository"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init", "--quiet"], ["add", "."], [*identity, "commit", "--quiet", "--message", "Copy"]):
        run("git", *command, cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_a_pipeline(source, tmp_path):
    run(find_uv_bin(), "venv", "--quiet", "--python", sys.executable, "env", cwd=tmp_path)
    run(find_uv_bin(), "pip", "install", "--quiet", "--python", "env", source(tmp_path), cwd=tmp_path)
    (tmp_path / "hello.yaml").write_text("name: hello\nsteps:\n  - {id: a, type: set, values: {n: 1}}\n")

    assert json.loads(run(tmp_path / "env/bin/stepwell", "run", "hello.yaml", cwd=tmp_path)) == {
        "a": {"n": 1}
    }


def test_a_run_loads_no_library_that_it_does_not_use(tmp_path):
    (tmp_path / "p.json").write_text('{"name": "p", "steps": [{"id": "a", "type": "set", "values": {}}]}')
    command = [sys.executable, "-X", "importtime", "-m", "stepwell", "run", "p.json"]

    imported = subprocess.run(
        command, cwd=tmp_path, check=True, capture_output=True, text=True
    ).stderr.split()

    assert "apsw" in imported
    assert {"aiohttp", "rich", "yaml", "cronsim"}.isdisjoint(imported)
