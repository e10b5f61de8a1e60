"""What the server does for an editor: YAML, missing secrets, and refusals that a form can show."""

import pytest

from stepwell.documents.files import read_definition
from tests.server.asking import ask, sqlite_only

YAML = 'name: p\nui: {a: no, b: 007, c: 7615917337495251231, d: 1.0, e: "1e3", f: 12:30, g: "x\\r\\n"}\n'


@sqlite_only
async def test_yaml_is_read_as_a_file_is_and_written_so_that_it_reads_back(server, tmp_path):
    (file := tmp_path / "p.yaml").write_text(YAML)

    read = await ask(server, "POST /api/pipelines/from-yaml", json={"text": YAML})
    written = await ask(server, "POST /api/pipelines/to-yaml", data=read.text)
    again = await ask(server, "POST /api/pipelines/from-yaml", json={"text": written.json})

    assert repr(read.json) == repr(again.json) == repr(read_definition(file))


@sqlite_only
@pytest.mark.parametrize(
    ("text", "fault"),
    [("a: 1\na: 2", "written twice"), ("a: 1\nb: [", "at line"), ("a: .nan", "definition.a")],
)
async def test_yaml_that_a_file_may_not_hold_is_refused(server, text, fault):
    answer = await ask(server, "POST /api/pipelines/from-yaml", json={"text": text})
    assert (answer.status, fault in answer.text) == (400, True)


async def test_a_secret_is_missing_unless_it_is_stored_or_in_the_environment(server, monkeypatch):
    monkeypatch.setenv("STEPWELL_MASTER_KEY", "ab" * 32)
    monkeypatch.setenv("STEPWELL_SECRET_B", "b")
    await server.engine.secrets.set("A", "a long value")

    assert (
        await ask(server, "POST /api/pipelines/missing-secrets", json={"names": ["A", "B", "C"]})
    ).json == ["C"]


@sqlite_only
@pytest.mark.parametrize(
    ("line", "body", "fault"),
    [
        ("PUT /api/workflows/runs/r/budget", {"dollars": "1$"}, "dollars must be a number, not text"),
        ("PUT /api/secrets/A", {}, "value is required"),
        ("PUT /api/secrets/A", {"value": "a", "valu": 1}, "valu is not a known field"),
        ("POST /api/pipelines/missing-secrets", {"names": [1]}, "names[0] must be text, not a whole number"),
        ("GET /api/pipelines?limit=many", None, "it must be a whole number, not text"),
        ("POST /api/works", {"name": "w", "budget": {"dollars": -1}}, "dollars must be a number that is"),
    ],
)
async def test_a_value_that_does_not_fit_is_refused_in_plain_words(server, line, body, fault):
    message = (await ask(server, line, json=body)).message
    assert (fault in message, "`" in message) == (True, False), message
