"""From a command's options to an engine."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from stepwell.cli.terminal import Terminal
from stepwell.engine.engine import Engine
from stepwell.engine.settings import check_db
from stepwell.engine.views import Page
from stepwell.errors import InvalidError


def make_engine(args: Namespace, *, dispatch: bool = False, **options: Any) -> Engine:
    """Without `dispatch`, a command claims nothing unless it attends a run."""
    try:
        if "://" not in args.db:
            str(Path(args.db).expanduser().resolve()).encode()
    except RuntimeError as error:
        raise InvalidError(f"cannot use the database {args.db}: {error}") from None
    except UnicodeEncodeError:
        raise InvalidError(f"cannot use the database {args.db}: its full path must be UTF-8") from None
    return Engine(args.db, plugins=args.plugins or (), db_name=args.db_name, dispatch=dispatch, **options)


def existing_engine(args: Namespace, terminal: Terminal) -> Engine:
    """For commands that need something already stored. A mistyped path leaves no empty database behind."""
    return stand_in(args, terminal) or make_engine(args)


def stand_in(args: Namespace, terminal: Terminal) -> Engine | None:
    """An engine on an empty database in memory, if the database's file does not exist."""
    check_db(args.db)
    if "://" in args.db or args.db in ("", ":memory:") or not _is_absent(args.db):
        return None
    terminal.note(f"note: there is no database at {args.db}; --db or STEPWELL_DB names another")
    return Engine(":memory:", plugins=args.plugins or (), db_name=args.db_name, dispatch=False)


def _is_absent(path: str) -> bool:
    """Any other trouble with it is the engine's to explain."""
    try:
        Path(path).expanduser().stat()
    except (OSError, RuntimeError) as error:
        return isinstance(error, FileNotFoundError)
    return False


def note_next_page(page: Page[Any], terminal: Terminal) -> None:
    if page.has_more and not terminal.as_json:
        terminal.note(f"There are more; add --cursor {page.cursor}")
