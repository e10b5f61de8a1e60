"""What `stepwell run` shows while it works: a live table on a terminal, and otherwise a line per change."""

import contextlib
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stepwell.cli.terminal import Terminal, is_terminal, paint
from stepwell.cli.tracks import Track, Tracks

if TYPE_CHECKING:
    from rich.live import Live

# Which steps to keep on a screen that cannot hold them all.
_PRIORITY = {
    "failed": 0,
    "running": 1,
    "waiting": 2,
    "cancelled": 3,
    "pending": 4,
    "completed": 5,
    "skipped": 6,
}


class Progress:
    def __init__(self, tracks: Tracks, terminal: Terminal) -> None:
        self._tracks = tracks
        self._terminal = terminal
        self._id_width = max(map(len, tracks.by_id), default=0)
        self._live: Live | None = None

    @contextlib.contextmanager
    def showing(self) -> Iterator[None]:
        if not is_terminal(sys.stderr):
            yield
            return
        from rich.console import Console
        from rich.live import Live

        console = Console(file=sys.stderr, soft_wrap=True)  # A printed command must stay one line.
        with Live(console=console, auto_refresh=False, redirect_stdout=sys.stdout.isatty()) as self._live:
            try:
                yield
            finally:
                self.refresh()

    def changed(self, track: Track) -> None:
        if self._live is None and (track.status != "running" or track.detail):
            self._terminal.note(self._line(track))

    def refresh(self) -> None:
        if self._live is None:
            return
        from rich.text import Text

        columns, rows = shutil.get_terminal_size()
        tracks, room = list(self._tracks.by_id.values()), max(rows - 6, 3)
        shown = {track.id for track in sorted(tracks, key=lambda track: _PRIORITY[track.status])[:room]}
        lines = [
            paint(self._line(track)[: columns - 1], track.status, True)
            for track in tracks
            if track.id in shown
        ]
        if len(tracks) > room:
            counts = Counter(track.status for track in tracks)
            lines.append(", ".join(f"{count:,} {status}" for status, count in sorted(counts.items())))
        self._live.update(Text.from_ansi("\n".join(lines)), refresh=True)

    def _line(self, track: Track) -> str:
        return f"{self._tracks.line(track, self._id_width, time.time())}  {track.remark()}".rstrip()
