"""Which frame may begin an attempt. The cost of a decision does not grow with the number that wait."""

from collections import OrderedDict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stepwell.graph.frame import Frame


class Slots:
    """The attempts that may be in flight for the run's own steps, or within one map."""

    __slots__ = ("free", "line", "size")

    def __init__(self, size: int) -> None:
        self.size = self.free = size
        self.line: OrderedDict[Frame, None] = OrderedDict()
        """The frames that wait for one."""


class Usher:
    """Hands out all the slots of one run, and never more than `most` at once."""

    __slots__ = ("_most", "_taken", "lines")

    def __init__(self, most: int) -> None:
        self.lines: OrderedDict[Slots, None] = OrderedDict()
        """Those that may have both a free slot and a frame that waits."""
        self._most = most
        self._taken: dict[str, Slots] = {}

    def has_room(self, slots: Slots) -> bool:
        return slots.free > 0 and len(self._taken) < self._most

    def take(self, slots: Slots, key: str) -> None:
        if key not in self._taken:
            self._taken[key] = slots
            slots.free -= 1

    def free_all_but(self, running: set[str]) -> None:
        for key in [key for key in self._taken if key not in running] if running else [*self._taken]:
            slots = self._taken.pop(key)
            slots.free += 1
            if slots.line:
                self.lines[slots] = None

    def line_up(self, frame: "Frame") -> None:
        frame.slots.line[frame] = None
        if frame.slots.free > 0:
            self.lines[frame.slots] = None

    def call_next(self) -> "Frame | None":
        """A frame that waited, and now has room. Maps take it in turns."""
        while self.lines and len(self._taken) < self._most:
            slots = next(iter(self.lines))
            if slots.free > 0 and slots.line:
                self.lines.move_to_end(slots)
                return slots.line.popitem(last=False)[0]
            del self.lines[slots]
        return None
