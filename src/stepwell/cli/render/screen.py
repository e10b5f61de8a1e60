"""A block of lines redrawn at the foot of a terminal, with whatever else is printed scrolling above it.

Plugins' subprocesses write straight to file descriptors 1 and 2, which would garble the block. So while it is
shown, those are redirected to a pipe, and a thread prints what it reads from that pipe above the block.
"""

import codecs
import contextlib
import os
import sys
import threading
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

_LINGER_S = 0.5
_MAX_UNFINISHED = 65536


class Screen:
    def __init__(self) -> None:
        self._relays = os.name == "posix"  # A Windows console's streams cannot be redirected to a pipe.
        self._descriptor = os.dup(2)
        file = os.fdopen(self._descriptor, "w", encoding=sys.stderr.encoding, errors="replace")
        # Soft wrapping keeps a printed command on one line, to be copied.
        self._console = Console(file=file if self._relays else sys.stderr, soft_wrap=True)
        self._file = file
        self._live = Live(
            console=self._console,
            auto_refresh=False,
            redirect_stdout=not self._relays,
            redirect_stderr=not self._relays,
        )
        self._drawing = threading.Lock()
        """Rich's own lock lets a print and a redraw interleave, which leaves stale rows behind."""
        self._shown: list[str] = []
        self._unfinished = ""
        """A printed line that has no end yet, such as a prompt or a plugin's own progress bar."""

    def __enter__(self) -> Self:
        self.size()
        self._live.start()
        if self._relays:
            source, sink = os.pipe()
            self._redirect_to(sink)
            os.close(sink)
            self._relay = threading.Thread(target=self._relay_from, args=[source], daemon=True)
            self._relay.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._relays:
            self._redirect_to(self._descriptor)
            self._relay.join(_LINGER_S)  # A subprocess that lives on holds the pipe open.
        self._unfinished = ""
        with contextlib.suppress(OSError):
            self.draw(self._shown[1:])
            with self._drawing:
                self._live.stop()

    def size(self) -> tuple[int, int]:
        columns, rows = os.get_terminal_size(self._descriptor if self._relays else 2)
        self._console.size = size = (columns or 80, rows or 24)
        return size

    def draw(self, lines: list[str]) -> None:
        """Redraw the block. Lines may be coloured, and are cut to fit."""
        shown = [self._unfinished.rstrip("\r").rpartition("\r")[2], *lines]
        if shown != self._shown:
            self._shown = shown
            texts = [Text.from_ansi(line) for line in shown if line]
            for text in texts:
                text.truncate(self._console.width - 1, overflow="ellipsis")
            with self._drawing:
                self._live.update(Text("\n").join(texts), refresh=True)

    def print(self, lines: str) -> None:
        """Print above the block.

        This never raises, since the pipe must drain even if the terminal is gone.
        """
        with self._drawing, contextlib.suppress(OSError):
            self._console.print(Text("\n").join(map(Text.from_ansi, lines.split("\n"))))

    def _redirect_to(self, descriptor: int) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)

    def _relay_from(self, source: int) -> None:
        decode = codecs.getincrementaldecoder(self._file.encoding)("replace").decode
        while True:
            data = os.read(source, 65536)
            *lines, self._unfinished = (self._unfinished + decode(data)).split("\n")
            if self._unfinished and (not data or len(self._unfinished) > _MAX_UNFINISHED):
                lines.append(self._unfinished)
                self._unfinished = ""
            if lines:
                self.print("\n".join(line.rstrip("\r") for line in lines))
            if not data:
                os.close(source)
                return
