"""A failed or cancelled run undoes each step that may have had an effect, once and latest first."""

from itertools import pairwise

from stepwell.kernel import events as e
from tests.simulation.effects import Act

_UNDO = ":undo"


def check(history):
    for run in history.runs.values():
        if run.definition and run.ended:
            spans = {}
            for logged in run.logged(e.StepEvent):
                spans.setdefault(logged.event.key, []).append(logged)
            undone = [key.removesuffix(_UNDO) for key in spans if key.endswith(_UNDO)]
            yield from _coverage(history, run, spans, undone)
            yield from _order(history, run, spans, undone)


def _coverage(history, run, spans, undone):
    """Check which steps were undone against the recorded effects, not against the engine's own `in_doubt`
    flags.
    """
    for key in [key for key in spans if not key.endswith(_UNDO) and "undo" in run.spec(key)]:
        name, events = f"{run.run_id}/{key}", [logged.event for logged in spans[key]]
        acts = [each.act for each in history.effects if (each.run_id, each.key) == (run.run_id, key)]
        children = [history.runs[event.run_id] for event in events if isinstance(event, e.ChildStarted)]
        is_done = (
            isinstance(events[-1], e.StepCompleted)
            or any(act is not Act.RAISE for act in acts)
            or any(child.state.outcome == "completed" for child in children)
            or any(other.startswith(f"{key}[") for other in spans)
        )
        failures = sum(isinstance(event, e.StepRetrying | e.StepFailed) for event in events)
        starts = sum(isinstance(event, e.StepStarted) for event in events)
        is_clean = not is_done and starts == failures == len(acts)
        if run.state.outcome == "completed" or run.state.steps[key].is_reused:
            is_done, is_clean = False, True
        elif run.state.origin.retry_of and run.state.steps[key].items and not _did_any_itself(run, key):
            is_done = False
        if is_done and key not in undone:
            yield f"{name} may have had its effect, and was not undone"
        if key in undone and is_clean and not run.hit_limit:
            yield f"{name} was undone without need"
        if key in undone and run.state.steps[key + _UNDO].status not in ("completed", "failed"):
            yield f"{run.run_id} ended before the undo of {key} did"


def _did_any_itself(run, group):
    inner = [step for key, step in run.state.steps.items() if key.startswith(f"{group}[")]
    return any(step.started_ms and not (step.is_reused or step.items) for step in inner)


def _order(history, run, spans, undone):
    if not undone:
        return
    for first, second in pairwise(undone):
        if spans[first][-1].event.seq < spans[second][-1].event.seq:
            yield f"{run.run_id}/{first} was undone before {second}, which ended after it"
        if spans[first + _UNDO][-1].event.seq > spans[second + _UNDO][0].event.seq:
            yield f"the undos of {run.run_id}/{first} and {second} overlap"
    began = spans[undone[0] + _UNDO][0]
    for key, span in spans.items():
        if not key.endswith(_UNDO) and span[-1].event.seq > began.event.seq:
            yield f"{run.run_id}/{key} had not ended when the undoing began"
        for logged, after in pairwise(span):
            if isinstance(logged.event, e.ChildStarted) and not _timed_out(logged.event, after.event):
                ended = history.runs[logged.event.run_id].ended
                if ended is None or ended > began.commit:
                    yield f"the child of {run.run_id}/{key} had not ended when the undoing began"
    for effect in history.effects:
        is_undone = effect.run_id == run.run_id and effect.key in undone
        if (
            is_undone
            and effect.number in history.cut_short
            and effect.node == history.writer(began.commit).node
        ):
            yield f"{run.run_id}/{effect.key} was cut off, and not left to finish before its undo"


def _timed_out(wait, after):
    return wait.timeout_at_ms is not None and wait.timeout_at_ms <= after.at_ms
