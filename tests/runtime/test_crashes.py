"""Kills real processes that share one database."""

import asyncio
import json
import random
import resource
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from tests.building import call, parked, pipeline, step, until

REAL_GRAPHS = Path(__file__).parents[3] / "shared" / "data" / "dags"


def load_graph(name):
    """Return a graph, as a mapping from each task to its parents."""
    if name == "random":
        rng = random.Random(1)
        return {
            f"s{n}": [f"s{p}" for p in rng.sample(range(n), min(n, rng.randrange(4)))] for n in range(300)
        }
    if not REAL_GRAPHS.is_dir():
        pytest.skip("the WfCommons graphs are not beside this checkout")
    return {task["id"]: task["parents"] for task in json.loads((REAL_GRAPHS / f"{name}.json").read_text())}


@pytest.mark.parametrize("name", ["random", "montage-103", "seismology-1001", "montage-2122"])
async def test_a_graph_killed_at_random_moments_loses_and_repeats_nothing(name, processes, observer):
    graph, rng = load_graph(name), random.Random(name)
    last = step("last", "plugin", list(graph), target="t/work", params={"held_by": "hold"})
    definition = pipeline(*(call(id, "t/work", graph[id], params={"seconds": 0.002}) for id in graph), last)
    (processes.folder / "hold").touch()
    completed_at_kills = []
    for count in sorted(rng.sample(range(1, len(graph)), 4)):
        process = processes.run(definition)
        await until(lambda count=count: len(processes.ledger("begin")) >= count)
        await asyncio.sleep(rng.random() * 0.004)
        await processes.kill(process)
        (run,) = await observer.workflow.list()
        steps = (await observer.workflow.get(run.run_id)).steps
        completed_at_kills.append(
            (len(processes.ledger()), {id for id in steps if steps[id].status == "completed"})
        )
    (processes.folder / "hold").unlink()
    process = processes.run(definition)

    assert await processes.ended(process) == 0
    assert f"Resuming run {run.run_id}" in processes.output(process, "err")
    ledger, ended, keys = processes.ledger(), set(), {}
    for entry in ledger:
        if entry["what"] == "end":
            ended.add(entry["step"])
        assert ended.issuperset(graph.get(entry["step"], graph))
        assert keys.setdefault(entry["step"], entry["key"]) == entry["key"]
    assert ended == {*graph, "last"}
    assert len(set(keys.values())) == len(keys)
    for position, completed in completed_at_kills:
        assert completed.isdisjoint(entry["step"] for entry in ledger[position:])
    assert len(processes.ledger("begin")) <= len(ended) + 4 * len(completed_at_kills)


async def test_concurrency_slots_neither_leak_nor_overshoot_across_a_cancel_and_a_kill(processes, observer):
    (processes.folder / "hold").touch()
    await observer.pipelines.create(
        pipeline(call("a", "t/work", params={"held_by": "hold", "seconds": 0.02}))
    )
    for number in "12345":
        await observer.pipelines.run("p", run_id=number)
    node = processes.node()
    await until(processes.ledger)
    await observer.workflow.cancel("3")
    await processes.kill(node)
    await parked(observer, "1", on="node")

    (processes.folder / "hold").unlink()
    processes.node(), processes.node()
    statuses = [(await observer.workflow.wait(number)).status for number in "12345"]

    assert statuses == ["completed", "completed", "cancelled", "completed", "completed"]
    assert "".join(entry["run"] + entry["what"][0] for entry in processes.ledger()) == "1b1b1e2b2e4b4e5b5e"


async def test_a_step_that_kills_its_process_fails_and_spares_the_runs_beside_it(processes, observer):
    bystander = pipeline(call("a", "t/work", params={"seconds": 0.3}), name="bystander")
    await observer.pipelines.create({**bystander, "options": {"maxConcurrentRuns": 3}})
    await observer.pipelines.create(pipeline(call("a", "t/exit_process", retries=2)))
    for run_id in ("before", "poison", "after"):
        await observer.pipelines.run("p" if run_id == "poison" else "bystander", run_id=run_id)

    for _ in range(6):
        assert await processes.ended(processes.node()) == 9
        await parked(observer, "poison", on="node")

    assert await processes.ended(processes.node(until_idle=True)) == 0
    poison = await observer.workflow.get("poison")
    assert (poison.status, poison.steps["a"].attempts) == ("failed", 1)
    assert "died 6 times" in poison.error
    assert Counter(entry["run"] for entry in processes.ledger("begin"))["poison"] == 6
    assert [(await observer.workflow.get(run_id)).status for run_id in ("before", "after")] == [
        "completed"
    ] * 2


async def test_a_living_node_takes_over_from_one_that_dies_beside_it(processes, observer):
    (processes.folder / "hold").touch()
    nodes = [processes.node(), processes.node()]
    await observer.pipelines.run(pipeline(call("a", "t/work", params={"held_by": "hold"})), run_id="r")
    (first,) = await until(processes.ledger)
    await processes.kill(next(node for node in nodes if node.pid == first["pid"]))
    (processes.folder / "hold").unlink()

    assert (await observer.workflow.wait("r")).status == "completed"
    assert {entry["pid"] for entry in processes.ledger()} == {node.pid for node in nodes}


async def test_killing_three_nodes_duplicates_no_child_and_breaks_no_concurrency_limit(processes, observer):
    work = {"params": {"seconds": 0.002}}
    await observer.pipelines.create(
        pipeline(call("a", "t/work", **work), call("b", "t/work", ["a"]), name="serial")
    )
    steps = [
        call("work", "t/work", **work),
        step("nap", "delay", ["work"], duration="20ms"),
        step("gate", "signal", name="go"),
        step("child", "pipeline", ["nap", "gate"], name="serial"),
    ]
    await observer.pipelines.create(pipeline(*steps, options={"maxConcurrentRuns": 8}))
    nodes = [processes.node() for _ in range(3)]
    run_ids = [str(number) for number in range(120)]
    for number, run_id in enumerate(run_ids):
        await observer.pipelines.run("p", run_id=run_id)
        await observer.workflow.send_signal(run_id, "go")
        if number % 30 == 29:
            busy = await until(
                lambda: {entry["pid"] for entry in processes.ledger()} & {n.pid for n in nodes}
            )
            victim = next(node for node in nodes if node.pid in busy)
            await processes.kill(victim)
            nodes[nodes.index(victim)] = processes.node()

    parents = [await observer.workflow.wait(run_id) for run_id in run_ids]
    children = [await observer.workflow.wait(parent.output["child"]["runId"]) for parent in parents]
    assert {run.status for run in parents + children} == {"completed"}
    assert len(await observer.workflow.list(workflow_name="pipeline.serial", limit=1000)) == len(run_ids)
    spans = sorted((child.started_at, child.completed_at) for child in children)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))


@pytest.mark.parametrize("db", ["db_file"], indirect=True)
async def test_a_disk_that_fills_gives_one_message_and_the_run_resumes_later(processes):
    steps = [call(f"s{n}", "t/pad", [f"s{n - 1}"] * bool(n), params={"size": 200_000}) for n in range(12)]
    definition = pipeline(*steps, output={})

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_200_000, 1_200_000))

    process = processes.run(definition, preexec_fn=small_disk)
    assert await processes.ended(process) == 2
    complaints = [
        line for line in processes.output(process, "err").splitlines()[1:] if not line.startswith("✓")
    ]
    assert len(complaints) == 1
    assert "full" in complaints[0]
    assert "To resume" in complaints[0]
    assert 1 < len(processes.ledger()) < 12

    assert await processes.ended(processes.run(definition)) == 0
    assert len(processes.ledger()) == 13
