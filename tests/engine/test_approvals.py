import asyncio

import pytest

from stepwell import ConflictError, Engine, ForbiddenError, InvalidError, NotFoundError
from tests.building import parked, pipeline, step, until


def gate(id="gate", after=(), **fields):
    return step(id, "approval", after, message="Refund {{input.amount}}?", **fields)


async def asked(engine, *steps):
    run = await engine.pipelines.run(pipeline(*steps), {"amount": 40, "nobody": []})
    return (await parked(engine, run.run_id, "approval")).run_id


async def test_an_approval_is_listed_until_it_is_decided_and_its_output_says_who_decided(engine):
    run_id = await asked(engine, gate())
    (pending,) = await engine.approvals.list()
    decided = await engine.approvals.decide(run_id, "gate", True, {"note": "fine"}, by="finance")
    output = (await engine.workflow.wait(run_id)).output["gate"]

    assert (pending.step, pending.message, pending.status) == ("gate", "Refund 40?", "pending")
    assert output == {"approved": True, "by": "finance", "at": output["at"], "data": {"note": "fine"}}
    assert output["at"].startswith(decided.decided_at.isoformat()[:19])
    assert await engine.approvals.get(run_id, "gate") == decided
    assert not await engine.approvals.list()


async def test_a_rejection_fails_the_step_whatever_its_retries(engine):
    run_id = await asked(engine, gate(retries=3))
    await engine.approvals.decide(run_id, "gate", False, "too much", by="finance")

    assert (
        await engine.workflow.wait(run_id)
    ).error == """step 'gate' failed: rejected by finance: "too much\""""


async def test_repeated_answers_pass_only_one_approval(engine):
    run_id = await asked(engine, gate(), gate("second", ["gate"]))
    clicks = [engine.approvals.decide(run_id, "gate", True, by="finance") for _ in range(10)]
    refusals = [
        answer
        for answer in await asyncio.gather(*clicks, return_exceptions=True)
        if isinstance(answer, ConflictError)
    ]

    assert len(refusals) == 9
    assert "already approved by finance" in str(refusals[0])
    assert [approval.step for approval in await until(engine.approvals.list)] == ["second"]


async def test_an_approval_cannot_be_passed_early_or_by_a_signal(engine):
    run_id = await asked(engine, gate(), gate("second", ["gate"]))
    await engine.workflow.send_signal(run_id, "gate", {"approved": True})

    with pytest.raises(NotFoundError, match="not yet"):
        await engine.approvals.decide(run_id, "second", True, by="finance")
    assert (await engine.workflow.get(run_id)).steps["gate"].status == "waiting"


async def test_only_its_approvers_may_decide_and_a_yes_must_fit_its_schema(engine):
    run_id = await asked(engine, gate(approvers=["finance"], schema={"required": ["reference"]}))

    with pytest.raises(ForbiddenError, match="only finance may decide"):
        await engine.approvals.decide(run_id, "gate", True, {"reference": 1}, by="sales")
    with pytest.raises(InvalidError, match="reference"):
        await engine.approvals.decide(run_id, "gate", True, by="finance")
    assert (await engine.approvals.decide(run_id, "gate", False, by="finance")).status == "rejected"


async def test_approvers_from_data_that_names_nobody_fail_the_step(engine):
    run = await engine.pipelines.run(
        pipeline(gate(approvers="{{input.nobody}}")), {"amount": 1, "nobody": []}
    )

    assert "approvers must come to one or more names" in (await engine.workflow.wait(run.run_id)).error


async def test_an_answer_to_a_cancelled_run_is_told_so(engine):
    run_id = await asked(engine, gate())
    await engine.workflow.cancel(run_id)

    with pytest.raises(ConflictError, match="too late: the run has been stopped"):
        await engine.approvals.decide(run_id, "gate", True, by="finance")
    assert not await engine.approvals.list(run_id=run_id)
    assert await engine.workflow.prune(0) == 1


@pytest.mark.virtual_time
async def test_an_answer_counts_from_when_it_was_given_even_if_no_node_is_running(memory):
    async with Engine(memory) as engine:
        timely, late = [await asked(engine, gate(timeout=60)) for _ in range(2)]
    async with Engine(memory, dispatch=False) as engine:
        await asyncio.sleep(59)
        await engine.approvals.decide(timely, "gate", True, by="finance")
        await asyncio.sleep(60)
        with pytest.raises(ConflictError, match="too late: the approval timed out"):
            await engine.approvals.decide(late, "gate", True, by="finance")
    async with Engine(memory) as engine:
        assert (await engine.workflow.wait(timely)).status == "completed"
        assert "timed out after 60 s with no answer" in (await engine.workflow.wait(late)).error


async def test_each_map_item_has_its_own_approval_and_an_earlier_step_can_link_to_it(db):
    steps = [step("tell", "set", values={"link": "{{links.gate}}"}), gate(after=["tell"])]
    each = step("each", "map", items=[1, 2], steps=steps, output="{{vars.link}}", maxFailures=1)
    async with Engine(db, public_url="https://flows.test/", db_name="team") as engine:
        run_id = await asked(engine, each)
        await engine.approvals.decide(run_id, "each[0].gate", False, by="finance")
        await engine.approvals.decide(run_id, "each[1].gate", True, by="finance")

        link = f"https://flows.test/approvals/{run_id}/each%5B1%5D.gate?dbName=team"
        assert (await engine.workflow.wait(run_id)).output == {"each": [None, link]}
