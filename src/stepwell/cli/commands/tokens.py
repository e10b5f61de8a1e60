"""`stepwell tokens`: create, list and revoke a server's tokens."""

from argparse import Namespace

from stepwell.cli.options import existing_backend, make_backend, print_page
from stepwell.cli.render.terminal import Terminal, local_time


async def create(args: Namespace, terminal: Terminal) -> int:
    """Create a token, and print nothing else on standard output, so that `$(...)` captures it."""
    named = None if args.db_name == "default" else args.db_name
    async with make_backend(args) as backend:
        token = await backend.tokens.create(
            args.name, args.role, database=named if args.database is None else args.database
        )
    scope = f"the database '{token.database}'" if token.database else "every database"
    terminal.note(f"Token {token.id} has the role {token.role} in {scope}. It is shown only now")
    terminal.result(token, [token.token])
    return 0


async def list_tokens(args: Namespace, terminal: Terminal) -> int:
    async with existing_backend(args, terminal) as backend:
        page = await backend.tokens.list(limit=args.limit, cursor=args.cursor)
    rows = [(t.id, t.role, t.database or "(all)", local_time(t.created_at), t.name) for t in page]
    print_page(page, ("ID", "ROLE", "DATABASE", "CREATED", "NAME"), rows, "No tokens.", terminal)
    return 0


async def revoke(args: Namespace, terminal: Terminal) -> int:
    async with existing_backend(args, terminal) as backend:
        await backend.tokens.revoke(args.id)
    terminal.result({"id": args.id, "revoked": True}, [f"Token {args.id} is revoked"])
    return 0
