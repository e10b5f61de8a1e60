"""The live table of `run` and the timeline of `runs show`, as a terminal shows them."""

import os
import re
import signal
import subprocess
import sys

from tests.building import call, pipeline, step
from tests.cli.shell import ECHO, HOLDS, PLUGINS
from tests.cli.window import Window


def rows(lines):
    """Return each step's status symbol and id."""
    return [" ".join(line.split()[:2]) for line in lines if re.match("[·▶…✓✗⊘-] ", line)]


def test_what_plugins_print_scrolls_whole_above_one_table(shell):
    steps = [call("hold", "t/hold"), call("loud", "t/noisy", params={"lines": 4000})]
    window = Window(shell, "run", shell.write("p.json", pipeline(*steps)), *PLUGINS).shows("✓ loud")
    shell.write("release", "")
    lines = window.ends()
    printed = [f"printed [bold]{n}[/bold]" for n in range(4000)]
    assert lines[1:4003] == [*printed, "from a subprocess", "unfinished"]
    assert rows(lines) == ["✓ hold", "✓ loud"]


def test_a_narrow_window_truncates_wide_text_and_escapes_control_characters(shell):
    long_id, line = "a-step-whose-id-is-far-too-long-to-fit", "\x1b[2J[red]" + "日本語" * 40
    file = shell.write("p.json", pipeline(call(long_id, "t/hold", params={"line": line})))
    window = Window(shell, "run", file, *PLUGINS, "--run-id", "r", columns=50, stdout=subprocess.DEVNULL)
    window.shows("\\u001b[2J[red]日本")
    shell.write("release", "")
    assert [line.split()[0] for line in window.ends()] == ["Started", "✓", "Run"]
    assert b"\x1b[2J" not in window.raw


def test_a_long_pipeline_shows_what_is_running_and_counts_the_rest(shell):
    steps = [*(step(f"s{n}", "set", values={f"v{n}": n}) for n in range(2000)), call("hold", "t/hold")]
    window = Window(shell, "run", shell.write("p.json", pipeline(*steps)), *PLUGINS, rows=12)
    window.shows("2,000 completed, 1 running").process.send(signal.SIGINT)
    table = rows(window.ends(130))
    assert "· hold" in table
    assert len(table) < 12


def test_a_wait_says_how_long_is_left(shell):
    file = shell.write("p.json", pipeline(step("nap", "delay", duration="36h30m")))
    window = Window(shell, "run", file, env={"NO_COLOR": "1"}).shows("1d12h left")
    assert not re.search(rb"\x1b\[[0-9;]*m", window.raw)


def test_ctrl_c_gives_the_cursor_back_and_says_how_to_resume(shell):
    window = Window(shell, "run", shell.write("p.json", HOLDS), *PLUGINS).shows("holding")
    window.process.send(signal.SIGINT)
    lines = window.ends(130)
    assert rows(lines) == ["✓ first", "· hold"]
    assert lines[3].startswith("Stopped.")
    assert window.raw.rindex(b"\x1b[?25h") > window.raw.rindex(b"\x1b[?25l")


def test_the_timeline_shows_retries_failures_and_skips_at_any_width(shell):
    steps = [
        call("flaky", "t/flaky", retries=1),
        call("a-step-whose-id-is-far-too-long-to-fit", "t/fail"),
        step("after", "set", ["a-step-whose-id-is-far-too-long-to-fit"], values={"x": 1}),
    ]
    shell("run", shell.write("p.json", pipeline(*steps)), *PLUGINS, "--run-id", "r", status=1)
    for columns in (40, 80, 160):
        lines = Window(shell, "runs", "show", "r", columns=columns).ends()
        first = next(n for n, line in enumerate(lines) if line.startswith("✓ flaky"))
        chart = lines[first : next(n for n, line in enumerate(lines) if "░ waiting" in line)]
        assert re.search("│▓+░+█+ *│", chart[0])
        assert all(line.startswith(("✓ ", "✗ ", "- ", "    ")) for line in chart)
        assert all(
            text in "".join(chart) for text in ("attempt 2", "ValueError: boom", "a step before it failed")
        )


def test_only_a_standard_descriptor_is_measured_as_on_windows(shell):
    measure = "lambda fd=1, real=os.get_terminal_size: real(fd) if fd < 3 else int('bad file descriptor')"
    shell.write("site/sitecustomize.py", f"import os\nos.get_terminal_size = {measure}")
    env = {"PYTHONPATH": os.pathsep.join([str(shell.folder / "site"), *sys.path])}

    assert Window(shell, "validate", shell.write("p.json", ECHO), env=env).ends() == ["p.json: valid"]


def test_progress_in_a_file_is_utf_8_whatever_the_code_page(shell):
    assert "✓ a" in shell("run", shell.write("p.json", ECHO), env={"PYTHONIOENCODING": "cp1252"}).err
