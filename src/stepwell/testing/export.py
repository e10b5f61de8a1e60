"""From an ended run to a test that repeats it: each effect's logged outcomes become its mock."""

import contextlib
import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import UNSET

from stepwell.engine.views import Event, Run
from stepwell.errors import ConflictError, InvalidError
from stepwell.graph.paths import spell
from stepwell.kernel.events import is_inner_key
from stepwell.kernel.instants import rfc3339
from stepwell.kernel.values import Json, decode, encode
from stepwell.plugins.registry import Sources
from stepwell.testing.matching import ANY, INSTANT, differences
from stepwell.testing.names import CHILDREN, EFFECTS, steps_of, without_indexes
from stepwell.testing.redaction import redact
from stepwell.testing.scenario import Scenario

_ENDS = ("step_completed", "step_retrying", "step_failed", "step_cancelled")
_VOLATILE = re.compile(rf"{INSTANT}|[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}")
_UNANSWERED = re.compile(r"timed out after [\d,.e+]+ s|the run (timed out after|reached its limit of) ")
_REJECTION = re.compile(r"rejected by (.*?)(?:: ([\[{\"\dtfn-].*))?", re.DOTALL)


class Export(NamedTuple):
    test: dict[str, Json]
    """As a file holds it. `Scenario(**test)` takes it too."""
    notes: list[str]


def export_run(run: Run, events: Iterable[Event], *, plugins: Sources = ()) -> Export:
    """The test is tried, which for a workflow or a typed pipeline takes its `plugins`."""
    if run.completed_at is None:
        raise ConflictError(f"run {run.run_id} is still {run.status}; export it once it has ended")
    context, log = run.execution_context, _Log(run)
    for event in events:
        log.read(event)
    test = {
        "description": f"Run {run.run_id} of {run.workflow_name.removeprefix('pipeline.')}",
        **({"pipeline": context.definition} if context.definition else {"workflow": run.workflow_name}),
        "runId": run.run_id,
        "startsAt": rfc3339(log.start),
        "input": run.input,
        "trigger": context.trigger if context.definition and context.trigger != {"type": "manual"} else None,
        "mocks": log.mocks,
        "signals": log.signals,
        "approvals": log.approvals,
        "cancelAt": log.cancel_at,
        "expect": {"status": run.status, "output": run.output, "error": run.error, "steps": log.steps},
    }
    test = decode(encode(test))  # A copy.
    test.get("pipeline", {}).pop("triggers", None)
    redact(test)
    test["mocks"] = {key: each[0] if len(each) == 1 else each for key, each in test["mocks"].items()}
    test = {name: part for name, part in test.items() if part or name == "input"}
    _loosen(test)
    return Export(test, _try_out(test, plugins))


class _Log:
    def __init__(self, run: Run) -> None:
        self.start = run.started_at or run.created_at
        self.mocks: dict[str, list[Json]] = {}
        self.signals: list[Json] = []
        self.approvals: list[Json] = []
        self.steps: dict[str, str] = {}
        self.cancel_at: str | None = None
        self._declared = dict(steps_of(run.execution_context.definition or {}))
        self._begun: dict[str, Event] = {}
        self._is_cancelled = run.status == "cancelled"

    def read(self, event: Event) -> None:
        key = event.correlation_id or ""
        if event.type == "step_started":
            self._begun[key] = event
        elif event.type in ("run_unwinding", "run_cancelled") and self._is_cancelled:
            self.cancel_at = self.cancel_at or _between(self.start, event.created_at)
        elif event.type in _ENDS:
            self._end(key, event)
        if event.type in (*_ENDS, "step_skipped") and not is_inner_key(key):
            self.steps[key] = event.type.removeprefix("step_")

    def _end(self, key: str, end: Event) -> None:
        begun = self._begun.pop(key, None)
        if begun is None and end.type != "step_completed":
            return  # It was stopped between two attempts.
        step = self._declared.get(without_indexes(key)) or (begun.data if begun else {"type": "step"})
        took, output = _between((begun or end).created_at, end.created_at), end.data.get("output")
        if step["type"] in EFFECTS:
            mock = _mock(end, step["type"])
            self.mocks.setdefault(key, []).append(
                mock if "timeout" in mock or took == "0ms" else mock | {"takes": took}
            )
        elif step["type"] == "signal" and end.type == "step_completed":
            self.signals.append({"name": step["name"], "step": key, "data": output, "after": took})
        elif step["type"] == "approval" and output:
            self.approvals.append({"step": key, "by": output["by"], "data": output["data"], "after": took})
        elif step["type"] == "approval" and (no := _REJECTION.fullmatch(end.data.get("error", ""))):
            data = None
            with contextlib.suppress(ValueError):  # A long one was cut.
                data = decode(no[2] or "null")
            self.approvals.append({"step": key, "approved": False, "by": no[1], "data": data, "after": took})


def _mock(end: Event, kind: str) -> dict[str, Json]:
    data = end.data
    if end.type == "step_completed":
        if kind in CHILDREN:
            return dict(data["output"])
        return {name: data[name] for name in ("output", "skips") if name in data}
    if end.type == "step_cancelled" or _UNANSWERED.match(data["error"]):
        return {"timeout": True}
    mock: dict[str, Json] = {name: data[name] for name in ("error", "cause", "inDoubt") if name in data}
    return mock | {"retryable": False} if end.type == "step_failed" else mock


def _between(start: datetime, end: datetime) -> str:
    return f"{max((end - start) // timedelta(milliseconds=1), 0)}ms"


def _loosen(test: dict[str, Json]) -> None:
    """A time or a UUID that the test does not give came from the run, and will be another next time."""
    expect = test["expect"]
    given = encode([part for name, part in test.items() if name not in ("expect", "startsAt")]).decode()
    text = _VOLATILE.sub(
        lambda found: found[0] if found[0] in given else ANY, encode(expect["output"]).decode()
    )
    expect["output"] = decode(text)
    if (error := expect.pop("error")) is not None:
        error = re.sub(r" with run \S+ unfinished| \([^()]*line \d+\)", ANY, error)
        expect["error"] = _VOLATILE.sub(ANY, error).removesuffix(ANY)


def _try_out(test: dict[str, Json], plugins: Sources) -> list[str]:
    """Parts of the output that do not come out the same, such as random numbers, are left open."""
    try:
        result = Scenario(plugins=plugins, **test).run(check=False)
    except InvalidError as error:
        return [f"the test could not be tried: {error}"]
    notes = []
    if result.run.status == test["expect"]["status"]:
        for path, expected, actual in list(
            differences(test["expect"]["output"], result.run.output, ("output",))
        ):
            path = path[:-1] if UNSET in (expected, actual) else path
            holder = test["expect"]
            for key in path[:-1]:
                holder = holder[key] if holder != ANY else holder
            if holder != ANY and holder[path[-1]] != ANY:
                holder[path[-1]] = ANY
                notes.append(f"{spell(path)} came out differently when the test was tried, so it is {ANY}")
    if notes:
        result = Scenario(plugins=plugins, **test).run(check=False)
    return notes + [f"the test does not pass as it is: {problem}" for problem in result.problems]
