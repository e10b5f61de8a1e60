"""Decides whether a failed attempt may still have had its effect, so that its outcome is unknown."""

from stepwell.errors import StepwellError

_CAUSES_SEARCHED = 10
_DISCONNECTS = ("ServerDisconnectedError", "ClientPayloadError", "RemoteProtocolError", "IncompleteRead")
"""What aiohttp, httpx and http.client raise for a lost connection, with no `ConnectionError` behind it."""
_BUGS = (LookupError, AttributeError, TypeError, NameError, ArithmeticError, MemoryError, RecursionError)
"""What Python raises for a fault in the code, which may come after the effect as well as before it."""
_UNREADABLE = ("JSONDecodeError", "UnicodeDecodeError", "DecodeError", "ValidationError")
"""What json, msgspec and pydantic raise for a reply that they cannot read."""
_STATUS_ATTRIBUTES = ("status", "status_code", "http_status")
"""Where HTTP clients and services' SDKs keep the status, on an exception or on its `response`."""


def status_leaves_doubt(status: int) -> bool:
    """Whether the request may have taken effect.

    A server or gateway may fail after the server has acted, and a form redirects once it has acted.
    """
    return 500 <= status <= 599 or status in (302, 303)


def error_leaves_doubt(error: BaseException | None) -> bool:
    """Whether the error shows a bug in the step, or a server that failed or stopped answering."""
    if isinstance(error, _BUGS) or type(error).__name__ in _UNREADABLE:
        return True
    # Libraries wrap a failed request in errors of their own.
    for _ in range(_CAUSES_SEARCHED):
        if error is None or isinstance(error, ConnectionRefusedError):
            break
        if isinstance(error, TimeoutError | ConnectionError) or type(error).__name__ in _DISCONNECTS:
            return True
        if status_leaves_doubt(_status_of(error)):
            return True
        hides_context = isinstance(error, StepwellError) and error.__suppress_context__  # Raised `from None`.
        error = error.__cause__ or (None if hides_context else error.__context__)
    return False


def _status_of(error: BaseException) -> int:
    """The HTTP status that an exception carries, or 0."""
    try:
        holders = (error, getattr(error, "response", None))
        found = [getattr(holder, name, None) for holder in holders for name in _STATUS_ATTRIBUTES]
    except Exception:  # The attribute is a property in a user's class.
        return 0
    return next((status for status in found if isinstance(status, int)), 0)
