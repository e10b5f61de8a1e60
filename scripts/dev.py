"""Sets up the locked environment in .venv, then runs the checks or any command in it.

python scripts/dev.py check [PYTEST ARGUMENTS]
python scripts/dev.py lowest [TESTS]       # with the oldest dependencies that pyproject.toml allows
python scripts/dev.py stepwell run examples/countdown.json
python scripts/dev.py npm web run build    # npm runs in web, or in sdk-ts
"""

import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV_HOME = ROOT / ".tools" / "uv"
BIN = "Scripts" if os.name == "nt" else "bin"
COMMANDS = ROOT / ".venv" / BIN
NPM = [sys.executable, "-m", "scripts.node"]
QUICK_CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"]]
PACKAGES = ["sdk-ts", "web"]
# Lint, format and types, and whether what is generated is stale.
PACKAGE_CHECKS = [[*NPM, package, "run", "--silent", "check"] for package in PACKAGES]
# More processes than cores, since many tests wait for a lease or a timer.
PARALLEL = [f"--numprocesses={min((os.cpu_count() or 1) + 2, 8)}", "--dist=worksteal"]
LOWEST_VENV = ROOT / ".tools" / "lowest"
LOWEST_TEST_TOOLS = {"hypothesis", "jsonschema", "pytest", "pytest-asyncio", "pytest-timeout"}
# Between them, these tests use the dependencies in the ways that have differed between versions.
LOWEST_TESTS = [
    "tests/actions/test_http_replies.py",
    "tests/cli/test_display.py",
    "tests/facades/test_ai_step.py",
    "tests/facades/test_page_reading.py",
    "tests/graph/test_input_schemas.py",
    "tests/graph/test_validation.py::test_a_schedule_that_fires_however_rarely_is_valid",
    "tests/server/test_limits.py",
    "tests/server/test_metrics.py",
    "tests/server/test_pages.py",
    "tests/server/test_secrets.py",
    "tests/triggers/test_webhooks.py",
    "tests/workflows/test_signal_schemas.py",
]


def set_up() -> None:
    uv_folder = str(UV_HOME / "bin")
    if not shutil.which("uv", path=uv_folder):
        print("Setting up .venv, which takes a minute the first time", file=sys.stderr, flush=True)
        run(sys.executable, "-m", "pip", "install", "--quiet", "--target", str(UV_HOME), "uv==0.14.0")
    uv = shutil.which("uv", path=uv_folder) or "uv"
    # CI also fails if the lock file is out of date. Elsewhere, a package mirror would make it seem so.
    lock = "--locked" if os.environ.get("CI") else "--frozen"
    run(uv, "sync", "--quiet", "--compile-bytecode", lock, "--python", sys.executable)
    os.environ["PATH"] = f"{COMMANDS}{os.pathsep}{os.environ['PATH']}"


def run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def check(pytest_arguments: list[str]) -> None:
    """Run every check. The slow ones use one core each, so they run beside the tests and report last."""
    for command in QUICK_CHECKS:
        print("$", *command, flush=True)
        run(*command)
    with ThreadPoolExecutor(1) as aside:
        slow = [aside.submit(run_quietly, ["mypy"])]
        run(str(COMMANDS / "python"), "scripts/servers.py")
        for package in PACKAGES:
            run(*NPM, package, "ci", "--loglevel=warn", "--no-audit", "--no-fund", "--prefer-offline")
        # Tests start hundreds of processes. Where Python may not write bytecode, each would compile it all.
        run("python", "-m", "compileall", "-q", "src")
        slow += [aside.submit(run_quietly, command) for command in PACKAGE_CHECKS]
        if not pytest_arguments:
            slow.append(aside.submit(run_quietly, [sys.executable, __file__, "lowest"]))
        print("$ pytest", *PARALLEL, *pytest_arguments, flush=True)
        status = subprocess.call(["pytest", *PARALLEL, *pytest_arguments], cwd=ROOT)
    for done in (each.result() for each in slow):
        print("$", *done.args, "FAILED:" if done.returncode else "passed", flush=True)
        if done.returncode:
            sys.stdout.buffer.write(done.stdout)
            status = done.returncode
    sys.exit(status)


def check_lowest(tests: list[str]) -> None:
    """Run tests in a second environment, where each direct dependency is at its lower bound."""
    locked = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    tools = [f"{each['name']}=={each['version']}" for each in locked if each["name"] in LOWEST_TEST_TOOLS]
    # `uv pip` leaves uv.lock alone, whereas `uv sync` would rewrite it with the lowest versions.
    run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, str(LOWEST_VENV))
    install = ["uv", "pip", "install", "--quiet", "--python", str(LOWEST_VENV)]
    run(*install, "--resolution=lowest-direct", "--editable", ".[all]", *tools)
    run(str(LOWEST_VENV / BIN / "pytest"), "--quiet", "-p", "no:cacheprovider", *tests)


def run_quietly(command: list[str]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    set_up()
    if arguments[0] == "check":
        check(arguments[1:])
    elif arguments[0] == "lowest":
        check_lowest(arguments[1:] or LOWEST_TESTS)
    elif arguments[0] == "npm":
        run(*NPM, *arguments[1:])
    elif os.name == "nt":
        sys.exit(subprocess.call(arguments))
    else:
        os.execvp(arguments[0], arguments)  # So that a signal reaches the command itself.


if __name__ == "__main__":
    main(sys.argv[1:])
