"""`stepwell run`: start or resume one run, work on it and its descendants, and stay until it ends."""

import asyncio
import contextlib
import re
from argparse import Namespace
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET

from stepwell.cli.documents import read_argument
from stepwell.cli.follower import Follower
from stepwell.cli.options import make_engine, stand_in
from stepwell.cli.pasting import command_line, resume_command
from stepwell.cli.terminal import Terminal, pretty
from stepwell.cli.validate import load_definition
from stepwell.engine.engine import Engine
from stepwell.engine.views import Run
from stepwell.errors import ConflictError, InvalidError, NotFoundError, StorageError
from stepwell.graph.fields import NAME_PATTERN
from stepwell.graph.findings import suggest
from stepwell.graph.paths import list_some
from stepwell.kernel.durations import format_duration
from stepwell.kernel.state import RunStatus, StepStatus
from stepwell.kernel.values import Json, equal


class _Target(NamedTuple):
    start: Callable[..., Awaitable[Run]]
    find_interrupted: Callable[[object], Awaitable[Run | None]]


def _target(engine: Engine, pipeline: Json, trigger: Json, is_workflow: bool) -> _Target:
    if is_workflow:
        return _Target(
            partial(engine.workflow.start, pipeline), partial(engine.workflow.find_interrupted, pipeline)
        )
    start = partial(engine.pipelines.run, pipeline, trigger=trigger)
    return _Target(start, partial(engine.pipelines.find_interrupted, pipeline))


async def run(args: Namespace, terminal: Terminal) -> int:
    is_name = re.match(NAME_PATTERN, args.pipeline) and not Path(args.pipeline).is_file()
    engine = make_engine(args)
    is_workflow = bool(is_name) and args.pipeline in engine.workflows
    if is_name and not is_workflow:
        engine = stand_in(args, terminal) or engine
    pipeline, warnings = (args.pipeline, []) if is_name else await load_definition(engine, args.pipeline)
    input = UNSET if args.input is None else read_argument(args.input, "--input", engine.limits)
    trigger = None if args.trigger is None else read_argument(args.trigger, "--trigger", engine.limits)
    if is_workflow and trigger is not None:
        raise InvalidError("--trigger is for a JSON pipeline; a workflow reads only its --input")
    if not is_name and args.run_id is None:
        _require_plugins(engine, pipeline, args)

    current = None
    try:
        with contextlib.ExitStack() as display:
            async with engine:
                definition = None if is_workflow else await _stored(engine, args) if is_name else pipeline
                target = _target(engine, pipeline, trigger, is_workflow)
                current = await _find(engine, target, input, trigger, args)
                if current is None:
                    _require_plugins(engine, definition, args)
                    current = await target.start(input, run_id=args.run_id)
                    terminal.note("\n".join([*warnings, f"Started run {current.run_id}"]))
                elif current.completed_at is None:
                    _require_plugins(engine, current.execution_context.definition, args)
                    terminal.note(_resuming(current, None if is_name else pipeline, args))
                else:
                    terminal.note(f"Run {current.run_id} has already ended, so this is its result")
                current = await Follower(engine, current, args, terminal).follow(display)
    except asyncio.CancelledError:
        if current is not None:
            await _tell_of_stop(engine, current.run_id, args, terminal)
        raise
    except StorageError as error:
        if current is None:
            raise
        raise StorageError(f"{error}. To resume: {resume_command(args, current.run_id)}") from None
    return _tell_of_end(current, args, terminal)


async def _tell_of_stop(engine: Engine, run_id: str, args: Namespace, terminal: Terminal) -> None:
    if args.db == ":memory:":
        terminal.note("Stopped. The run was only in memory, so it cannot be resumed")
        return
    terminal.note(f"Stopped. Nothing is lost; to resume:\n  {resume_command(args, run_id)}")
    if terminal.as_json:
        with contextlib.suppress(StorageError):
            async with engine:  # Only now has the run been handed back.
                terminal.result(await engine.workflow.get(run_id), [])


def _tell_of_end(ended: Run, args: Namespace, terminal: Terminal) -> int:
    assert ended.completed_at is not None
    took = format_duration(
        (ended.completed_at - (ended.started_at or ended.created_at)).total_seconds() * 1e3
    )
    why = (
        f": {ended.error}"
        if ended.error
        else f", with nothing to do: {ended.skipped}"
        if ended.skipped
        else ""
    )
    terminal.note(f"Run {ended.run_id} {ended.status} after {took}{why}")
    if ended.status is RunStatus.FAILED and args.db != ":memory:":
        terminal.note(f"To see where:\n  {command_line(args, 'runs show', [ended.run_id])}")
    terminal.result(ended, [pretty(ended.output)] if ended.status is RunStatus.COMPLETED else [])
    return 0 if ended.status is RunStatus.COMPLETED else 1


async def _stored(engine: Engine, args: Namespace) -> Json:
    """The named pipeline's definition. A run outlives its pipeline, so it may be the run's."""
    if args.run_id is not None:
        with contextlib.suppress(NotFoundError):
            found = await engine.workflow.get(args.run_id)
            if found.execution_context.definition is None:
                raise InvalidError(
                    f"that run is of the workflow '{found.workflow_name}'; give that name, and --plugins"
                )
            return found.execution_context.definition
    try:
        return await engine.pipelines.get_definition(args.pipeline)
    except NotFoundError as error:
        files = [name for end in ("json", "yaml", "yml") if Path(name := f"{args.pipeline}.{end}").is_file()]
        fix = f"to run the file, write {files[0]}" if files else "nor is there a file of that name"
        if engine.workflows and not files:
            fix += f", and the loaded workflows are {list_some(sorted(engine.workflows))}"
        raise NotFoundError(f"{error}; {fix}") from None


async def _find(engine: Engine, target: _Target, input: object, trigger: Json, args: Namespace) -> Run | None:
    """The existing run that these options mean, if there is one."""
    if args.run_id is None:
        found = None if args.new else await target.find_interrupted(input)
        return found if found and _has_trigger(found, trigger or {}) else None
    try:
        found = await engine.workflow.get(args.run_id)
    except NotFoundError:
        return None
    if args.new:
        raise InvalidError(f"run {args.run_id} exists, so --new cannot start it; choose another --run-id")
    if trigger is not None and not _has_trigger(found, trigger):
        raise ConflictError(f"run {args.run_id} exists with another trigger; choose another --run-id")
    # Asking again is how the engine checks that it is the same request.
    return await target.start(found.input if input is UNSET else input, run_id=args.run_id)


def _has_trigger(found: Run, sample: Json) -> bool:
    return type(sample) is dict and equal(found.execution_context.trigger, {"type": "manual"} | sample)


def _require_plugins(engine: Engine, definition: Json, args: Namespace) -> None:
    if definition is None or not (missing := engine.pipelines.missing_targets(definition)):
        return
    beside = Path(args.pipeline).parent / "plugins"
    if engine.targets:
        fix = suggest(
            missing[0], engine.targets, f"the loaded functions are {list_some(sorted(engine.targets))}"
        )
    elif not args.plugins and beside.is_dir():
        fix = f"add --plugins {beside}"
    else:
        fix = "give --plugins a folder whose *.py files define a Plugin with it"
    raise InvalidError(f"no plugin has {list_some(missing)}; {fix}")


def _resuming(current: Run, definition: Json, args: Namespace) -> str:
    done = sum(step.status is StepStatus.COMPLETED for step in current.steps.values())
    if current.started_at is None and args.run_id:
        return f"Starting run {current.run_id}"
    note = f"Resuming run {current.run_id}, with {done:,} of {len(current.steps):,} steps completed"
    if definition not in (None, current.execution_context.definition):
        return f"{note}. It keeps the definition that it started with, not the one now in {args.pipeline}"
    return note if args.run_id else f"{note} (--new starts another)"
