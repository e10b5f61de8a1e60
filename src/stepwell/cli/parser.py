"""Parses the command line and the environment into a command's arguments."""

import argparse
import os
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeAlias

from stepwell.cli import amounts

Add: TypeAlias = Callable[..., Any]


class UsageError(Exception):
    def __init__(self, message: str, usage: str) -> None:
        super().__init__(message)
        self.usage = usage


class _CommandParser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A script that abbreviates an option would break when a similar one is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        lacks_command = message.endswith("required: COMMAND")
        raise UsageError(message, self.format_help() if lacks_command else self.format_usage())


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"stepwell {version('stepwell')}")
        parser.exit()


class Commands:
    def __init__(self, parser: _CommandParser, words: Sequence[str]) -> None:
        _common(parser)
        self._choices = parser.add_subparsers(required=True, metavar="COMMAND")
        self._words = words

    def add(self, name: str, handler: str, summary: str) -> Add:
        """Add a command, and return the function that adds its arguments."""
        parser = self._choices.add_parser(name, help=summary, description=summary)
        parser.set_defaults(handler=handler, plugins=None)
        _common(parser)
        return parser.add_argument

    def group(self, name: str, summary: str, fill: Callable[["Commands"], None]) -> None:
        parser = self._choices.add_parser(name, help=summary, description=summary)
        if name in self._words:  # Building every group would slow each command's start.
            fill(Commands(parser, self._words))


def parse(words: Sequence[str], fill: Callable[[Commands], None]) -> argparse.Namespace:
    """Parse a command line. The result's `url` names the server, or is None if the command uses `db`."""
    parser = _CommandParser(
        prog="stepwell",
        description="Run pipelines that survive crashes, retries, timers and approvals.",
        epilog="Exit status: 0 completed or valid; 1 the run failed or was cancelled; 2 refused; "
        "130 or 143 stopped by Ctrl-C or SIGTERM.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.set_defaults(db=None, url=None, token=None, db_name="default", json=False)
    fill(Commands(parser, words))
    args = parser.parse_args(words)
    is_server = args.handler == "serve:serve"
    if args.url is not None and args.db is not None:
        parser.error("give --db for a database or --url for a server, but not both")
    if is_server and (args.url, args.token) != (None, None):
        parser.error("serve takes no --url or --token; see --host, --port and STEPWELL_ADMIN_TOKEN")
    if args.url is None and args.db is None and not is_server:
        args.url = os.environ.get("STEPWELL_URL") or None
    if args.url is None and args.token is not None:
        parser.error("--token is for a server; name one with --url or STEPWELL_URL, and leave out --db")
    if args.db is None:
        args.db = "" if args.url is not None else os.environ.get("STEPWELL_DB") or "stepwell.db"
    return args


def _common(parser: _CommandParser) -> None:
    """Add the options that may come before or after a command's name.

    Only the top parser has their defaults, so that a subcommand does not overwrite a given value.
    """
    add = parser.add_argument_group("common options", argument_default=argparse.SUPPRESS).add_argument
    add("--db", metavar="PATH|URL", help="the database (default: $STEPWELL_DB, or stepwell.db)")
    add("--url", help="a server to work on instead (default: $STEPWELL_URL)")
    add("--token", help="for the server (default: $STEPWELL_TOKEN, which other users cannot see)")
    add("--db-name", metavar="NAME", help="a namespace inside either (default: default)")
    add("--json", action="store_true", help="print one JSON value, and nothing else, on standard output")


def add_budget(add: Add) -> None:
    add(
        "--max-dollars",
        type=amounts.dollars,
        metavar="N",
        help="the most that model calls may cost, in US dollars",
    )
    add("--max-tokens", type=amounts.tokens, metavar="N", help="the most tokens that model calls may use")
