"""`runs retry` and `runs budget`."""

from tests.building import pipeline, step
from tests.cli.shell import PLUGINS, commands_in


def adding(path):
    return pipeline(
        step("a", "set", values={"n": 1}), step("b", "set", ["a"], values={"m": f"{{{{{path}}}}}"})
    )


def test_a_file_is_fixed_and_its_run_retried_after_a_dry_run(shell):
    shell("run", shell.write("p.json", adding("input.missing")), "--run-id", "r", status=1)
    shell.write("p.json", adding("vars.n"))

    dry = shell("runs", "retry", "r", "--file", "p.json", "--dry-run").out
    assert "it failed: {{input.missing}} is missing" in dry and "1 would run, 1 would be reused" in dry
    assert shell.statuses() == {"r": "failed"}

    again = shell.paste(commands_in(shell("runs", "retry", "r", "--file", "p.json").err)[0]).ends()
    assert again.json == {"b": {"m": 1}} and "reused" in again.err
    assert "already been retried" in shell.refuses("runs", "retry", "r")
    assert "retried by " in shell("runs", "list").out
    assert "--plugins" in commands_in(shell("runs", "retry", "r", "--again", *PLUGINS).err)[0]


def test_a_budget_is_given_shown_and_changed(shell):
    shell("run", shell.write("p.json", adding("vars.n")), "--run-id", "r", "--max-dollars", "2.5")

    assert "$0.0000 of $2.5000, and 0 tokens" in shell("runs", "budget", "r").out
    changed = shell("runs", "budget", "r", "--max-tokens", "9", "--json").json
    assert changed["budget"] == {"dollars": 2.5, "tokens": 9}
    written = shell("runs", "budget", "r", "--max-dollars", "$1", "--max-tokens", "10,000", "--json").json
    assert written["budget"] == {"dollars": 1, "tokens": 10_000}
    assert "not an amount" in shell.refuses("runs", "budget", "r", "--max-dollars", "1,5")
    assert "bad budget" in shell.refuses("runs", "budget", "r", "--max-dollars", "nan")
