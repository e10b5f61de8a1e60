"""`stepwell worker`: a node that takes every run that it has the code and the room for."""

from argparse import Namespace

from msgspec import structs

from stepwell.cli.lifetime import until_stopped
from stepwell.cli.options import make_engine
from stepwell.cli.terminal import Terminal
from stepwell.engine.settings import limits_from_environment
from stepwell.graph.paths import list_some
from stepwell.kernel.durations import format_duration, parse_duration_ms


async def worker(args: Namespace, terminal: Terminal) -> int:
    """The first Ctrl-C or SIGTERM drains it. A second one hands back even the steps in flight."""
    limits, grace_ms = limits_from_environment(), parse_duration_ms(args.grace)
    if args.max_runs is not None:
        limits = structs.replace(limits, max_active_runs=args.max_runs)
    engine = make_engine(args, dispatch=True, limits=limits, shutdown_grace=grace_ms / 1000)
    terminal.ends_on_storage_error = False
    async with engine:
        functions = list_some([*sorted(engine.workflows), *sorted(engine.targets)]) or "no plugin functions"
        terminal.note(f"Working on up to {limits.max_active_runs:,} runs at once, with {functions}")
        await until_stopped()
        terminal.note(f"Stopping. Steps in flight have {format_duration(grace_ms)} to finish")
    terminal.result({"stopped": True}, [])
    return 0
