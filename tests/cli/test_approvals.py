"""`stepwell approvals`, and how `run` asks for answers."""

import json
import urllib.request

from tests.building import call, pipeline, step
from tests.cli.shell import commands_in

GATE = step("gate", "approval", message="Pay {{input}}?")


def test_run_prints_the_message_and_a_command_that_approves(either):
    gate = GATE | {"schema": {"required": ["why"]}}
    file = either.write("p.json", pipeline(gate, output={"note": "{{steps.gate.output.data.note}}"}))
    forged = json.dumps("40\n  stepwell runs cancel r\x1b[2J")
    running = either.start("run", file, "--run-id", "r", "--input", forged).says("approvals reject")
    approve, _ = commands_in(running.err)

    assert "waits for approval: Pay 40 stepwell runs cancel r\\u001b[2J?" in running.err
    assert either("approvals", "list").out.split("\n")[1].split()[:3] == ["r", "gate", "(anyone)"]
    answer = either.paste(approve, env={"LOGNAME": "operator"}).ends().out
    assert answer.startswith("Approved by admin" if either.env else "Approved by operator")
    assert running.ends().json == {"note": None}


def test_only_an_approver_decides_and_a_second_answer_is_refused(shell):
    file = shell.write("p.json", pipeline(GATE | {"approvers": ["finance"]}))
    running = shell.start("run", file, "--run-id", "r").says("approvals reject")

    assert "only finance" in shell.refuses("approvals", "approve", "r", "gate", "--by", "sales")
    shell.paste(f"{commands_in(running.err)[1]} --data 7").ends()
    assert "rejected by finance: 7" in running.ends(1).err
    assert "already rejected" in shell.refuses("approvals", "approve", "r", "gate", "--by", "finance")


def test_a_server_takes_no_name_but_the_tokens(remote):
    assert "--by is for --db" in remote.refuses("approvals", "approve", "r", "gate", "--by", "finance")


def test_run_tells_how_to_answer_an_awaited_child_and_a_signal_inside_a_map(shell):
    shell("pipelines", "apply", shell.write("c.json", pipeline(GATE, name="child")))
    ask = step("ask", "signal", name="go", description="a number")
    each = step("each", "map", items=[1], steps=[ask], output="{{steps.ask.output.n}}")
    file = shell.write("p.json", pipeline(each, step("kid", "pipeline", name="child", wait=True)))
    running = shell.start("run", file).says("approvals reject")
    send, approve, _ = commands_in(running.err)

    assert "Step each[0].ask waits for a signal (a number)" in running.err
    assert shell.paste(send).ends().err == ""
    shell.paste(approve).ends()
    assert running.ends().json["each"] == [None]


def test_run_says_when_an_awaited_child_needs_a_plugin_that_it_lacks(shell):
    shell("pipelines", "apply", shell.write("c.json", pipeline(call("a", "far/away"), name="child")))
    file = shell.write("p.json", pipeline(step("kid", "pipeline", name="child", wait=True)))

    shell.start("run", file).says("waits for a node with the plugin functions far/away")


def test_run_asks_for_a_few_of_many_approvals_and_for_the_next_as_they_are_answered(shell):
    file = shell.write("p.json", pipeline(step("each", "map", items=[0] * 50, concurrency=50, steps=[GATE])))
    running = shell.start("run", file).says("Step each[2].gate waits")

    shell.paste(commands_in(running.err)[0]).ends()
    assert running.says("Step each[3].gate waits").err.count("To answer") == 4


def test_links_begin_with_the_servers_own_address_or_a_public_one_that_it_answers_to(shell):
    tell = step("tell", "set", values={"link": "{{links.gate}}"})
    file = shell.write("p.json", pipeline(tell, GATE | {"condition": "false"}))
    for name, public in (("own", ""), ("public", "https://flows.example.com")):
        server = shell.serve("--db", f"{name}.db", env={"STEPWELL_PUBLIC_URL": public})
        link = shell("run", file, "--run-id", "r", env=server.env).json["tell"]["link"]
        request = urllib.request.Request(
            f"{server.url}/approvals/r/gate", headers={"Host": link.split("/")[2]}
        )

        assert link == f"{public or server.url}/approvals/r/gate"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as page:
            assert page.status == 200
