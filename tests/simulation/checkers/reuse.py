"""A retry reuses a result only if it is still valid, and reruns a function only if its result is not.

An unchanged step keeps its idempotency key if its outcome was unknown, and resumes the child that it awaited.
"""

from collections import Counter

from stepwell.kernel import events as e
from tests.simulation.effects import Act
from tests.simulation.history import visible

_UNDO = ":undo"
_WAITS = ("approval", "signal", "delay")
_DEFINING_FIELDS = ("type", "target", "params", "values", "name", "input", "wait", "duration", "message")


def check(history):
    for run in history.runs.values():
        if (earlier := history.runs.get(run.state.origin.retry_of)) is None:
            continue
        is_alike = (run.state.input, run.state.trigger) == (earlier.state.input, earlier.state.trigger)
        if not (is_alike or run.row["parent_run_id"]):
            yield f"{run.run_id} lacks the input or the trigger of the run that it retries"
        for _, event, _ in run.logged(e.StepCompleted):
            if event.reused and (
                why := _why_not_reusable(history, run, event.key) or _why_reuse_was_wrong(history, run, event)
            ):
                yield f"{run.run_id}/{event.key} was reused although {why}"
        for key in dict.fromkeys(each.key for each in history.effects if each.run_id == run.run_id):
            if (
                run.definition
                and _source(history, run, key) is earlier
                and not _why_not_reusable(history, run, key)
            ):
                yield f"{run.run_id}/{key} ran again although its result held"
            yield from _keys(history, run, earlier, key)
        yield from _children(history, run, earlier)
    made = Counter(run.state.origin.retry_of for run in history.runs.values())
    yield from (
        f"{run_id} was retried {count} times" for run_id, count in made.items() if run_id and count > 1
    )


def _keys(history, run, earlier, key):
    if (source := _source(history, run, key)) is None:
        return
    now, before = (
        [x for x in history.effects if (x.run_id, x.key) == (r.run_id, key)] for r in (run, source)
    )
    is_completed = source.state.steps[key].status == "completed"
    was_unknown = not is_completed and any(each.act is not Act.RAISE for each in before)
    why = _why_not_inherited(history, run, source, key)
    if before and now[0].idempotency_key == before[0].idempotency_key:
        if why := why or (is_completed and run.definition and "it had completed"):
            yield f"{run.run_id}/{key} kept its idempotency key although {why}"
    elif run.definition and source is earlier and was_unknown and not why:
        yield f"{run.run_id}/{key} has a new idempotency key although its outcome was unknown"


def _children(history, run, earlier):
    last = {event.key: event.run_id for _, event, _ in earlier.logged(e.ChildStarted)}
    first = {event.key: event.run_id for _, event, _ in reversed(run.logged(e.ChildStarted))}
    for key in first.keys() & last.keys():
        is_due = earlier.state.steps[key].status != "completed" and not _why_not_inherited(
            history, run, earlier, key
        )
        if is_due and history.runs[first[key]].state.origin.retry_of != last[key]:
            yield f"the child of {run.run_id}/{key} started from its beginning"


def _source(history, run, key):
    """Return the latest earlier run that began the step. A retry passes on results that it never reached."""
    while (run := history.runs.get(run.state.origin.retry_of)) and not _has_begun(run, key):
        pass
    return run


def _why_not_reusable(history, run, key):
    """Return the reason that the earlier result cannot be reused, or None if it can."""
    source = _source(history, run, key)
    if source is None or source.state.steps[key].status != "completed":
        return "no earlier run completed it"
    return _why_not_inherited(history, run, source, key)


def _why_not_inherited(history, run, source, key):
    """Return the reason that the step inherits nothing from `source`, or None.

    A child's retry has no options.
    """
    asked = history.retries.get(run.state.origin.retry_of, {})
    if key.endswith(_UNDO):
        return "it is an undo"
    if not asked.get("reuse", True):
        return "the caller asked for no reuse"
    if run.definition is None:
        return None
    if any(_has_begun(source, each + _UNDO) for each in e.key_and_groups(key)):
        return "it was undone"
    top = key.partition("[")[0]
    if asked.get("from_step") in (top, *_dependencies(run, top)):
        return "the caller asked for it to run"
    if any(run.spec(key).get(field) != source.spec(key).get(field) for field in _DEFINING_FIELDS):
        return "its definition changed"
    return "its inputs changed" if _given(run, key) != _given(source, key) else None


def _why_reuse_was_wrong(history, run, event):
    key, steps = event.key, run.state.steps
    if event.output != _source(history, run, key).state.steps[key].output:
        return "it gave something else before"
    if key + _UNDO in steps:
        return "the retry then undid it"
    if run.definition and run.spec(key)["type"] in _WAITS:
        before = {earlier for each in e.key_and_groups(key) for earlier in _dependencies(run, each)}
        for other, step in steps.items():
            is_fresh = _has_begun(run, other) and not (step.is_reused or step.items or other.endswith(_UNDO))
            if is_fresh and not before.isdisjoint(e.key_and_groups(other)):
                return f"it waits for {other}, which ran again"
    return None


def _has_begun(run, key):
    return key in run.state.steps and run.state.steps[key].started_ms is not None


def _dependencies(run, key):
    """Yield the keys in the step's own block that it depends on, directly or indirectly."""
    for step_id in run.spec(key).get("dependsOn", ()):
        yield (earlier := key[: key.rfind(".") + 1] + step_id)
        yield from _dependencies(run, earlier)


def _given(run, key):
    ids = run.spec(key).get("params", {}).get("given", ())
    return {step_id: visible(run.state.steps, key, step_id).output for step_id in ids}
