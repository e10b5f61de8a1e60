"""The redirects that an `http` step and `ctx.plugin.http` both refuse to follow."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yarl import URL

REDIRECTS = (301, 302, 303, 307, 308)


def is_same_origin(one: "URL", other: "URL") -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


def becomes_get(status: int, method: str) -> bool:
    return (status == 303 and method != "HEAD") or (status, method) == (302, "POST")


def redirect_harm(status: int, method: str, has_body: bool, before: "URL", after: "URL") -> str | None:
    """What following this redirect would do to the request, if it would lose or expose it."""
    if not becomes_get(status, method):
        is_exposed = has_body and (before.scheme, after.scheme) == ("https", "http")
        return "which would send the body unencrypted" if is_exposed else None
    # A 302 that changes only the origin or a final slash means that the URL has moved, not that the server
    # handled the request.
    is_move = (
        after.raw_path.rstrip("/") == before.raw_path.rstrip("/")
        and after.raw_query_string in ("", before.raw_query_string)
        and not (is_same_origin(before, after) and after.raw_path == before.raw_path)
    )
    return "which would drop the POST; use that URL" if status == 302 and is_move else None
