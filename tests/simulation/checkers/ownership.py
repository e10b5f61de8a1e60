"""Promise 4: one node owns a run at a time, and a node that lost it cannot write to it."""

from itertools import pairwise

from stepwell.kernel.events import StepCompleted


def check(history):
    for node, eviction in history.evictions.items():
        if eviction.had_lease:
            yield f"{node} was marked dead while it held its lease"
    for run in history.runs.values():
        yield from _writes(history, run)
        yield from _handovers(history, run)
    for effect in history.effects:
        if _is_dead(history, effect.node, effect.commit):
            yield f"{effect.node} began {effect.run_id}/{effect.key} after it was marked dead"


def _writes(history, run):
    performed = {effect.key for effect in history.effects if effect.run_id == run.run_id}
    for commit, event, owner in run.log:
        node = history.writer(commit).node
        if _is_dead(history, node, commit):
            yield f"{node} wrote event {event.seq} of {run.run_id} after it was marked dead"
        elif owner not in (None, node):
            yield f"{node} wrote event {event.seq} of {run.run_id}, which {owner} owned"
        elif isinstance(event, StepCompleted) and event.key in performed:
            source = next((effect for effect in history.effects if effect.number == event.output), None)
            if source is None or (source.node, source.run_id, source.key) != (node, run.run_id, event.key):
                yield f"{node} completed {run.run_id}/{event.key} with a result that was not its own"


def _handovers(history, run):
    for (_, before), (commit, after) in pairwise(run.rows):
        node, old, new = history.writer(commit).node, before["owner"], after["owner"]
        if old != new and old not in (None, node) and not _is_dead(history, old, commit):
            yield f"{node} took {run.run_id} from {old}, which was alive"
        if old != new and new is not None and (new != node or _is_dead(history, node, commit)):
            yield f"{node} gave {run.run_id} to {new}, which could not claim it"


def _is_dead(history, node, commit):
    return node in history.evictions and history.evictions[node].commit <= commit
