"""Records what happens while a test runs. The record survives the crash of a node."""

from collections.abc import Callable

from stepwell.testing.spec import Call


class Recorder:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.names: set[str] = set()
        """The names of every effect that began."""
        self.sent: set[int] = set()
        """The numbers of the scripted events that were delivered."""
        self.waits: set[str] = set()
        """The names of the signals that were waited for, and of the steps that began."""
        self.problems: list[str] = []
        self.hints: list[str] = []
        """Observations that do not fail the test, but may explain a failure."""
        self.stop_node: Callable[[], object] = lambda: None

    def halt(self, problem: str) -> None:
        """Fail the test now. Any thread may call this method."""
        if problem not in self.problems:
            self.problems.append(problem)
        self.stop_node()
