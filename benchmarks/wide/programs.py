"""The job in each style: every step takes a payload of rows, and passes it on with its count raised."""

from typing import Any, TypeAlias

from benchmarks.wide.cases import Case
from stepwell import Plugin, StepContext, WorkflowContext, workflow
from stepwell.steps import BasePipelineStep, PipelineRunner

Parcel: TypeAlias = dict[str, Any]

_ROW_BYTES = 100

wide = Plugin("wide")


def parcel(size_bytes: int) -> Parcel:
    rows = [
        {
            "id": 10**6 + n,
            "name": f'Café "{n:06}"\nÅrhus',
            "price": 10.25 + n % 89,
            "tags": ["new", "東京"],
            "sold": None,
        }
        for n in range(size_bytes // _ROW_BYTES)
    ]
    return {"count": 0, "rows": rows}


@wide.function
def plain(parcel: Parcel) -> Parcel:
    return parcel | {"count": parcel["count"] + 1}


@wide.function
async def awaited(parcel: Parcel) -> Parcel:
    return plain(parcel)


@workflow
async def relay(ctx: WorkflowContext, parcel: Parcel, steps: int, is_plain: bool) -> Any:
    for _ in range(steps):
        parcel = await (ctx.step(plain, parcel) if is_plain else ctx.step(awaited, parcel))
    return parcel


class _Step(BasePipelineStep[Parcel, Parcel]):
    description, category = "Pass it on", "transform"

    def __init__(self, name: str) -> None:
        self.name = name

    async def run(self, input: Parcel, ctx: StepContext) -> Parcel:
        return plain(input)


class _PlainStep(_Step):
    def run(self, input: Parcel, ctx: StepContext) -> Parcel:  # type: ignore[override]
        return plain(input)


def typed(case: Case) -> PipelineRunner:
    kind = _PlainStep if case.is_plain else _Step
    return PipelineRunner([kind(f"s{n}") for n in range(case.steps)], name="typed")


def definition(case: Case, api_url: str = "") -> dict[str, object]:
    """Build the case's pipeline. A map's steps run concurrently, and the other styles' run in a chain."""

    def step(id: str, source: str) -> dict[str, object]:
        if case.style == "http":
            return {"id": id, "type": "http", "method": "POST", "url": api_url, "body": f"{{{{{source}}}}}"}
        target = "wide/plain" if case.is_plain else "wide/awaited"
        return {"id": id, "type": "plugin", "target": target, "params": {"parcel": f"{{{{{source}}}}}"}}

    group: dict[str, object] = {"id": "all", "type": case.style, "output": "{{steps.one.output}}"}
    if case.style == "map":
        steps = [group | {"items": [*range(case.steps)], "steps": [step("one", "input.parcel")]}]
        last = "steps.all.output[0]"
    elif case.style == "loop":
        steps = [group | {"maxIterations": case.steps, "steps": [step("one", "previous ?? input.parcel")]}]
        last = "steps.all.output"
    else:
        steps, last = [], "input.parcel"
        for n in range(case.steps):
            steps.append(step(f"s{n}", last) | {"dependsOn": [f"s{n - 1}"] * bool(n)})
            last = f"steps.s{n}.output{'.body' * (case.style == 'http')}"
    options = {} if case.one_at_a_time else {"maxConcurrentRuns": case.in_flight}
    output = {key: f"{{{{{last}.{key}}}}}" for key in ("count", "rows")}
    return {"name": "relay", "steps": steps, "options": options, "output": output}


def input_of(case: Case) -> Parcel:
    first = parcel(case.value_bytes)
    if case.style == "workflow":
        return {"parcel": first, "steps": case.steps, "is_plain": case.is_plain}
    return first if case.style == "typed" else {"parcel": first}
