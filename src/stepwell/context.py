"""What a running step is handed."""

import threading
from collections.abc import Callable


class StepContext:
    """Annotate a parameter of a plugin function with this type to receive it."""

    def __init__(
        self,
        *,
        run_id: str,
        step_id: str,
        attempt: int,
        idempotency_key: str,
        report: Callable[[str], None],
    ) -> None:
        self.run_id = run_id
        self.step_id = step_id
        self.attempt = attempt
        """Counts from 1. An attempt that a crash cut off runs again under the same number."""
        self.idempotency_key = idempotency_key
        """The same for every attempt of this step in this run, and for nothing else."""
        self.signal = threading.Event()
        """Set once the result is no longer wanted. A thread cannot be stopped, so it should look."""
        self._report = report

    def report(self, line: str) -> None:
        """Add a line of progress to the run's log. Safe to call from any thread."""
        self._report(str(line))
