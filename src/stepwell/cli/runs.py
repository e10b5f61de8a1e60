"""`stepwell runs ...` and `stepwell signal`."""

from argparse import Namespace

from stepwell.cli.documents import read_argument
from stepwell.cli.options import existing_engine, note_next_page
from stepwell.cli.pasting import command_line
from stepwell.cli.terminal import Terminal, local_time, printable
from stepwell.cli.timeline import draw_run
from stepwell.engine.views import Event, RunSummary
from stepwell.kernel.durations import format_duration
from stepwell.kernel.instants import rfc3339
from stepwell.kernel.values import encode


async def list_runs(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        page = await engine.workflow.list(
            workflow_name=f"pipeline.{args.pipeline.removeprefix('pipeline.')}"
            if args.pipeline
            else args.workflow,
            status=args.status,
            parent_run_id=args.parent,
            limit=args.limit,
            cursor=args.cursor,
        )
    header = ("RUN", "OF", "STATUS", "CREATED", "TOOK", "NOTE")
    terminal.result(page, terminal.table(header, map(_row, page)) if page.data else ["No runs."])
    note_next_page(page, terminal)
    return 0


async def show(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        run = await engine.workflow.get(args.run)
        log = [] if terminal.as_json else await engine.workflow.events(args.run)
    terminal.result(run, draw_run(run, log, terminal))
    return 0


async def events(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        if args.follow and not terminal.as_json:
            async for event in engine.workflow.watch(args.run):
                terminal.result(event, [_event_line(event)])
                if not terminal.has_reader:
                    break
            return 0
        if args.follow:
            await engine.workflow.wait(args.run)
        log = await engine.workflow.events(args.run)
    terminal.result({"data": log, "cursor": None, "hasMore": False}, map(_event_line, log))
    return 0


async def cancel(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        run = await engine.workflow.cancel(args.run)
    outcome = f"is {run.status}" if run.completed_at else "will be cancelled as soon as its process responds"
    terminal.result(run, [printable(f"Run {run.run_id} {outcome}")])
    return 0


async def retry(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        run = await engine.workflow.retry(args.run)
    command = command_line(
        args, "run", [run.workflow_name.removeprefix("pipeline.")], [("--run-id", run.run_id)]
    )
    terminal.result(run, [printable(f"Run {run.run_id} retries {args.run}")])
    if run.skipped:
        terminal.note(f"It is skipped: {run.skipped}")
    else:
        terminal.note(f"A worker will take it. To run it here, add your --plugins to:\n  {command}")
    return 0


async def prune(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        count = await engine.workflow.prune(args.older_than, dry_run=args.dry_run)
    line = f"{'Would delete' if args.dry_run else 'Deleted'} {count:,} run{'s' * (count != 1)}"
    terminal.result({"pruned": count, "dryRun": args.dry_run}, [line])
    return 0


async def signal(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        data = None if args.data is None else read_argument(args.data, "--data", engine.limits)
        await engine.workflow.send_signal(args.run, args.name, data, idempotency_key=args.idempotency_key)
        steps = ((await engine.workflow.get(args.run)).execution_context.definition or {}).get("steps", ())
    names = sorted({step["name"] for step in steps if step["type"] == "signal"})
    if steps and args.name not in names:
        terminal.note(
            f"warning: no step of this run takes '{args.name}'; it takes {', '.join(names) or 'none'}"
        )
    terminal.result(
        {"runId": args.run, "name": args.name}, [printable(f"Sent '{args.name}' to run {args.run}")]
    )
    return 0


async def webhooks(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        page = await engine.workflow.webhook_logs(args.run, limit=args.limit, cursor=args.cursor)
    rows = [
        (
            log.run_id,
            f"{log.step_id} #{log.attempt}",
            str(log.status or "-"),
            format_duration(log.duration_ms),
            f"{log.method} {log.url or '(not sent)'}",
            log.error or "",
        )
        for log in page
    ]
    header = ("RUN", "ATTEMPT", "REPLY", "TOOK", "REQUEST", "ERROR")
    terminal.result(page, terminal.table(header, rows) if rows else ["No requests."])
    note_next_page(page, terminal)
    return 0


def _row(run: RunSummary) -> tuple[str, ...]:
    took = ""
    if run.started_at and run.completed_at:
        took = format_duration((run.completed_at - run.started_at).total_seconds() * 1000)
    note = f"for {run.waiting_on[0].message}" if run.waiting_on else run.error or ""
    return run.run_id, run.workflow_name, run.status, local_time(run.created_at), took, note


def _event_line(event: Event) -> str:
    data = encode(event.data).decode() if event.data else ""
    columns = (f"{event.seq:>4}", rfc3339(event.created_at), f"{event.type:<16}", event.correlation_id or "-")
    return printable("  ".join([*columns, data]).rstrip())
