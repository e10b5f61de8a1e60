"""What is noted while a test runs. Like the world outside, it outlives each node."""

from collections.abc import Callable

from stepwell.testing.spec import Call


class Record:
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.names: set[str] = set()
        """Those of every effect that began."""
        self.sent: set[int] = set()
        """The signals and approvals that were delivered, by their place in the script."""
        self.waits: set[str] = set()
        """The signals and the approval steps that were waited for."""
        self.problems: list[str] = []
        self.hints: list[str] = []
        """No fault, but they may explain one."""
        self.stop_node: Callable[[], object] = lambda: None

    def halt(self, problem: str) -> None:
        """Fail the test now. It may be called from any thread."""
        if problem not in self.problems:
            self.problems.append(problem)
        self.stop_node()
