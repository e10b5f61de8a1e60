"""Runs npm in sdk-ts or web: `python -m scripts.node FOLDER ARGUMENTS`. It installs Node if need be.

Node comes from the first of these that has a version new enough: apt, Homebrew, conda-forge if micromamba is
installed, and Node's own releases. The last two go into .tools. Debian 12 and Ubuntu 24.04 have only Node 18.
"""

import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path

from scripts.servers import apt_get

ROOT = Path(__file__).resolve().parents[1]
SDK, WEB = ROOT / "sdk-ts", ROOT / "web"
HOME = ROOT / ".tools" / "node"
RELEASES = "https://nodejs.org/dist/latest-v22.x"
_OLDEST = 20


def find_path() -> str | None:
    """Return a PATH that has npm and a recent enough node, or None."""
    for path in (os.environ["PATH"], f"{HOME / 'bin'}{os.pathsep}{os.environ['PATH']}"):
        if (node := shutil.which("node", path=path)) and shutil.which("npm", path=path):
            version = subprocess.check_output([node, "--version"], text=True)
            if int(version.removeprefix("v").partition(".")[0]) >= _OLDEST:
                return path
    return None


def install() -> str:
    """Install Node, and return a PATH that has it."""
    print(f"Installing Node {_OLDEST} or later for the TypeScript SDK and the web app", flush=True)
    if shutil.which("apt-get"):
        apt_get("satisfy", f"nodejs (>= {_OLDEST})", "npm")
    if not find_path() and shutil.which("brew"):
        subprocess.run(["brew", "install", "node"], check=False)
    if not find_path() and shutil.which("micromamba"):
        where = ["--prefix", str(HOME), "--override-channels", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", "--yes", "--quiet", *where, "nodejs=22"], check=False)
    try:
        if not find_path():
            download(RELEASES, HOME)
    except (OSError, LookupError) as error:
        print(f"Cannot fetch Node from {RELEASES}: {error}", file=sys.stderr)
    return find_path() or sys.exit(f"The checks need Node {_OLDEST} or later, with npm; put it on the path")


def download(releases: str, home: Path) -> None:
    machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    build = f"{sys.platform}-{machine}"
    sums = _fetch(f"{releases}/SHASUMS256.txt").decode()
    if not (listed := re.search(rf"^(\w+) +(node-v[\d.]+-{build})\.tar\.gz$", sums, re.MULTILINE)):
        raise LookupError(f"it has no archive for {build}")
    checksum, name = listed.groups()
    if hashlib.sha256(archive := _fetch(f"{releases}/{name}.tar.gz")).hexdigest() != checksum:
        raise OSError(f"{name}.tar.gz does not match its checksum")
    home.parent.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=home.parent) as folder,
        tarfile.open(fileobj=io.BytesIO(archive)) as tar,
    ):
        tar.extraction_filter = getattr(tarfile, "data_filter", None)  # Since Python 3.11.4.
        tar.extractall(folder)
        shutil.rmtree(home, ignore_errors=True)
        Path(folder, name).rename(home)


def _fetch(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=60) as reply:
        return bytes(reply.read())


def main(arguments: list[str]) -> None:
    if not arguments or (folder := ROOT / arguments.pop(0)) not in (SDK, WEB):
        sys.exit(f"Name the folder first: {SDK.name} or {WEB.name}")
    os.environ["PATH"] = find_path() or install()
    npm = shutil.which("npm") or "npm"
    if arguments[:1] != ["ci"] and not (folder / "node_modules").exists():
        subprocess.run([npm, "ci", "--loglevel=warn"], cwd=folder, check=True)
    sys.exit(subprocess.call([npm, *arguments], cwd=folder))


if __name__ == "__main__":
    main(sys.argv[1:])
