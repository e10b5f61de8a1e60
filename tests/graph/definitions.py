"""Valid definitions to start from."""

import json
from pathlib import Path

import yaml

from tests.building import pipeline, step

ROOT = Path(__file__).parents[2]

EVERY_FIELD = pipeline(
    step("call", "plugin", target="a/b", params={"k": "{{secrets.K}}"}, retries=1, timeout=1.5, ui={}),
    step("set", "set", ["call"], values={"n": "{{steps.call.output.n}}"}, condition="{{input.n}} > 1"),
    step("wait", "delay", ["set"], duration="1h30m", description="Cools off."),
    step("gate", "signal", name="go", onError="continue"),
    step(
        "send",
        "http",
        ["wait", "gate"],
        url="https://{{input.host}}/{{vars.n}}",
        method="put",
        headers={"X-N": 1},
        body=["{{vars.n}}"],
        allowHosts=["*.a.test"],
        followRedirects=True,
    ),
    step("sub", "pipeline", name="audit", input={"run": "{{run.id}}"}),
    step("job", "workflow", name="heavy", condition=False, wait=True),
    step(
        "ask",
        "approval",
        ["sub", "job"],
        join="any",
        message="Go?",
        approvers=["finance"],
        schema={},
        undo={"type": "plugin", "target": "a/b"},
    ),
    step(
        "each",
        "map",
        items="{{input.rows ?? []}}",
        concurrency=2,
        maxFailures=1,
        output="{{steps.pages.output}}",
        steps=[
            step(
                "pages",
                "loop",
                until="{{index}} > 2",
                maxIterations=9,
                steps=[
                    step(
                        "get",
                        "http",
                        url="https://a.test/{{item}}",
                        query={"after": "{{previous}}"},
                        retries=2,
                        retryOn=[429],
                        acceptStatus=[404],
                        responseHeaders=["Link"],
                        backoff={"type": "exponential", "delay": "1s", "max": "1m", "jitter": 0.2},
                        rateLimit={"key": "a", "limit": 5, "per": "1s"},
                    )
                ],
            )
        ],
    ),
    step("stop", "fail", message="No."),
    triggers=[
        {"type": "cron", "schedule": "0 9 * * 1-5", "timezone": "Europe/Berlin", "catchUp": "all"},
        {"type": "collection", "database": "default", "collection": "notes", "actions": ["create"]},
    ],
    options={
        "concurrency": 2,
        "maxConcurrentRuns": 2,
        "holdTurn": True,
        "concurrencyKey": "{{input.customer}}",
        "maxEvents": 99,
        "executionTimeout": 10**8,
    },
    output={"n": "{{vars.n}}"},
    inputSchema={},
    onFailure="alert",
    enabled=False,
    description="Uses every field.",
    ui={"zoom": 2},
    **{"$schema": "pipeline.schema.json"},
)


def shipped_definitions():
    """Return the examples and the valid conformance cases, by name."""
    cases = json.loads((ROOT / "tests/engine/conformance.json").read_text("utf-8"))
    found = {case["name"]: case["definition"] for case in cases if case["expect"].get("valid", True)}
    for suffix, parse in {"json": json.loads, "yaml": yaml.safe_load}.items():
        found |= {file.name: parse(file.read_text("utf-8")) for file in ROOT.glob(f"examples/*.{suffix}")}
    return found


def positions(value, path=()):
    """Yield the path of every part of `value`."""
    parts = value.items() if type(value) is dict else enumerate(value) if type(value) is list else ()
    for key, part in parts:
        yield (*path, key)
        yield from positions(part, (*path, key))


def changed(definition, path, change):
    """Return a copy of the definition with `change(container, key)` applied at `path`."""
    container = copy = json.loads(json.dumps(definition))
    for key in path[:-1]:
        container = container[key]
    change(container, path[-1])
    return copy
