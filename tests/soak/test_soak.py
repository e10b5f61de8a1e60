"""Runs a small soak on each database, and shows that each of its checks can fail."""

import asyncio
import copy

import pytest

from tests.soak.checks import CHECKS, run_checks
from tests.soak.runner import soak


@pytest.fixture(scope="module")
def on_sqlite(tmp_path_factory):
    return asyncio.run(
        soak(tmp_path_factory.mktemp("soak"), sqlite=True, runs=200, kills=3, pauses=1, restarts=0)
    )


def failures(evidence):
    return {name: found for name, found in run_checks(evidence).items() if found}


def test_kills_and_pauses_lose_and_repeat_nothing_on_sqlite(on_sqlite):
    evidence, counts = on_sqlite

    assert failures(evidence) == {}
    assert counts["steps interrupted"] >= counts["steps in flight at kills"] >= 3


async def test_kills_pauses_and_a_restart_lose_and_repeat_nothing_on_postgres(tmp_path):
    evidence, counts = await soak(tmp_path, sqlite=False, runs=200, kills=2, pauses=1, restarts=1)

    assert failures(evidence) == {}
    assert counts["steps interrupted"] >= 2


def lose_a_run(evidence):
    del evidence.runs["1"]


def leave_a_run_waiting(evidence):
    evidence.runs["1"].status = "waiting"


def log_past_the_end(evidence):
    evidence.logs["1"].append(evidence.logs["1"][-1])


def deliver_a_signal_twice(evidence):
    evidence.logs["1"] += evidence.events("1", "signal_arrived")


def run_a_completed_step_again(evidence):
    evidence.executions["1", "first"] += evidence.executions["1", "first"][:1] * 10


def replace_a_result(evidence):
    evidence.events("1", "step_completed", "first")[0].data["output"] = "another"


def change_a_key(evidence):
    executions = evidence.executions["1", "first"]
    executions.append(executions[0]._replace(idempotency_key="another"))


def double_a_child(evidence):
    evidence.runs["twin"] = evidence.runs[evidence.output("1", "child")["runId"]]


def start_two_turns_together(evidence):
    children = [evidence.output(parent, "child")["runId"] for parent in ("0", "10")]
    one, other = (evidence.events(child, "run_started")[0] for child in children)
    one.created_at = other.created_at = min(one.created_at, other.created_at)


DAMAGE = [
    lose_a_run,
    leave_a_run_waiting,
    log_past_the_end,
    deliver_a_signal_twice,
    run_a_completed_step_again,
    replace_a_result,
    change_a_key,
    double_a_child,
    start_two_turns_together,
]


@pytest.mark.parametrize(("check", "damage"), list(zip(CHECKS, DAMAGE, strict=True)))
def test_each_check_notices_its_kind_of_damage(on_sqlite, check, damage):
    evidence = copy.deepcopy(on_sqlite[0])
    damage(evidence)

    assert check(evidence)
