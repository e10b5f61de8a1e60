"""The commands and their options. A handler is named as `module:function`, and loaded when it is chosen."""

import argparse
import os
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

_Commands: TypeAlias = "argparse._SubParsersAction[_Parser]"
_Add: TypeAlias = Callable[..., Any]

_STATUSES = ("pending", "running", "waiting", "completed", "failed", "cancelled")


class UsageError(Exception):
    def __init__(self, message: str, usage: str) -> None:
        super().__init__(message)
        self.usage = usage


class _Parser(argparse.ArgumentParser):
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


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="stepwell",
        description="Run pipelines that survive crashes, retries, timers and approvals.",
        epilog="Exit status: 0 completed or valid; 1 the run failed or was cancelled; 2 refused; "
        "130 or 143 stopped by Ctrl-C or SIGTERM.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    _common(parser)
    parser.set_defaults(db=os.environ.get("STEPWELL_DB") or "stepwell.db", db_name="default", json=False)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    add = _command(commands, "run", "run:run", "run a pipeline to its end, or resume its interrupted run")
    add(
        "pipeline",
        metavar="FILE|NAME",
        help="a JSON or YAML definition, or the name of a stored pipeline or a workflow",
    )
    add("--input", metavar="JSON|@FILE", help="the run's input (default: {})")
    add("--trigger", metavar="JSON|@FILE", help="a sample trigger, to try a triggered pipeline by hand")
    add("--run-id", metavar="ID", help="name the run; the same id again resumes it or prints its result")
    add("--new", action="store_true", help="start another run, even if an interrupted one matches")
    _plugins(add)

    add = _command(commands, "validate", "validate:validate", "report every issue in definitions")
    add("files", metavar="FILE", nargs="+")
    _plugins(add)

    _command(commands, "schema", "validate:schema", "print the JSON Schema of a definition, for editors")

    add = _command(commands, "signal", "runs:signal", "send a signal to a run")
    add("run", metavar="RUN")
    add("name", metavar="NAME")
    add("--data", metavar="JSON|@FILE", help="the signal's data (default: null)")
    add("--idempotency-key", metavar="KEY", help="a repeat with the same key delivers nothing more")

    add = _command(commands, "worker", "worker:worker", "work on the database's runs until it is stopped")
    add("--max-runs", type=int, metavar="N", help="runs to work on at once (default: 1024)")
    add("--grace", default="25s", metavar="DURATION", help="how long a stop waits for steps (default: 25s)")
    _plugins(add)

    add = _command(commands, "serve", "serve:serve", "answer HTTP, work on runs and fire triggers")
    add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    add("--port", type=int, default=8750, help="0 takes any that is free (default: 8750)")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name by which clients reach it")
    add("--allow-origin", action="append", default=[], metavar="URL", help="a site whose pages may call it")
    add("--replica", action="store_true", help="serve only reads; run nothing and fire no trigger")
    add("--grace", default="25s", metavar="DURATION", help="how long a stop waits for steps (default: 25s)")
    _plugins(add)

    _add_runs(_group(commands, "runs", "list, show, cancel, retry and prune runs"))
    _add_pipelines(_group(commands, "pipelines", "store and manage pipelines"))
    return parser


def _add_runs(commands: _Commands) -> None:
    add = _command(commands, "list", "runs:list_runs", "list runs, newest first")
    add("--pipeline", metavar="NAME", help="only this pipeline's runs")
    add("--workflow", metavar="NAME", help="only this workflow's or typed pipeline's runs")
    add("--status", choices=_STATUSES)
    add("--parent", metavar="RUN", help="only this run's children")
    _paging(add)
    _command(commands, "show", "runs:show", "show a run and its timeline")("run", metavar="RUN")
    add = _command(commands, "events", "runs:events", "print a run's log")
    add("run", metavar="RUN")
    add("--follow", action="store_true", help="keep printing until the run ends")
    _command(commands, "cancel", "runs:cancel", "cancel a run")("run", metavar="RUN")
    _command(commands, "retry", "runs:retry", "start an ended run again, as a new run")("run", metavar="RUN")
    add = _command(commands, "prune", "runs:prune", "delete runs that ended long ago, with their logs")
    add("--older-than", required=True, metavar="DURATION", help="how long ago, such as 30d")
    add("--dry-run", action="store_true", help="only count them")
    add = _command(commands, "webhooks", "runs:webhooks", "list the requests of http steps, newest first")
    add("run", metavar="RUN", nargs="?")
    _paging(add)


def _add_pipelines(commands: _Commands) -> None:
    _paging(_command(commands, "list", "pipelines:list_pipelines", "list stored pipelines"))
    add = _command(commands, "show", "pipelines:show", "print a stored pipeline's definition")
    add("name", metavar="NAME")
    add("--version", type=int, metavar="N", help="an earlier version")
    add = _command(commands, "apply", "pipelines:apply", "store definitions; a change makes a new version")
    add("files", metavar="FILE", nargs="+")
    _plugins(add)
    for name, summary in [
        ("delete", "delete a pipeline; its runs finish"),
        ("enable", "let triggers and other pipelines start it"),
        ("disable", "stop triggers and other pipelines from starting it"),
    ]:
        _command(commands, name, f"pipelines:{name}", summary)("name", metavar="NAME")


def _group(commands: _Commands, name: str, summary: str) -> _Commands:
    parser = commands.add_parser(name, help=summary, description=summary)
    _common(parser)
    return parser.add_subparsers(required=True, metavar="COMMAND")


def _command(commands: _Commands, name: str, handler: str, summary: str) -> _Add:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler, plugins=None)
    _common(parser)
    return parser.add_argument


def _common(parser: _Parser) -> None:
    """These may come before or after a command's name, so no level but the top has a default."""
    add = parser.add_argument_group("common options", argument_default=argparse.SUPPRESS).add_argument
    add("--db", metavar="PATH|URL", help="the database (default: $STEPWELL_DB, or stepwell.db)")
    add("--db-name", metavar="NAME", help="a namespace inside it (default: default)")
    add("--json", action="store_true", help="print one JSON value, and nothing else, on standard output")


def _plugins(add: _Add) -> None:
    add(
        "--plugins",
        metavar="DIR",
        action="append",
        help="load the plugins and workflows of each *.py here; may be repeated",
    )


def _paging(add: _Add) -> None:
    add("--limit", type=int, default=50, metavar="N", help="rows to a page (default: 50)")
    add("--cursor", help="continue from the last page")
