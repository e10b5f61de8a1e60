"""Promise 6: a step fails only through its own fault. Other runs and the database may only delay it."""

import math

from stepwell.kernel import events as e
from tests.simulation.effects import FATAL, RETRIED
from tests.simulation.workloads.base import given_up

_SHARED_DEATHS = 4
"""After this many process deaths a step runs alone, so no other step can crash it."""


def check(history):
    for run in history.runs.values():
        yield from _failures(history, run)
        yield from _deaths(history, run)
        if run.state.outcome == "failed" and not run.logged(e.StepFailed) and not run.hit_limit:
            yield f"{run.run_id} failed although none of its steps did: {run.state.error}"


def _failures(history, run):
    acts = {(each.key, each.attempt): each.act for each in history.effects if each.run_id == run.run_id}
    previous = {}
    for _, event, _ in run.logged(e.StepEvent):
        before, previous[event.key] = previous.get(event.key), event
        if not isinstance(event, e.StepFailed | e.StepRetrying):
            continue
        is_overdue = (getattr(before, "timeout_at_ms", None) or math.inf) <= event.at_ms
        if run.definition and run.spec(event.key)["type"] in ("fail", "map", "loop"):
            has_cause = True  # The reference implementation checks these step types.
        elif is_overdue or _is_over_a_limit(run, event):
            has_cause = True
        elif isinstance(before, e.ApprovalRequested):
            has_cause = event.error.startswith("rejected")
        elif isinstance(before, e.ChildStarted):
            has_cause = history.runs[before.run_id].state.outcome in ("failed", "cancelled")
        else:
            has_cause = given_up(event) or acts.get((event.key, event.attempt)) in (*RETRIED, *FATAL)
        if not has_cause:
            yield f"{run.run_id}/{event.key} failed through no fault of its own: {event.error}"


def _is_over_a_limit(run, event):
    options = (run.definition or {}).get("options", {})
    if event.error.endswith("(options.maxEvents)") and event.seq > options.get("maxEvents", math.inf):
        return True
    lasted_ms = event.at_ms - run.state.started_ms
    return event.error.endswith("Timeout)") and lasted_ms >= options.get("executionTimeout", math.inf)


def _deaths(history, run):
    for key in [key for key, step in run.state.steps.items() if given_up(step)]:
        process, killers = None, []
        for commit, event, _ in run.logged(e.StepStarted | e.StepInterrupted):
            if event.key == key and isinstance(event, e.StepStarted):
                process = history.writer(commit).process
            elif event.key == key and event.crashed:
                killers.append(history.killers.get(process))
        by_others = sum((killer.run_id, killer.key) != (run.run_id, key) for killer in filter(None, killers))
        if by_others > _SHARED_DEATHS:
            yield f"{run.run_id}/{key} was given up for {by_others} deaths that other steps caused"
