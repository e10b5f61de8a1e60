"""What `stepwell run` shows while it works: a live table on a terminal, and otherwise a line per change."""

import contextlib
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stepwell.cli.terminal import Terminal, is_terminal, paint
from stepwell.cli.tracks import Track, Tracks

if TYPE_CHECKING:
    from stepwell.cli.screen import Screen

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
        self._id_width = tracks.id_width(None)
        self._screen: Screen | None = None

    @contextlib.contextmanager
    def showing(self) -> Iterator[None]:
        if not is_terminal(sys.stderr):
            yield
            return
        from stepwell.cli.screen import Screen

        with Screen() as self._screen:
            self._terminal.print_above = self._screen.print
            try:
                yield
            finally:
                self._terminal.print_above = None
                self.refresh()

    def changed(self, track: Track) -> None:
        if self._screen is None and (track.status != "running" or track.detail):
            self._id_width = max(self._id_width, len(track.id))
            self._terminal.note(_line(track, self._id_width))

    def refresh(self) -> None:
        if self._screen is None:
            return
        with contextlib.suppress(OSError):  # Losing the terminal must not stop a run.
            self._screen.draw(self._frame(*self._screen.size()))

    def _frame(self, columns: int, rows: int) -> list[str]:
        tracks, room = list(self._tracks.by_id.values()), max(rows - 6, 3)
        shown = {track.id for track in sorted(tracks, key=lambda track: _PRIORITY[track.status])[:room]}
        id_width, coloured = self._tracks.id_width(columns), not os.environ.get("NO_COLOR")
        lines = [
            paint(_line(t, id_width)[: columns * 2], t.status, coloured) for t in tracks if t.id in shown
        ]
        if len(tracks) > room:
            counts = Counter(track.status for track in tracks)
            lines.append(", ".join(f"{count:,} {status}" for status, count in sorted(counts.items())))
        return lines


def _line(track: Track, id_width: int) -> str:
    now_s = time.time()
    return f"{track.label(id_width, now_s)}  {track.remark(now_s)}".rstrip()
