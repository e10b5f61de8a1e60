"""`stepwell serve`: a node that also answers HTTP."""

import os
from argparse import Namespace

from stepwell.cli.lifetime import until_stopped
from stepwell.cli.options import make_engine
from stepwell.cli.terminal import Terminal
from stepwell.kernel.durations import format_duration, parse_duration_ms
from stepwell.server.app import create_app
from stepwell.server.guard import ADMIN_VARIABLE
from stepwell.server.listener import bind, serving


async def serve(args: Namespace, terminal: Terminal) -> int:
    """The first Ctrl-C or SIGTERM drains it. A second one hands back even the steps in flight."""
    grace_ms = parse_duration_ms(args.grace)
    engine = make_engine(args, dispatch=not args.replica, shutdown_grace=grace_ms / 1000)
    hosts = [args.host, *args.allow_host]
    app = create_app(engine, allowed_hosts=hosts, allowed_origins=args.allow_origin, replica=args.replica)
    terminal.ends_on_storage_error = False
    with bind(args.host, args.port) as listening:
        async with engine, serving(app, listening) as url:
            has_admin = args.replica or os.environ.get(ADMIN_VARIABLE, "").strip()
            admin = None if has_admin else await engine.tokens.ensure_admin()
            terminal.note(f"Serving {'a replica ' * args.replica}on {url}")
            if admin:
                terminal.note(
                    f"Sign in with this admin token, which is shown only now:\n  {url}/#token={admin.token}"
                )
            await until_stopped()
            terminal.note(f"Stopping. Steps in flight have {format_duration(grace_ms)} to finish")
    terminal.result({"stopped": True}, [])
    return 0
