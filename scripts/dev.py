"""Sets up the locked environment in .venv, then runs the checks or any command in it.

python scripts/dev.py check [PYTEST ARGUMENTS]
python scripts/dev.py stepwell run examples/countdown.json
python scripts/dev.py npm web run build    # npm runs in web, or in sdk-ts
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV_HOME = ROOT / ".tools" / "uv"
COMMANDS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
NPM = [sys.executable, "-m", "scripts.node"]
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
PACKAGES = ["sdk-ts", "web"]
# Lint, format and types, and whether what is generated is stale.
CHECKS += [[*NPM, package, "run", "--silent", "check"] for package in PACKAGES]
# More processes than cores, since many tests wait for a lease or a timer.
PARALLEL = [f"--numprocesses={min((os.cpu_count() or 1) + 2, 8)}", "--dist=worksteal"]


def set_up() -> None:
    uv_folder = str(UV_HOME / "bin")
    if not shutil.which("uv", path=uv_folder):
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", str(UV_HOME), "uv==0.14.0")
    uv = shutil.which("uv", path=uv_folder) or "uv"
    # CI also fails if the lock file is out of date. Elsewhere, a package mirror would make it seem so.
    lock = "--locked" if os.environ.get("CI") else "--frozen"
    run(uv, "sync", "--quiet", "--compile-bytecode", lock, "--python", sys.executable)
    os.environ["PATH"] = f"{COMMANDS}{os.pathsep}{os.environ['PATH']}"


def run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    set_up()
    if arguments[0] == "check":
        run(str(COMMANDS / "python"), "scripts/servers.py")
        for package in PACKAGES:
            run(*NPM, package, "ci", "--loglevel=warn")
        # Tests start hundreds of processes. Where Python may not write bytecode, each would compile it all.
        run("python", "-m", "compileall", "-q", "src")
        for command in [*CHECKS, ["pytest", *PARALLEL, *arguments[1:]]]:
            print("$", *command, flush=True)
            run(*command)
    elif arguments[0] == "npm":
        run(*NPM, *arguments[1:])
    elif os.name == "nt":
        sys.exit(subprocess.call(arguments))
    else:
        os.execvp(arguments[0], arguments)  # So that a signal reaches the command itself.


if __name__ == "__main__":
    main(sys.argv[1:])
