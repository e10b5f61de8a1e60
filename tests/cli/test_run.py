"""`stepwell run`: its results, and what it does and does not touch."""

import pytest

from stepwell import Engine
from tests.building import call, pipeline, step
from tests.cli.shell import ASKS, ECHO, PLUGINS, commands_in


def test_a_completed_run_prints_its_output_and_stores_no_pipeline(shell):
    done = shell("run", shell.write("p.json", ECHO), "--input", '{"n": 123456789012345678901234567890}')
    assert done.json == {"got": {"n": 123456789012345678901234567890}}
    assert shell("pipelines", "list", "--json").json["data"] == []


def test_running_a_file_leaves_the_stored_pipeline_of_that_name_as_it_was(shell):
    shell("pipelines", "apply", shell.write("old.json", {**ECHO, "output": {"from": "store"}}))
    assert shell("run", shell.write("new.json", {**ECHO, "output": {"from": "file"}})).json == {
        "from": "file"
    }
    assert shell("run", "p").json == {"from": "store"}


def test_a_failed_run_exits_1_and_prints_a_command_that_shows_where(shell):
    failed = shell("run", shell.write("p.json", pipeline(call("a", "t/fail"))), *PLUGINS, "--json", status=1)
    assert (failed.json["status"], failed.json["steps"]["a"]["error"]) == ("failed", "ValueError: boom")
    assert "raise ValueError(text)" in shell.paste(commands_in(failed.err)[0]).ends().out


@pytest.mark.parametrize("options", [["--json"], []])
def test_what_plugins_and_their_subprocesses_print_stays_off_standard_output(shell, options):
    shell.write("more/loud.py", "print('while loading')")
    file = shell.write("p.json", pipeline(call("a", "t/noisy")))
    done = shell("run", file, *PLUGINS, "--plugins", "more", *options)
    assert done.json.get("output", done.json) == {"a": "done"}
    assert all(text in done.err for text in ("while loading", "printed", "from a subprocess", "unfinished"))


def test_the_same_run_id_prints_the_result_again_and_refuses_any_other_request(shell):
    words = ("run", shell.write("p.json", pipeline(call("a", "t/mark"))), *PLUGINS, "--run-id", "r")
    first = shell(*words, "--input", "1", "--json")
    again = shell(*words, "--json")
    assert again.json == first.json
    assert "already ended" in again.err
    assert "other input" in shell.refuses(*words, "--input", "2")
    assert "another trigger" in shell.refuses(*words, "--trigger", '{"type": "cron"}')
    assert "--new" in shell.refuses(*words, "--new")
    assert (shell.folder / "marks").read_text() == "r\n"


def test_a_run_cancelled_from_another_process_exits_1(shell):
    running = shell.start("run", shell.write("p.json", ASKS), "--run-id", "r", "--json").says("To send it")
    assert shell("runs", "cancel", "r", "--json").json["status"] == "cancelled"
    assert running.ends(1).json["steps"]["ask"]["status"] == "cancelled"


def test_a_run_executes_its_descendants_and_prints_how_to_signal_those_that_wait(shell):
    child = pipeline(step("start", "pipeline", name="grandchild"), name="child")
    grandchild = pipeline(call("a", "t/mark"), step("ask", "signal", ["a"], name="go"), name="grandchild")
    shell("pipelines", "apply", shell.write("c.json", child), shell.write("g.json", grandchild))
    done = shell("run", shell.write("p.json", pipeline(step("start", "pipeline", name="child"))), *PLUGINS)
    assert len((shell.folder / "marks").read_text().split()) == 1
    for command in commands_in(done.err):
        shell.paste(command).ends()
    assert list(shell.statuses().values()) == ["completed"] * 3


async def test_no_command_executes_an_unrelated_run(shell):
    async with Engine(shell.folder / "stepwell.db", dispatch=False) as engine:
        await engine.pipelines.create({**ECHO, "name": "other"})
        await engine.pipelines.run("other", run_id="queued")
    shell("run", shell.write("p.json", ECHO), "--run-id", "mine")
    shell("pipelines", "apply", "p.json")
    shell("signal", "queued", "go")
    shell("runs", "show", "queued")
    assert shell.statuses() == {"mine": "completed", "queued": "pending"}


def test_the_database_comes_from_the_option_and_then_the_environment(shell):
    file, env = shell.write("p.json", ECHO), {"STEPWELL_DB": "env.db"}
    shell("run", file, "--run-id", "a", env=env)
    shell("--db", "option.db", "run", file, "--run-id", "b", "--db-name", "team", env=env)
    assert list(shell.statuses("--db", "env.db")) == ["a"]
    assert list(shell.statuses("--db", "option.db", "--db-name", "team")) == ["b"]
    assert shell.statuses("--db", "option.db") == {}
    assert not (shell.folder / "stepwell.db").exists()


def test_a_plain_run_loads_no_library_that_it_does_not_use(shell):
    done = shell("run", shell.write("p.json", ECHO), env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.err.splitlines()}
    assert loaded & {"apsw", "rich", "yaml", "aiohttp"} == {"apsw"}
