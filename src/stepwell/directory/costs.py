"""The modifier that adds up what the run has paid for."""

from typing import Any

import msgspec

from stepwell.directory.request import CostReport, Result, StepCost
from stepwell.directory.steps.publishing import MarkdownGeneration
from stepwell.directory.wording import count_of
from stepwell.steps import Modified, PipelineState, StepContext


async def track_cost(value: Any, ctx: StepContext) -> Modified[Any]:
    """Report the cost so far, and attach it to the final result.

    The report is kept out of drafts, where it would differ on a retry and invalidate the checkpoints.
    """
    report, step = _report(ctx.state), ctx.step_id.partition(":")[2]
    if any(each.step == step for each in report.steps):
        price = "at an unknown price" if report.cost is None else f"${report.cost:.4f}"
        tokens = report.input_tokens + report.output_tokens
        ctx.report(f"so far: {count_of(report.calls, 'model call')}, {tokens:,} tokens, {price}", report)
    if step == MarkdownGeneration.name:
        return Modified(msgspec.structs.replace(msgspec.convert(value, Result), cost=report))
    return Modified(value)


def _report(state: PipelineState) -> CostReport:
    steps = [
        StepCost(name, step.metrics.ai_usage, step.metrics.cost)
        for name, step in state.steps.items()
        if step.metrics and (step.metrics.ai_usage or step.metrics.unanswered_calls)
    ]
    usage = [each for step in steps for each in step.ai_usage]
    costs = [step.cost for step in steps if step.cost is not None]
    return CostReport(
        sum(each.calls for each in usage),
        sum(each.input_tokens for each in usage),
        sum(each.output_tokens for each in usage),
        float(sum(costs)) if len(costs) == len(steps) else None,
        steps,
    )
