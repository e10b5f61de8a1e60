"""The snippets and examples of the pipelines specification, read from it, with only their hosts changed."""

import ast
import json
import re
from pathlib import Path

import pytest

from stepwell import Plugin, Worker, WorkflowContext, workflow
from tests.building import every_run, parked, until

SPECIFICATION = Path(__file__).parents[3] / "shared" / "seeds" / "001_8063906bad1e300b.txt"
SAMPLE = {"collection": "notes", "record": {"id": "n1"}}

pytestmark = pytest.mark.skipif(
    not SPECIFICATION.exists(), reason="the shared data is not beside the checkout"
)

indexer, reports = Plugin("indexer"), Plugin("reports")


@indexer.function
async def reindex(collection: str, id: str) -> dict[str, int]:
    return {"count": 1}


@reports.function
async def weekly() -> str:
    return "report"


@workflow("heavy-job")
async def heavy_job(ctx: WorkflowContext, page: int) -> dict[str, int]:
    return await ctx.step(lambda: {"rows": page * 10})


@pytest.fixture
def engine_options():
    return {"plugins": [indexer, reports]}


@pytest.fixture
def excerpt(mock):
    text = re.sub(r"https://\w+\.example\.com", f"{mock.url}/echo", SPECIFICATION.read_text("utf-8"))
    return lambda pattern: re.search(pattern, text, re.DOTALL | re.MULTILINE)[1]


@pytest.fixture
def example(excerpt):
    return lambda title: excerpt(rf"^{title}\n.*?^(\{{.*?^\}})")


@pytest.fixture(params=["python", "node"])
def call(request, server, node):
    """A function that calls a method, named as in Python, of the Python or the TypeScript client."""

    async def in_python(method, *arguments):
        namespace, name = method.split(".")
        await getattr(getattr(server.client, namespace), name)(*arguments)

    async def in_node(method, *arguments):
        await node.run(f"await client.{method.replace('_signal', 'Signal')}(...{json.dumps(arguments)});")

    return in_python if request.param == "python" else in_node


async def only_run(engine):
    [run] = await until(lambda: every_run(engine))
    return await engine.workflow.wait(run.run_id, timeout=60)


async def bodies(mock):
    return [await request.json() for request in mock.requests]


async def test_the_typescript_snippet_fails_naming_the_trigger_and_completes_with_a_sample(
    node, excerpt, mock
):
    snippet = excerpt(r"^(const pipeline = .*?)console\.log\(run\.runId\);")

    failed, completed = await node.run(f"""{snippet}
        print(await client.workflow.wait(run.runId));
        const sampled = await client.pipelines.run("note-intake", {{}}, {{ trigger: {json.dumps(SAMPLE)} }});
        print(await client.workflow.wait(sampled.runId));
    """)

    assert (failed["status"], "trigger.collection" in failed["error"]) == ("failed", True)
    assert (completed["status"], await bodies(mock)) == ("completed", [{"id": "n1"}])


async def test_the_typescript_snippet_and_the_examples_type_check(nodes, excerpt, example):
    start = 'import { Client } from "stepwell";\ndeclare const client: Client, runId: string;\n'
    titles = ["The Definition", "Index and notify on new records", "Human approval gate", "Fan-out to a .*?"]
    creations = "".join(f"await client.pipelines.create({example(title)});\n" for title in titles)
    snippets = excerpt(r"^(const pipeline = .*?runId\);)") + excerpt(
        r"^(await client.workflow.sendSignal.*?)$"
    )

    assert await nodes.type_errors(start + snippets + creations) == ""


async def test_the_python_snippet_fails_naming_the_trigger_and_completes_with_a_sample(server, excerpt, mock):
    snippet = excerpt(r"^(pipeline = await .*?True\}\))")
    client = server.client

    await eval(
        compile(snippet, "snippet", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names := {"client": client}
    )

    failed = await client.workflow.wait(names["run"].run_id, timeout=60)
    sampled = await client.pipelines.run("note-intake", {"priority": True}, trigger=SAMPLE)
    assert (failed.status, "trigger.collection" in failed.error) == ("failed", True)
    assert (await client.workflow.wait(sampled.run_id, timeout=60)).status == "completed"
    assert [request.path for request in mock.requests] == ["/echo/notes"]


async def test_the_signal_snippet_approves_a_run(node, engine, excerpt):
    gate = json.loads(excerpt(r'^(\{ "id": "approve", .*?\})$'))
    await engine.pipelines.run({"name": "p", "steps": [gate]}, run_id="r")

    await node.run('const runId = "r";' + excerpt(r"^(await client.workflow.sendSignal.*?)$"))

    assert (await only_run(engine)).output["approve"]["ok"] is True


async def test_a_new_record_is_indexed_and_announced(call, engine, example, mock):
    await call("pipelines.create", json.loads(example("Index and notify on new records")))

    await call("records.create", "notes", {"id": "n1", "text": "hello"})

    assert (await only_run(engine)).output == {"indexed": 1}
    assert await bodies(mock) == [{"id": "n1", "text": "hello"}]


async def test_a_report_is_published_once_it_is_approved(call, engine, example, mock):
    await call("pipelines.create", json.loads(example("Human approval gate")))
    await call("pipelines.run", "weekly-report")
    run_id = (await every_run(engine))[-1].run_id
    await parked(engine, run_id)
    assert mock.requests == []

    await call("workflow.send_signal", run_id, "publish-approval", {"by": "editor"})

    assert (await engine.workflow.wait(run_id, timeout=60)).status == "completed"
    assert await bodies(mock) == [{"approvedBy": "editor"}]


@pytest.mark.parametrize("worker", ["python-worker", "node-worker"])
async def test_pages_fan_out_to_a_worker(call, worker, server, node, engine, example):
    await call("pipelines.create", json.loads(example("Fan-out to a worker workflow")))
    await call("pipelines.run", "bulk-backfill")
    [parent] = await every_run(engine, workflow_name="pipeline.bulk-backfill")
    assert (await engine.workflow.wait(parent.run_id, timeout=60)).output == {"done": {"queued": True}}
    children = await every_run(engine, parent_run_id=parent.run_id)

    async def rows():
        return {(await engine.workflow.wait(child.run_id, timeout=60)).output["rows"] for child in children}

    if worker == "node-worker":
        node.worker()
        assert await rows() == {10, 20}
    else:
        async with Worker(server.url, server.token, workflows=[heavy_job]):
            assert await rows() == {10, 20}
