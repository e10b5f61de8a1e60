"""The fallback download in scripts/node.py, against a folder laid out like Node's releases."""

import hashlib
import shutil
from pathlib import Path

import pytest

from scripts.node import download


@pytest.fixture
def releases(tmp_path):
    sums = ""
    for build in ("linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"):
        name = f"node-v22.1.0-{build}"
        (tmp_path / name / "bin").mkdir(parents=True)
        (tmp_path / name / "bin" / "node").write_text("new")
        archive = Path(shutil.make_archive(tmp_path / name, "gztar", tmp_path, name))
        sums += f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    (tmp_path / "SHASUMS256.txt").write_text(sums)
    return tmp_path


def test_a_release_is_unpacked_only_if_it_matches_its_checksum(releases):
    download(releases.as_uri(), home := releases / "tools" / "node")
    for archive in releases.glob("*.tar.gz"):
        archive.write_bytes(archive.read_bytes()[:-1])

    with pytest.raises(OSError, match="does not match its checksum"):
        download(releases.as_uri(), home)

    assert (home / "bin" / "node").read_text() == "new"
