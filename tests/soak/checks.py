"""Checks a soak by comparing three records: what was acknowledged, what was committed and what ran."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise


@dataclass
class Evidence:
    acknowledged: list
    runs: dict
    """The summary of each run, by run id."""
    logs: dict
    executions: dict

    def events(self, run_id, type, key=None):
        return [e for e in self.logs.get(run_id, ()) if (e.type, e.correlation_id) == (type, key)]

    def output(self, run_id, key):
        return next((event.data["output"] for event in self.events(run_id, "step_completed", key)), None)


def lost_runs(evidence):
    known = {*evidence.acknowledged, *(run_id for run_id, _ in evidence.executions)}
    return sorted(known - evidence.runs.keys())


def stuck_or_failed_runs(evidence):
    return [run.run_id for run in evidence.runs.values() if run.status != "completed"]


def broken_logs(evidence):
    """Find logs that have a gap, or that do not have exactly one `run_completed` as their last event."""
    return [
        run_id
        for run_id, log in evidence.logs.items()
        if [event.seq for event in log] != list(range(1, len(log) + 1))
        or evidence.events(run_id, "run_completed") != log[-1:]
    ]


def lost_or_doubled_signals(evidence):
    return [
        run_id
        for run_id in evidence.acknowledged
        if len(evidence.events(run_id, "signal_arrived")) != 1 or evidence.output(run_id, "gate") != run_id
    ]


def repeated_steps(evidence):
    """Find steps that ran more often than they started, or did not complete exactly once, and last."""
    found = []
    for (run_id, key), executions in evidence.executions.items():
        starts = evidence.events(run_id, "step_started", key)
        ends = evidence.events(run_id, "step_completed", key)
        if len(ends) != 1 or len(executions) > len(starts) or starts[-1].seq > ends[0].seq:
            found.append((run_id, key))
    return found


def replaced_results(evidence):
    """Find results that were lost and recomputed.

    The log then looks valid, but a later step saw the old token.
    """
    found = []
    for (run_id, key), executions in evidence.executions.items():
        parent = getattr(evidence.runs.get(run_id), "parent_run_id", None)
        expected = {
            "first": "",
            "second": evidence.output(run_id, "first"),
            "only": evidence.output(parent, "second"),
        }[key]
        tokens = [execution.token for execution in executions]
        if {each.given for each in executions} != {expected} or evidence.output(run_id, key) not in tokens:
            found.append((run_id, key))
    return found


def changed_idempotency_keys(evidence):
    return [step for step, each in evidence.executions.items() if len({e.idempotency_key for e in each}) > 1]


def missing_or_doubled_children(evidence):
    children = defaultdict(list)
    for run in evidence.runs.values():
        children[run.parent_run_id].append({"runId": run.run_id})
    return [
        run_id for run_id in evidence.acknowledged if children[run_id] != [evidence.output(run_id, "child")]
    ]


def overlapping_turns(evidence):
    spans = sorted(
        (started.created_at, evidence.logs[run.run_id][-1].created_at, run.run_id)
        for run in evidence.runs.values()
        if run.workflow_name == "pipeline.serial"
        for started in evidence.events(run.run_id, "run_started")
    )
    return [(earlier[2], later[2]) for earlier, later in pairwise(spans) if later[0] < earlier[1]]


CHECKS = [
    lost_runs,
    stuck_or_failed_runs,
    broken_logs,
    lost_or_doubled_signals,
    repeated_steps,
    replaced_results,
    changed_idempotency_keys,
    missing_or_doubled_children,
    overlapping_turns,
]


def run_checks(evidence):
    """Return the findings of each check, by the check's name."""
    return {check.__name__.replace("_", " "): check(evidence) for check in CHECKS}
