"""`stepwell runs retry`."""

from argparse import Namespace

from stepwell.cli.options import existing_backend
from stepwell.cli.pasting import command_line
from stepwell.cli.terminal import Terminal, printable


async def retry(args: Namespace, terminal: Terminal) -> int:
    async with existing_backend(args, terminal) as backend:
        run = await backend.workflow.retry(args.run)
    command = command_line(
        args, "run", [run.workflow_name.removeprefix("pipeline.")], [("--run-id", run.run_id)]
    )
    if is_call := run.workflow_name.startswith("cron."):  # A job's call has no name that `run` takes.
        command = command_line(args, "runs events", [run.run_id]) + " --follow"
    terminal.result(run, [printable(f"Run {run.run_id} retries {args.run}")])
    if run.skipped:
        terminal.note(f"It is skipped: {run.skipped}")
    elif args.url is not None or is_call:
        terminal.note(f"To follow it:\n  {command}")
    else:
        terminal.note(f"A worker will take it. To run it here, add your --plugins to:\n  {command}")
    return 0
