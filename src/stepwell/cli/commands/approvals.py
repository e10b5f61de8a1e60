"""`stepwell approvals`: list, approve and reject the approvals that runs wait for."""

import getpass
from argparse import Namespace

from stepwell.cli.documents import read_argument
from stepwell.cli.options import existing_backend, limits_of, print_page
from stepwell.cli.render.terminal import Terminal, local_time, one_line
from stepwell.errors import InvalidError


async def list_approvals(args: Namespace, terminal: Terminal) -> int:
    async with existing_backend(args, terminal) as backend:
        page = await backend.approvals.list(run_id=args.run, limit=args.limit, cursor=args.cursor)
    rows = [
        (
            approval.run_id,
            approval.step,
            ", ".join(approval.approvers) or "(anyone)",
            local_time(approval.expires_at) if approval.expires_at else "-",
            approval.message,
        )
        for approval in page
    ]
    print_page(page, ("RUN", "STEP", "FOR", "UNTIL", "MESSAGE"), rows, "No approvals wait.", terminal)
    return 0


async def approve(args: Namespace, terminal: Terminal) -> int:
    return await _decide(args, terminal, approved=True)


async def reject(args: Namespace, terminal: Terminal) -> int:
    return await _decide(args, terminal, approved=False)


async def _decide(args: Namespace, terminal: Terminal, *, approved: bool) -> int:
    by = _who_decides(args)
    async with existing_backend(args, terminal) as backend:
        data = None if args.data is None else read_argument(args.data, "--data", limits_of(backend))
        approval = await backend.approvals.decide(args.run, args.step, approved, data, by=by)
    terminal.result(approval, [one_line(f"{approval.status.title()} by {approval.by}: {approval.message}")])
    return 0


def _who_decides(args: Namespace) -> str:
    if args.url is not None:
        if args.by is not None:
            raise InvalidError("--by is for --db; a server records the name of your token")
        return ""
    try:
        return getpass.getuser() if args.by is None else str(args.by)
    except (KeyError, OSError):  # A container's user may have no name.
        raise InvalidError("your user has no name on this machine; say who decides with --by") from None
