"""`stepwell run`: start or resume one run, work on it and its descendants, and stay until it ends."""

import asyncio
import contextlib
import re
import signal
from argparse import Namespace
from pathlib import Path

from msgspec import UNSET

from stepwell.cli.documents import read_argument
from stepwell.cli.follower import Follower, resume_command
from stepwell.cli.options import existing_engine, make_engine
from stepwell.cli.terminal import Terminal, pretty
from stepwell.cli.validate import load_definition
from stepwell.engine.engine import Engine
from stepwell.engine.views import Run
from stepwell.errors import InvalidError, NotFoundError, StorageError
from stepwell.graph.fields import NAME_PATTERN
from stepwell.graph.findings import suggest
from stepwell.graph.paths import list_some
from stepwell.kernel.durations import format_duration
from stepwell.kernel.state import RunStatus, StepStatus
from stepwell.kernel.values import Json


async def run(args: Namespace, terminal: Terminal) -> int:
    is_name = re.match(NAME_PATTERN, args.pipeline) and not Path(args.pipeline).is_file()
    engine = existing_engine(args, terminal) if is_name else make_engine(args)
    pipeline, warnings = (args.pipeline, []) if is_name else await load_definition(engine, args.pipeline)
    input = UNSET if args.input is None else read_argument(args.input, "--input", engine.limits)
    trigger = None if args.trigger is None else read_argument(args.trigger, "--trigger", engine.limits)
    if not is_name and args.run_id is None:
        _require_plugins(engine, pipeline, args)

    current = None
    _stop_on_sigterm()
    try:
        async with engine:
            current = await _find(engine, pipeline, input, args)
            if current is None:
                definition = await engine.pipelines.get_definition(pipeline) if is_name else pipeline
                _require_plugins(engine, definition, args)
                current = await engine.pipelines.run(pipeline, input, run_id=args.run_id, trigger=trigger)
                terminal.note("\n".join([*warnings, f"Started run {current.run_id}"]))
            elif current.completed_at is None:
                _require_plugins(engine, current.execution_context.definition, args)
                terminal.note(_resuming(current, None if is_name else pipeline, args))
            current = await Follower(engine, current, args, terminal).follow()
    except asyncio.CancelledError:
        if current is not None:
            terminal.note(f"Stopped. Nothing is lost; to resume:\n  {resume_command(args, current.run_id)}")
        raise KeyboardInterrupt from None
    except StorageError as error:
        if current is None:
            raise
        raise StorageError(f"{error}. To resume: {resume_command(args, current.run_id)}") from None

    assert current.completed_at is not None
    took = format_duration(
        (current.completed_at - (current.started_at or current.created_at)).total_seconds() * 1e3
    )
    terminal.note(
        f"Run {current.run_id} {current.status} after {took}{f': {current.error}' if current.error else ''}"
    )
    terminal.result(current, [pretty(current.output)] if current.status is RunStatus.COMPLETED else [])
    return 0 if current.status is RunStatus.COMPLETED else 1


async def _find(engine: Engine, pipeline: Json, input: object, args: Namespace) -> Run | None:
    """The existing run that these options mean, if there is one."""
    if args.run_id is None:
        return None if args.new else await engine.pipelines.find_interrupted(pipeline, input)
    try:
        found = await engine.workflow.get(args.run_id)
    except NotFoundError:
        return None
    if args.new:
        raise InvalidError(f"run {args.run_id} exists, so --new cannot start it; choose another --run-id")
    # Asking again is how the engine checks that it is the same request.
    return await engine.pipelines.run(pipeline, found.input if input is UNSET else input, run_id=args.run_id)


def _require_plugins(engine: Engine, definition: Json, args: Namespace) -> None:
    if not (missing := engine.pipelines.missing_targets(definition)):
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
    note = f"Resuming run {current.run_id}, with {done:,} of {len(current.steps):,} steps completed"
    if definition not in (None, current.execution_context.definition):
        return f"{note}. It keeps the definition that it started with, not the one now in {args.pipeline}"
    return note if args.run_id else f"{note} (--new starts another)"


def _stop_on_sigterm() -> None:
    task = asyncio.current_task()
    assert task is not None
    with contextlib.suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
