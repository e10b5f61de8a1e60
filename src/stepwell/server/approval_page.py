"""The page behind `{{links.<id>}}`. It holds no data, and asks the API with its visitor's token."""

import base64
import functools
import hashlib
import re
from importlib.resources import files

from starlette.responses import HTMLResponse, Response

from stepwell.api.route import Access, Route
from stepwell.engine.engine import Engine


async def approval_page(engine: Engine) -> Response:
    return HTMLResponse(_page(), headers=_headers())


APPROVAL_PAGE = Route("GET", "/approvals/{runId}/{step}", approval_page, Access.PUBLIC)


@functools.cache
def _page() -> str:
    return files(__package__).joinpath("approval_page.html").read_text("utf-8")


@functools.cache
def _headers() -> dict[str, str]:
    """Only its own script runs, it talks only to this server, and no site can frame its buttons."""
    policy = (
        f"default-src 'none'; script-src {_hash_of('script')}; style-src {_hash_of('style')}; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    )
    return {
        "content-security-policy": policy,
        "x-frame-options": "DENY",
        "x-content-type-options": "nosniff",
        "cross-origin-opener-policy": "same-origin",
        "referrer-policy": "same-origin",
        "cache-control": "no-store",
    }


def _hash_of(tag: str) -> str:
    [text] = re.findall(rf"<{tag}[^>]*>(.*?)</{tag}>", _page(), re.DOTALL)
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
