"""Kills real processes that run workflows and typed pipelines."""

import signal
from collections import Counter

import pytest

from tests.building import until
from tests.runtime.processes import PLUGINS


@pytest.fixture(autouse=True)
def short_lease(processes):
    processes.environment["STEPWELL_LEASE"] = "1s"


async def deaths_until_ended(processes, observer, *run_ids):
    """Start a node again whenever one dies."""

    async def have_ended():
        return all([(await observer.workflow.get(run_id)).completed_at for run_id in run_ids])

    async def is_over():
        return node.poll() is not None or await have_ended()

    for deaths in range(20):
        node = processes.node()
        await until(is_over)
        if node.poll() is None:
            await processes.kill(node)
            return deaths
        assert node.returncode == -signal.SIGKILL, processes.output(node, "err")
    raise AssertionError("it never ended")


@pytest.mark.parametrize(("name", "boundaries"), [("as_function", 9), ("as_steps", 6)])
async def test_a_run_killed_at_every_boundary_gives_the_undisturbed_result(
    processes, observer, name, boundaries
):
    calm = processes.command(
        "run", name, "--plugins", PLUGINS, "--run-id", "calm", "--input", '{"kills": false}'
    )
    assert await processes.ended(calm) == 0
    effects = Counter(entry["step"] for entry in processes.ledger())
    await observer.workflow.start(name, {"kills": True}, run_id="killed")

    assert await deaths_until_ended(processes, observer, "killed") == boundaries
    calm, killed = await observer.workflow.get("calm"), await observer.workflow.get("killed")
    assert killed.output == (calm.output | {"kills": True} if name == "as_steps" else calm.output)
    assert [(key, step.status, step.attempts) for key, step in killed.steps.items()] == [
        (key, step.status, step.attempts) for key, step in calm.steps.items()
    ]
    repeats = Counter((entry["step"], entry["key"]) for entry in processes.ledger()[effects.total() :])
    assert [(step, count) for (step, _), count in repeats.items()] == [(step, 2) for step in effects]


@pytest.mark.parametrize("db", ["db_file"], indirect=True)
async def test_a_workflow_whose_own_code_kills_its_process_fails_and_spares_the_others(processes, observer):
    run_ids = ("before", "poison", "after")
    for run_id in run_ids:
        await observer.workflow.start("poison", {"kills": run_id == "poison"}, run_id=run_id)

    assert await deaths_until_ended(processes, observer, *run_ids) == 6
    before, poison, after = [await observer.workflow.get(run_id) for run_id in run_ids]
    assert (before.output, after.output) == ("spared", "spared")
    assert poison.error == "its process died 6 times while its own code ran"
