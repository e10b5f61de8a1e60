"""Each write of a record starts exactly one run.

So does each scheduled instant, unless it is validly skipped.
"""

from collections import Counter
from datetime import datetime

from stepwell.kernel.events import RunStarted
from tests.simulation.history import Write


def check(history):
    yield from _writes(history)
    yield from _instants(history)


def _writes(history):
    for acknowledged, write in history.acknowledged_writes:
        if not any(commit <= acknowledged and made == write for commit, made in history.writes):
            yield f"{write} was acknowledged but not committed"
    made = Counter(write for _, write in history.writes)
    runs = Counter(Write.of(each["action"], each["record"]) for _, each in _triggered(history, "collection"))
    for write in made | runs:
        if (made[write], runs[write]) != (1, 1):
            yield f"the write {write} landed {made[write]} times and has {runs[write]} runs"


def _instants(history):
    fired = [(run, datetime.fromisoformat(each["scheduledAt"])) for run, each in _triggered(history, "cron")]
    runs, skips = Counter(_ms(at) for _, at in fired), Counter()
    for commit, fire in history.fires:
        if fire.outcome == "skipped":
            skips[_ms(fire.scheduled_at)] += 1
            if not any(_is_unstarted(run, commit) for run, _ in fired):
                yield f"{fire.scheduled_at} was skipped although every earlier run had started"
    due = Counter(history.instants_ms)
    for at_ms in due | runs:
        if runs[at_ms] + skips[at_ms] != due[at_ms]:
            yield f"the instant {at_ms} has {runs[at_ms]} runs and was skipped {skips[at_ms]} times"


def _triggered(history, type):
    triggers = [(run, run.state.trigger) for run in history.runs.values()]
    return [(run, trigger) for run, trigger in triggers if trigger["type"] == type]


def _is_unstarted(run, commit):
    return run.row_at(commit) and not any(logged.commit < commit for logged in run.logged(RunStarted))


def _ms(at):
    return round(at.timestamp() * 1000)
