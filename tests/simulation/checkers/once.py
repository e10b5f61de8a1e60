"""Promise 2: a completed step never runs again. An interrupted step reruns with the same idempotency key."""

from collections import Counter

from stepwell.kernel import events as e

_ENDINGS = (e.StepCompleted, e.StepFailed, e.StepSkipped, e.StepCancelled)


def check(history):
    for run in history.runs.values():
        yield from _log(run)
    keys, steps, calls = {}, {}, Counter()
    for effect in history.effects:
        step, name = (effect.run_id, effect.key), f"{effect.run_id}/{effect.key}"
        if keys.setdefault(step, effect.idempotency_key) != effect.idempotency_key:
            yield f"{name} ran again with another idempotency key"
        first_run_id, first_key = steps.setdefault(effect.idempotency_key, step)
        if first_key != effect.key or _first_run(history, first_run_id) != _first_run(history, effect.run_id):
            yield f"{name} has the idempotency key of another step"
        if run := history.runs.get(effect.run_id):
            calls[step] += 1
            if any(
                each.event.key == effect.key and each.commit <= effect.commit for each in run.logged(_ENDINGS)
            ):
                yield f"{name} ran after its end was committed"
            if calls[step] > sum(each.event.key == effect.key for each in run.logged(e.StepStarted)):
                yield f"{name} ran more often than it was started"


def _first_run(history, run_id):
    """Return the first run in a chain of retries.

    They may share idempotency keys, as the reuse checker verifies.
    """
    run = history.runs.get(run_id)
    return (run and run.state.origin.first_run_id) or run_id


def _log(run):
    ended, interrupted = set(), {}
    for _, event, _ in run.logged(e.StepEvent):
        name = f"{run.run_id}/{event.key}"
        if event.key in ended:
            yield f"{name} logged {type(event).__name__} after its end"
        attempt = interrupted.pop(event.key, None)
        if attempt and isinstance(event, e.StepStarted) and event.attempt != attempt:
            yield f"{name} lost attempt {attempt} to an interruption"
        if attempt and isinstance(event, e.StepCompleted):
            yield f"{name} was interrupted, and completed without running again"
        if isinstance(event, e.StepInterrupted):
            interrupted[event.key] = event.attempt
        elif isinstance(event, _ENDINGS):
            ended.add(event.key)
