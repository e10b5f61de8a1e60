"""Says, in plain words, why a run that has not ended is not running."""

from collections.abc import Container

import msgspec

from stepwell.engine.views import Waiting, instant, rfc3339
from stepwell.graph.paths import list_some
from stepwell.kernel.state import Wait
from stepwell.store.database import Session
from stepwell.store.pipelines import get_needs
from stepwell.store.rows import WORKFLOW_QUEUE_PREFIX, RunRow, error_of
from stepwell.store.runs import turn_holders


async def explain(sql: Session, row: RunRow, lapsed_nodes: Container[str]) -> list[Waiting] | None:
    if row.ended_ms is not None or (row.owner is not None and row.owner not in lapsed_nodes):
        return None
    reasons = []
    if row.error:
        reasons.append(Waiting("node", f"a node that can load it, since {error_of(row)}"))
    elif row.turn == "wanted" and row.lane:
        holders = await turn_holders(sql, row.lane)
        reasons.append(Waiting("turn", f"its turn, behind run {', '.join(holders)}", run_ids=tuple(holders)))
    elif row.queue.startswith(WORKFLOW_QUEUE_PREFIX):
        reasons.append(Waiting("queue", f"a worker on the queue {row.queue}", name=row.queue))
    elif row.owner is not None or row.due_ms is not None:
        needs = await get_needs(sql, row.queue)
        node = f"a node with the plugin functions {list_some(needs)}" if needs else "a node"
        reasons.append(Waiting("node", f"{node} to {'start' if row.started_ms is None else 'resume'} it"))
    return reasons + [_describe(wait) for wait in msgspec.json.decode(row.waits or "[]", type=list[Wait])]


def _describe(wait: Wait) -> Waiting:
    until = None if wait.until_ms is None else instant(wait.until_ms)
    what = {"signal": f"the signal '{wait.name}'", "delay": "the delay", "retry": "the next attempt"}[
        wait.type
    ]
    when = "" if until is None else f", {'at' if wait.type == 'retry' else 'until'} {rfc3339(until)}"
    return Waiting(wait.type, f"{what} of step '{wait.key}'{when}", wait.key, wait.name or None, until)
