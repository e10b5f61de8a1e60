"""Printing. Results go to standard output and all else to standard error; users' text stays text."""

import io
import logging
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TextIO

import msgspec

from stepwell.errors import InvalidError, StepwellError, StorageError
from stepwell.kernel.values import encode, storable

_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"completed": 32, "failed": 31, "running": 36, "waiting": 33, "cancelled": 35}
_DIM = 2


def printable(text: str) -> str:
    """Spell out what a terminal would obey. Inside a JSON string the spelling means the same."""
    return _UNPRINTABLE.sub(lambda character: f"\\u{ord(character[0]):04x}", text)


def one_line(text: str, width: int | None = None) -> str:
    line = printable(" ".join(text.split()))
    return line if width is None or len(line) <= width else f"{line[: max(width - 1, 0)]}…"


def pretty(value: object) -> str:
    return printable(msgspec.json.format(encode(value), indent=2).decode())


def local_time(time: datetime) -> str:
    return time.astimezone().strftime("%Y-%m-%d %H:%M:%S")


def paint(text: str, status: str, coloured: bool) -> str:
    return f"\x1b[{_COLOURS.get(status, _DIM)}m{text}\x1b[0m" if coloured and text else text


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.width = shutil.get_terminal_size((110, 24)).columns
        self._out = sys.stdout
        if as_json:  # Whatever a plugin or its subprocess prints must not land beside the one JSON value.
            self._out = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8")
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        elif isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace", encoding=None if sys.stdout.isatty() else "utf-8")
        self.coloured = is_terminal(self._out) and not os.environ.get("NO_COLOR")
        logging.getLogger("stepwell").addHandler(_Notes(self))
        logging.getLogger("stepwell").propagate = False

    def result(self, value: object, lines: Iterable[str]) -> None:
        """Print `value` under --json, and otherwise `lines`, which must be printable already."""
        try:
            self._out.writelines(f"{line}\n" for line in ([pretty(value)] if self.as_json else lines))
            self._out.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._out.fileno())
            if not isinstance(
                error, BrokenPipeError
            ):  # That is only a reader, such as head, having had enough.
                raise StorageError(f"cannot print the result: {error.strerror}") from None

    def note(self, text: str) -> None:
        try:
            print(printable(text), file=sys.stderr, flush=True)
        except OSError:  # Losing the commentary must not stop a run.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())

    def refuse(self, error: StepwellError) -> None:
        self.note(f"error: {error}")
        message, issues = (
            (error.message, error.issues) if isinstance(error, InvalidError) else (str(error), [])
        )
        self.result({"error": {"code": error.code, "message": storable(message), "issues": issues}}, [])

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
        """Aligned columns. A cell under STATUS is coloured, and on a terminal the last is cut to fit."""
        cells = [list(header), *([one_line(cell) for cell in row] for row in rows)]
        widths = [max(len(row[column]) for row in cells) for column in range(len(header) - 1)]
        room = max(self.width - sum(widths) - 2 * len(widths), 20) if is_terminal(self._out) else None
        lines = []
        for *first, last in cells:
            padded = [
                paint(cell.ljust(width), cell, self.coloured and title == "STATUS" != cell)
                for cell, width, title in zip(first, widths, header, strict=False)
            ]
            lines.append("  ".join([*padded, one_line(last, room)]).rstrip())
        return lines


class _Notes(logging.Handler):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self._terminal = terminal

    def emit(self, record: logging.LogRecord) -> None:
        if not isinstance(record.msg, StorageError):  # The command is about to end with that very message.
            self._terminal.note(f"warning: {record.getMessage()}")
