"""The cases of conformance.json, whose expected values are model-labelled."""

import json
from pathlib import Path

import pytest

from stepwell import InvalidError
from tests.building import event_types, until
from tests.server.asking import sqlite_only
from tests.serving import served

CASES = json.loads(Path(__file__).with_name("conformance.json").read_text("utf-8"))


@pytest.fixture(params=["embedded", "served"])
async def api(request, engine):
    if request.param == "embedded":
        yield engine
        return
    async with served(engine) as server:
        yield server.client


def cases(valid):
    return [
        pytest.param(case, id=case["name"]) for case in CASES if case["expect"].get("valid", True) == valid
    ]


# The server does not depend on the kind of database, so it is tested only on SQLite.
@pytest.mark.parametrize(
    ("api", "db"), [("embedded", "db_file"), ("embedded", "db_url"), ("served", "db_file")], indirect=True
)
@pytest.mark.parametrize("case", cases(valid=True))
async def test_a_valid_case_runs_as_expected(case, api, mock):
    definition = json.loads(json.dumps(case["definition"]).replace("http://MOCK", mock.url))
    await api.pipelines.create(definition)
    run_id = (await api.pipelines.run(definition["name"], case["input"])).run_id

    async def waits_for_a_signal():
        return any(event.type == "signal_waiting" for event in await api.workflow.events(run_id))

    for signal in case.get("signals", ()):
        if signal["when"] == "parked":
            await until(waits_for_a_signal)
        await api.workflow.send_signal(run_id, signal["name"], signal["data"])
    run, expect = await api.workflow.wait(run_id), case["expect"]

    assert run.status == expect["status"], run.error
    assert {key: step.status for key, step in run.steps.items()} == expect["steps"]
    if "output" in expect:
        assert json.dumps(run.output, sort_keys=True) == json.dumps(expect["output"], sort_keys=True)
    for key, types in expect.get("events", {}).items():
        assert await event_types(api, run_id, key) == types
    assert await api.workflow.get(run_id) == run


@sqlite_only
@pytest.mark.parametrize("case", cases(valid=False))
async def test_an_invalid_case_is_refused_at_its_step(case, api):
    validation = await api.pipelines.validate(case["definition"])

    assert not validation.valid
    assert case["expect"]["step"] in [issue.step for issue in validation.issues]
    with pytest.raises(InvalidError) as refusal:
        await api.pipelines.create(case["definition"])
    assert refusal.value.issues == validation.issues
