"""Which addresses count as links on the web."""

import re
from urllib.parse import quote, urljoin, urlsplit

_MAX_LENGTH = 2048
_IGNORED = re.compile(r"[\t\r\n]")  # Browsers strip these too.
_UNSAFE = re.compile(r'[\s\x00-\x1f\x7f"<>`\\]')


def web_url(reference: str, base: str = "") -> str | None:
    """Make `reference` absolute. Return None unless it is a valid http or https URL with no password."""
    try:
        url = urljoin(base, _IGNORED.sub("", reference.strip()))
        url = _UNSAFE.sub(lambda found: quote(found[0]), url)
        parts = urlsplit(url)
        _ = parts.port, url.encode()
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        return None
    return parts.scheme + url[len(parts.scheme) :] if len(url) <= _MAX_LENGTH else None


def origin(url: str) -> tuple[str, str, int]:
    """The scheme, host and port of what `web_url` returned."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
