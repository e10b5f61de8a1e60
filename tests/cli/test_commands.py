"""`validate`, `schema`, `signal`, `runs` and `pipelines`."""

import asyncio
import os
import signal

from tests.building import call, pipeline, step
from tests.cli.shell import ASKS, ECHO, PLUGINS, wait_for

HOSTILE = "\x1b]0;title\x07\x9b2J\r[red]x[/red]\u202e"


def test_validate_reports_on_every_file_and_exits_2_if_any_is_invalid(shell):
    good, twice = shell.write("good.json", ECHO), shell.write("twice.yaml", "name: a\nname: b\nsteps: []")
    assert shell("validate", good, "--json").json == {"valid": True, "issues": [], "warnings": []}
    files = shell("validate", good, twice, "gone.json", "--json", status=2).json["files"]
    assert {name: file["valid"] for name, file in files.items()} == {
        good: True,
        twice: False,
        "gone.json": False,
    }
    assert "name: is written twice" in shell("validate", twice, status=2).out


def test_schema_prints_the_schema_of_a_definition(shell):
    assert '"dependsOn"' in shell("schema").out


def test_a_pipeline_is_applied_versioned_switched_and_deleted(shell):
    assert shell("pipelines", "apply", shell.write("p.json", ECHO)).out == "p is at version 1\n"
    assert shell("pipelines", "apply", shell.write("p.json", ASKS), "--json").json["version"] == 2
    assert shell("pipelines", "show", "p", "--version", "1").json == ECHO
    assert shell("pipelines", "disable", "p", "--json").json["enabled"] is False
    assert shell("pipelines", "enable", "p").out == "p is enabled\n"
    shell("pipelines", "delete", "p")
    assert shell("pipelines", "show", "p", "--json", status=2).json["error"]["code"] == "not_found"


def test_disabling_counts_the_queued_runs_and_deleting_can_cancel_them(shell):
    daily = ECHO | {"triggers": [{"type": "cron", "schedule": "0 0 * * *"}]}
    shell("pipelines", "apply", shell.write("p.json", daily))
    shell("pipelines", "backfill", "p", "--from", "2020-01-01", "--to", "2020-01-03")

    assert "3 queued runs will still run" in shell("pipelines", "disable", "p").err
    assert "repeat this with --cancel-queued" in shell("pipelines", "delete", "p").err
    assert "Cancelled 3 queued runs" in shell("pipelines", "delete", "p", "--cancel-queued").err
    assert "there is no pipeline 'p'" in shell("pipelines", "delete", "p", "--cancel-queued", status=2).err
    assert [run["status"] for run in shell("runs", "list", "--json").json["data"]] == ["cancelled"] * 3


def test_apply_stores_nothing_if_a_file_is_invalid_or_two_share_a_name(shell):
    good = shell.write("good.json", ECHO)
    assert "bad.json" in shell.refuses("pipelines", "apply", good, shell.write("bad.json", {}))
    assert "both define 'p'" in shell.refuses("pipelines", "apply", good, shell.write("copy.json", ASKS))
    assert shell("pipelines", "list", "--json").json["data"] == []


def test_apply_stores_a_handler_before_what_names_it_and_nothing_without_it(shell):
    other, alert = (shell.write(f"{name}.json", ECHO | {"name": name}) for name in ("other", "alert"))
    handled = shell.write("p.json", ECHO | {"onFailure": "alert"})

    assert "there is no pipeline 'alert'" in shell.refuses("pipelines", "apply", other, handled)
    assert shell("pipelines", "list", "--json").json["data"] == []
    assert [p["name"] for p in shell("pipelines", "apply", handled, alert, "--json").json] == ["p", "alert"]


def test_a_signal_delivers_its_data_warns_of_a_wrong_name_and_is_refused_after_the_end(shell):
    running = shell.start("run", shell.write("p.json", ASKS), "--run-id", "r").says("To send it")
    following = shell.start("runs", "events", "r", "--follow")
    assert "it takes go" in shell("signal", "r", "og").err
    shell("signal", "r", "go", "--data", "@" + shell.write("data.yml", "ok: true"))
    assert running.ends().json == {"got": {"ok": True}}
    assert "run_completed" in following.ends().out.splitlines()[-1]
    assert "already ended" in shell.refuses("signal", "r", "go")


def test_following_events_ends_with_its_reader_or_on_ctrl_c(shell):
    shell.start("run", shell.write("p.json", ASKS), "--run-id", "r").says("To send it")
    source, sink = os.pipe()
    os.close(source)
    shell("runs", "events", "r", "--follow", stdout=sink)
    os.close(sink)
    following = shell.start("runs", "events", "r", "--follow")
    wait_for(lambda: "signal_waiting" in following.out)
    following.send(signal.SIGINT).ends(130)
    assert shell.statuses() == {"r": "waiting"}


def test_runs_are_listed_newest_first_a_page_at_a_time(shell):
    for run_id in "ab":
        shell("run", shell.write("p.json", ECHO), "--run-id", run_id)
    page = shell("runs", "list", "--limit", "1", "--pipeline", "p")
    assert page.out.splitlines()[1].split()[:3] == ["b", "pipeline.p", "completed"]
    assert shell.statuses("--cursor", page.err.split()[-1]) == {"a": "completed"}


async def test_webhooks_lists_the_requests_of_http_steps(shell, mock):
    file = shell.write("p.json", pipeline(step("a", "http", url=f"{mock.url}/status/503")))
    await asyncio.to_thread(shell.start("run", file).ends, 1)
    assert f"GET {mock.url}/status/503" in shell("runs", "webhooks").out


def test_control_characters_in_users_text_are_escaped(shell):
    steps = [call("a", "t/say", params={"text": HOSTILE}), call("b", "t/fail", params={"text": HOSTILE})]
    file = shell.write("p.json", pipeline(*steps, description=HOSTILE))
    shell("pipelines", "apply", file)
    for process in [
        shell("run", file, *PLUGINS, "--run-id", "r", status=1),
        shell("runs", "show", "r"),
        shell("runs", "list"),
        shell("runs", "events", "r"),
        shell("pipelines", "list"),
        shell("validate", shell.write("bad.json", {HOSTILE: 1}), status=2),
    ]:
        printed = process.out + process.err
        assert "[red]x[/red]" in printed
        assert not set("\x1b\x07\x9b\u202e") & set(printed)
    assert shell("runs", "show", "r", "--json").json["output"] == {"a": HOSTILE}
