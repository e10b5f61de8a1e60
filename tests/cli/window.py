"""A pseudo-terminal, with enough terminal emulation to tell what a person would see."""

import contextlib
import os
import re
import termios
import threading
import unicodedata

from tests.cli.shell import wait_for


class Window:
    def __init__(self, shell, *words, columns=80, rows=24, **options):
        self.raw = b""
        self._columns = columns
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (rows, columns))
        env = {"TERM": "xterm", "NO_COLOR": "", **options.pop("env", {})}
        self.process = shell.start(*words, env=env, **{"stdout": theirs, "stderr": theirs, **options})
        os.close(theirs)
        self._reader = threading.Thread(target=self._read, args=[ours], daemon=True)
        self._reader.start()

    def _read(self, descriptor):
        with contextlib.suppress(OSError):
            while data := os.read(descriptor, 65536):
                self.raw += data
        os.close(descriptor)

    @property
    def lines(self):
        """Return the lines on the screen, and those that have scrolled off it."""
        rows, row, column = [[]], 0, 0
        for token in re.findall(r"\x1b\[[0-9;?]*[A-Za-z]|.", self.raw.decode(errors="replace"), re.DOTALL):
            if token == "\r":
                column = 0
            elif token == "\x1b[1A":
                row -= 1
            elif token == "\x1b[2K":
                rows[row] = []
            elif len(token) == 1:
                cells = [token, ""] if unicodedata.east_asian_width(token) == "W" else [token]
                if token == "\n" or column + len(cells) > self._columns:
                    row, column = row + 1, 0
                    rows += [[]] * (row == len(rows))
                if token != "\n":
                    rows[row][column : column + len(cells)] = cells
                    column += len(cells)
        return [line for cells in rows if (line := "".join(cells).rstrip())]

    def shows(self, text):
        wait_for(lambda: any(text in line for line in self.lines), lambda: "\n".join(self.lines))
        return self

    def ends(self, status=0):
        self.process.ends(status)
        self._reader.join(60)
        return self.lines
