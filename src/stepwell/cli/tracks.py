"""A run's events, regrouped by step for drawing."""

from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec import Struct

from stepwell.cli.terminal import one_line
from stepwell.engine.views import Event
from stepwell.kernel.durations import format_duration
from stepwell.kernel.metrics import StepMetrics

MARKS = {
    "pending": "·",
    "running": "▶",
    "waiting": "…",
    "completed": "✓",
    "failed": "✗",
    "skipped": "-",
    "cancelled": "⊘",
}

# For each event: the status that it leaves the step in, and what to say of it.
_MEANINGS = {
    "step_started": ("running", ""),
    "step_reported": ("running", "{line}"),
    "step_completed": ("completed", ""),
    "step_failed": ("failed", "{error}"),
    "step_skipped": ("skipped", "skipped"),
    "step_cancelled": ("cancelled", "cancelled"),
    "step_interrupted": ("pending", "interrupted; it will run again"),
    "step_retrying": ("waiting", "attempt {attempt} failed: {error}"),
    "wait_created": ("waiting", ""),
    "signal_waiting": ("waiting", "for the signal '{name}'"),
    "child_started": ("waiting", "for the child run {runId}"),
}
_SKIPS = {
    "condition": "its condition is false",
    "dependency_failed": "a step before it failed",
    "dependency_skipped": "a step before it was skipped",
    "nothing_to_do": "there is nothing to do",
    "replaced": "a modifier replaces it",
    "skip_next": "a modifier skips it",
}


class Span(Struct):
    status: str
    start_s: float
    end_s: float | None = None


class Track(Struct):
    id: str
    status: str = "pending"
    detail: str = ""
    attempt: int = 0
    trace: str | None = None
    signal: str | None = None
    """The one that it waits for."""
    until_s: float | None = None
    """When its delay, back-off or wait for a signal ends."""
    spans: list[Span] = []
    used: StepMetrics = msgspec.field(default_factory=StepMetrics)

    def duration(self, now_s: float) -> str:
        if not self.spans or self.status == "pending":
            return ""
        return format_duration(max((self.spans[-1].end_s or now_s) - self.spans[0].start_s, 0) * 1000)

    def remark(self, now_s: float) -> str:
        attempt = f"attempt {self.attempt}" if self.attempt > 1 and self.status != "waiting" else ""
        left = self.until_s and self.until_s > now_s and format_duration((self.until_s - now_s) * 1000)
        if left and self.detail.startswith("attempt"):
            return one_line(f"retry in {left}; {self.detail}")
        remark = ": ".join(filter(None, [attempt, self.detail]))
        return one_line(", ".join(filter(None, [remark, f"{left} left" if left else "", self._spent()])))

    def _spent(self) -> str:
        if not self.used.ai_usage and not self.used.unanswered_calls:
            return ""
        tokens, cost = sum(u.input_tokens + u.output_tokens for u in self.used.ai_usage), self.used.cost
        return f"{tokens:,} tokens, {'cost unknown' if cost is None else f'${cost:,.4f}'}"

    def label(self, id_width: int, now_s: float) -> str:
        return f"{MARKS[self.status]} {one_line(self.id, id_width):<{id_width}}  {self.duration(now_s):>6}"


class Tracks:
    def __init__(self, step_ids: Iterable[str], events: Iterable[Event] = ()) -> None:
        self.by_id = {step_id: Track(step_id) for step_id in step_ids}
        for event in events:
            self.add(event)

    def add(self, event: Event) -> Track | None:
        """Returns the track that the event changed."""
        if event.type == "run_planned":
            self.by_id |= {stage["key"]: Track(stage["key"]) for stage in event.data["stages"]}
        if event.correlation_id is None or event.type not in _MEANINGS:
            return None
        track = self.by_id.setdefault(event.correlation_id, Track(event.correlation_id))
        status, detail = _MEANINGS[event.type]
        track.detail, track.trace = detail.format_map(event.data), event.data.get("trace")
        if reason := event.data.get("reason"):
            track.detail += f": {_SKIPS.get(reason, reason)}"
        if event.data.get("cached"):
            track.detail = "from a checkpoint"
        if "metrics" in event.data:
            track.used.add(msgspec.convert(event.data["metrics"], StepMetrics))
        until = event.data.get("resumeAt") or event.data.get("timeoutAt")
        track.until_s = datetime.fromisoformat(until).timestamp() if until else None
        track.attempt = event.data.get("attempt", track.attempt)
        track.signal = event.data["name"] if event.type == "signal_waiting" else None
        if status != track.status:
            at_s = event.created_at.timestamp()
            if track.spans and track.spans[-1].end_s is None:
                track.spans[-1].end_s = at_s
                if event.type == "step_interrupted":  # When the attempt really stopped is not known.
                    track.spans[-1].status = "interrupted"
                elif event.type in ("step_retrying", "step_failed") and track.status == "running":
                    track.spans[-1].status = "failed"
            if status in ("running", "waiting"):
                track.spans.append(Span(status, at_s))
            track.status = status
        return track

    def interrupt(self) -> None:
        """Show what the log will say once the run is resumed: attempts in flight were cut off."""
        for track in self.by_id.values():
            if track.status == "running":
                track.status, track.detail = _MEANINGS["step_interrupted"]
                track.spans[-1].status = "interrupted"

    def id_width(self, screen_width: int | None) -> int:
        """One long id must not push every other step's remark off the screen."""
        longest = max(map(len, self.by_id), default=0)
        return longest if screen_width is None else min(longest, max(screen_width // 3, 8))
