"""From what an action returned or raised to an outcome within the limits and free of secrets."""

import traceback
from pathlib import Path

from stepwell.actions.base import Call
from stepwell.errors import InvalidError, NonRetryableError, StepwellError
from stepwell.kernel.limits import Limits
from stepwell.kernel.operations import Failure, Success
from stepwell.kernel.values import admit, storable

_PACKAGE = str(Path(__file__).parents[1])


def success(result: object, call: Call, limits: Limits) -> Success:
    output = admit(result, "output", limits)
    if call.secrets is None:
        return Success(output)
    scrubbed = call.secrets.scrub(output)
    return Success(scrubbed, scrubbed != output)


def failure(error: BaseException, call: Call) -> Failure:
    if isinstance(error, StepwellError):
        message, scrubbed = safe_text(str(error) or type(error).__name__, call)
        return Failure(message, not isinstance(error, InvalidError | NonRetryableError), None, scrubbed)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_PACKAGE):
        frames = frames.tb_next
    message, scrubbed = safe_text(_describe(error), call)
    trace, trace_scrubbed = safe_text("".join(traceback.format_tb(frames, limit=-12)), call)
    return Failure(message, True, trace or None, scrubbed or trace_scrubbed)


def safe_text(text: str, call: Call) -> tuple[str, bool]:
    """Also says whether a secret was masked, here or by the action."""
    if call.secrets is None:
        return storable(text), False
    return storable(call.secrets.scrub(text)), call.secrets.has_masked


def _describe(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return "; ".join(map(_describe, error.exceptions[:5]))
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__
