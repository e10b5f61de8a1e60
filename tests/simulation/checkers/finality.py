"""Promise 5: a finished run never changes, until it is pruned whole."""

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
        elif any(_own(row) != _own(run.row_at(run.ended)) for commit, row in run.rows if commit > run.ended):
            yield f"the row of {run.run_id} changed after its end"
        elif any(posted.commit > run.ended for posted in run.inbox):
            yield f"{run.run_id} took mail after its end"
        elif run.pruned and run.erasures != [run.pruned] * len(run.log):
            yield f"{run.run_id} was pruned in part"


def _own(row):
    """All but the pointer to its retry, which is a fact about another run."""
    return row | {"retried_by": None}
