"""An OpenTelemetry span for each attempt, in a process that has set up a tracer provider.

A span holds names and numbers only. Inputs, outputs and the text of errors stay in the run's log.
"""

import logging
import re
import sys
from typing import TYPE_CHECKING

from stepwell.actions.attempts.observers import Ending
from stepwell.actions.attempts.state import AttemptState

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer

_NUMBERS = re.compile(r":[0-9]+$|\[[0-9]+\]")

logger = logging.getLogger("stepwell")


def find_tracer() -> "Tracer | None":
    """Return a tracer if a provider is set up. OpenTelemetry is not imported unless the host has done so."""
    if "opentelemetry.trace" not in sys.modules:
        return None
    from opentelemetry import trace

    provider = trace.get_tracer_provider()
    return None if isinstance(provider, trace.ProxyTracerProvider) else provider.get_tracer("stepwell")


def begin_span(tracer: "Tracer", call: AttemptState, step_type: str) -> "Span | None":
    """Start a span that is current for the rest of the calling task, and in the threads that it uses."""
    from opentelemetry import context, trace

    attributes: dict[str, str | int] = {
        "stepwell.run_id": call.run_id,
        "stepwell.step": call.key,
        "stepwell.step_type": step_type,
        "stepwell.attempt": call.attempt,
    }
    try:  # A name is for grouping, so it leaves out the number of a step in a loop.
        span = tracer.start_span(f"step {_NUMBERS.sub('', call.key)}", attributes=attributes)
    except Exception:
        logger.exception("a span could not be started")
        return None
    context.attach(trace.set_span_in_context(span))
    return span


def end_span(span: "Span", ending: Ending) -> None:
    from opentelemetry.trace import StatusCode

    try:
        span.set_attribute("stepwell.outcome", ending)
        if ending in ("failed", "timed_out"):
            span.set_status(StatusCode.ERROR)
        span.end()
    except Exception:
        logger.exception("a span could not be ended")
