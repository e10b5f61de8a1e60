"""Whether a cron job's command can run. Its target may come and go, so this is asked on reading."""

from stepwell.engine.core import Core
from stepwell.engine.paging import PAST_LAST
from stepwell.engine.record_steps import record_functions
from stepwell.errors import ConflictError, InvalidError, NotFoundError, QueueFullError
from stepwell.graph.findings import suggest
from stepwell.graph.steps.plugin import RECORDS_TARGETS
from stepwell.graph.verdicts import Verdicts
from stepwell.kernel.digests import digest
from stepwell.kernel.events import RunCancelled
from stepwell.kernel.state import RunStatus
from stepwell.kernel.values import Json
from stepwell.schema_checks import with_verdicts
from stepwell.store.batch import Letter, Pin
from stepwell.store.commit import Commit
from stepwell.store.database import Session
from stepwell.store.pipelines import find_pin, get_needs
from stepwell.store.runs import list_runs
from stepwell.store.schedules import Schedule
from stepwell.store.starts import admit
from stepwell.triggers.targets import call_name, parse_command

_MAX_CANCELLED = 1000
_FAULTS_KEPT = 1000


class CronTargets:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._input_faults: dict[str, str | None] = {}
        """By a digest of schema and input, since a list is read often and a check may be slow."""

    async def warning(self, job: Schedule) -> str | None:
        """Why the job cannot run as things stand."""
        core, (scheme, target) = self._core, parse_command(job.target)
        functions = record_functions(core) if target in RECORDS_TARGETS else core.functions
        try:
            if scheme == "pipeline":
                pin = await core.read(lambda sql: find_pin(sql, job.db, target, only_enabled=True))
                return await self._input_fault(pin, job.input)
            if target in functions:
                functions[target].arguments(job.input, core.limits)
            elif await core.read(lambda sql: self._is_unheard_of(sql, job)):
                fix = suggest(target, functions, "check its name, or start a worker that has it")
                return f"the function {target} is not loaded here, and no node has run it; {fix}"
        except (ConflictError, InvalidError, NotFoundError) as error:
            return str(error)
        return None

    async def cancel_stuck_calls(self, commit: Commit, job: Schedule) -> None:
        """Call this before a command is dropped. A mistyped function's call would hold its turn for good."""
        sql, name = commit.sql, call_name(job)
        if await self._is_unheard_of(sql, job):
            stuck = await list_runs(sql, job.db, RunStatus.PENDING, name, None, PAST_LAST, _MAX_CANCELLED)
            await commit.post([Letter((job.db, run.run_id), RunCancelled()) for run in stuck])
            job.last_run_id = None

    async def _input_fault(self, pin: Pin, input: Json) -> str | None:
        if (key := digest([pin.admission, input], 32)) not in self._input_faults:

            async def check(verdicts: Verdicts) -> None:
                admit(pin, input, {"type": "cron", "scheduledAt": "", "previousAt": None}, verdicts)

            fault = None
            try:
                await with_verdicts(check)
            except InvalidError as error:
                fault = str(error)
            except QueueFullError:  # The check could not be made just now.
                return None
            if len(self._input_faults) >= _FAULTS_KEPT:
                self._input_faults.clear()
            self._input_faults[key] = fault
        return self._input_faults[key]

    async def _is_unheard_of(self, sql: Session, job: Schedule) -> bool:
        """Whether it calls a function that this node lacks, and that its latest runs show no node to have."""
        scheme, target = parse_command(job.target)
        if scheme != "plugin" or target in self._core.functions or target in RECORDS_TARGETS:
            return False
        for status in (RunStatus.COMPLETED, RunStatus.FAILED, RunStatus.RUNNING):
            for run in await list_runs(sql, job.db, status, call_name(job), None, PAST_LAST, 1):
                if target in await get_needs(sql, run.queue):
                    return False
        return True
