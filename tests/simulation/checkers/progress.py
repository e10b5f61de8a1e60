"""Beyond the promises: all work ends, children come once, turns do not overlap, and results are right."""

from collections import Counter, defaultdict

from stepwell.kernel.events import ChildStarted, RunCancelled, SignalWaiting, StepCompleted
from stepwell.kernel.state import RunState


def liveness(history):
    yield from history.errors
    for run in history.runs.values():
        if run.ended is None:
            yield f"{run.run_id} never ended: {run.row}"
        if any(posted.removed is None for posted in run.inbox):
            yield f"mail was left in the inbox of {run.run_id}"


def children(history):
    """Each is made in the commit that completes its step or begins its wait, and each such step makes one."""
    made, promised = Counter(), Counter()
    for run in history.runs.values():
        if parent := run.row["parent_run_id"]:
            made[parent, run.rows[0].commit, run.run_id] += 1
        for commit, event, _ in run.logged(StepCompleted):
            if isinstance(event.output, dict) and event.output.keys() == {"runId"}:
                promised[run.run_id, commit, event.output["runId"]] += 1
        for commit, event, _ in run.logged(ChildStarted):
            promised[run.run_id, commit, event.run_id] += 1
            if run.ended and (child := history.runs.get(event.run_id)) and child.ended:
                yield from _awaited(run, event.key, child)
    for parent, _, child in made - promised:
        yield f"{child} is a child that no step of {parent} completed with"
    for parent, _, child in promised - made:
        yield f"{parent} completed a step without making its child {child}"


def _awaited(parent, key, child):
    """The step ends as its child did. If it stops waiting, the child is told in that same commit."""
    step, name = parent.state.steps[key], f"{parent.run_id}/{key}"
    ended = max(commit for commit, event, _ in parent.log if getattr(event, "key", None) == key)
    if step.status == "cancelled":
        told = [posted.commit for posted in child.inbox if isinstance(posted.mail, RunCancelled)]
        if child.ended > ended and ended not in told:
            yield f"{name} was cancelled, and its child was not"
    elif child.ended > ended or (step.status == "completed") != (child.state.outcome == "completed"):
        yield f"{name} is {step.status}, which its child's end does not bear out"
    elif step.status == "completed" and step.output["output"] != child.state.output:
        yield f"{name} does not have its child's output"


def turns(history):
    """Judged by the logs, not by the `turn` column on which the engine itself relies."""
    changes = defaultdict(list)
    for run in history.runs.values():
        for commit, event, _ in run.log:
            changes[commit].append((run, event))
    states, busy = defaultdict(RunState), {}
    for commit in sorted(changes):
        for run, event in changes[commit]:
            states[run.run_id].apply(event)
            busy[run.run_id] = run
        busy = {run_id: run for run_id, run in busy.items() if _needs_turn(run, states[run_id])}
        rows = [run.row_at(commit) for run in busy.values() if not _is_back_in_line(run, commit)]
        for row in rows:
            rivals = [other["run_id"] for other in rows if other["lane"] == row["lane"]]
            if row["lane"] and len(rivals) > row["max_turns"]:
                yield f"{', '.join(rivals)} overlap in {row['lane']} at commit {commit}"
                return


def results(history):
    for run_id, expected in history.expected.items():
        state = history.runs[run_id].state
        actual = (state.outcome, state.output, {key: step.status for key, step in state.steps.items()})
        if actual != expected:
            yield f"{run_id} came to {actual}, not {expected}"


def _is_back_in_line(run, commit):
    """An unstored run leaves its lane with the process that started it. Taken up again, it queues anew."""
    has_left = any(row["lane"] is None for placed, row in run.rows if placed <= commit)
    return has_left and run.row_at(commit)["owner"] is None


def _needs_turn(run, state):
    """Whether an effect is in flight, or is to be tried again. A wait for a signal times out with no turn."""
    signals = {logged.event.key for logged in run.logged(SignalWaiting)}
    in_flight = any(step.status in ("running", "pending") for step in state.steps.values())
    return in_flight or any(wait.type == "retry" and key not in signals for key, wait in state.waits.items())
