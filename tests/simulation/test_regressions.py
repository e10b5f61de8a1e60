"""Faults of the engine at the commit, each shown directly, with no seed."""

import asyncio

import pytest

from stepwell import Engine, MemoryDatabase, StorageError
from stepwell.store.database import LostReplyError
from tests.building import pipeline, step
from tests.virtual_loop import loop_clock

pytestmark = pytest.mark.virtual_time


class Unreliable(MemoryDatabase):
    refuses_reads = False
    loses_next_reply = False

    async def read(self, transaction):
        if self.refuses_reads:
            raise StorageError("the read was refused")
        return await super().read(transaction)

    async def write(self, transaction, **hints):
        result = await super().write(transaction, **hints)
        if self.loses_next_reply:
            self.loses_next_reply = False
            raise LostReplyError("the reply was lost")
        return result


async def test_a_refused_read_delays_a_child_step_and_does_not_fail_it():
    database = Unreliable(loop_clock())
    parent = pipeline(step("spawn", "workflow", name="child"))
    async with Engine(database) as engine:
        await engine.pipelines.create(parent)
        await engine.pipelines.run("p", run_id="r")
        database.refuses_reads = True
        await asyncio.sleep(5)
        database.refuses_reads = False

        assert (await engine.workflow.wait("r")).status == "completed"
        assert len(await engine.workflow.list(parent_run_id="r")) == 1


async def test_a_signal_arrives_once_when_the_reply_to_a_nodes_only_commit_is_lost():
    database = Unreliable(loop_clock())
    async with Engine(database) as engine:
        await engine.pipelines.run(pipeline(step("gate", "signal", name="go")), run_id="r")

    async with Engine(database, dispatch=False) as sender:
        database.loses_next_reply = True
        sending = asyncio.create_task(sender.workflow.send_signal("r", "note"))
        await asyncio.sleep(0)
    await sending

    async with Engine(database) as engine:
        await engine.idle()
        assert [event.type for event in await engine.workflow.events("r")].count("signal_arrived") == 1
