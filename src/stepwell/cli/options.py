"""From a command's options to an engine, and back to commands that people can paste."""

import os
import shlex
import subprocess
from argparse import Namespace
from pathlib import Path
from typing import Any

from stepwell.cli.terminal import Terminal
from stepwell.engine.engine import Engine
from stepwell.engine.views import Page


def make_engine(args: Namespace) -> Engine:
    """A command claims nothing unless it attends a run."""
    return Engine(args.db, plugins=args.plugins or (), db_name=args.db_name, dispatch=False)


def existing_engine(args: Namespace, terminal: Terminal) -> Engine:
    """For commands that need something already stored. A mistyped path leaves no empty database behind."""
    if "://" in args.db or Path(args.db).expanduser().exists():
        return make_engine(args)
    terminal.note(f"note: there is no database at {args.db}; --db or STEPWELL_DB names another")
    return Engine(":memory:", plugins=args.plugins or (), db_name=args.db_name, dispatch=False)


def command_line(args: Namespace, *words: str) -> str:
    """Another command on the same database."""
    options = [] if args.db == "stepwell.db" else ["--db", args.db]
    if args.db_name != "default":
        options += ["--db-name", args.db_name]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["stepwell", *words, *options])


def note_next_page(page: Page[Any], terminal: Terminal) -> None:
    if page.has_more and not terminal.as_json:
        terminal.note(f"There are more; add --cursor {page.cursor}")
