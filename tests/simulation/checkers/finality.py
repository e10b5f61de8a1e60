"""Promise 5: a finished run never changes until it is pruned, and it is pruned in one commit."""

from stepwell.kernel.events import RunCancelled, RunCompleted, RunFailed


def check(history):
    for run in history.runs.values():
        endings = run.logged(RunCompleted | RunFailed | RunCancelled)
        if not endings and run.ended is None:
            continue
        if (
            not endings
            or endings[0].commit != run.ended
            or run.row_at(run.ended)["status"] != run.state.outcome
        ):
            yield f"the row and the log of {run.run_id} disagree about its end"
        elif endings[0] is not run.log[-1]:
            yield f"{run.run_id} logged more after its end"
        elif any(
            _without_retry_link(row) != _without_retry_link(run.row_at(run.ended))
            for commit, row in run.rows
            if commit > run.ended
        ):
            yield f"the row of {run.run_id} changed after its end"
        elif any(entry.commit > run.ended for entry in run.inbox):
            yield f"{run.run_id} received a message after its end"
        elif run.pruned and run.erasures != [run.pruned] * len(run.log):
            yield f"{run.run_id} was pruned in part"


def _without_retry_link(row):
    """Return the row without `retried_by`, which may be set after the run has ended."""
    return row | {"retried_by": None}
