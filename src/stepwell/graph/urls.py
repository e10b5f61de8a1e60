"""URL templates. Data is percent-encoded into the path and query, and chooses the host only by leave."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote, urlsplit

from msgspec import Struct

from stepwell.errors import InvalidError, NonRetryableError
from stepwell.graph.paths import Binder, Render, Scope
from stepwell.graph.templates import as_text, split_template

_AFTER_ORIGIN = re.compile(r"(?:https?://)?+[^/?#]*+[/?#]", re.IGNORECASE)
_URL = re.compile(r"(https?://[^/?#\\\s\x00-\x1f\x7f]+)([/?#].*)?", re.IGNORECASE | re.DOTALL)
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_SYNTAX = "!$%&'()*+,/:;=?@[]"


class Url(Struct, frozen=True):
    origin: str
    """Scheme, credentials, host and port."""
    target: str
    """Path and query, percent-encoded."""
    named: bool
    """Whether the author named this very host. If not, it must be public."""


class UrlTemplate:
    def __init__(self, text: str, allow_hosts: Sequence[str], bind: Binder) -> None:
        self._allow_hosts = [host.lower().strip("[]") for host in allow_hosts]
        self._data_chooses_host = False
        self._parts: list[str | tuple[Render, str | None]] = []
        """Literal text, or a reader and the characters that it leaves unencoded (None for all)."""
        sample = ""
        for part in split_template(text.strip()):
            if isinstance(part, str):
                self._parts.append(part)
                sample += part
                continue
            in_origin = not _AFTER_ORIGIN.match(sample)
            self._data_chooses_host |= in_origin and part[0] != "secrets"
            self._parts.append((bind(part), None if not sample else ":" if in_origin else ""))
            sample += "1" if sample else "http://host"
        if self._data_chooses_host and not allow_hosts:
            raise InvalidError(
                "data cannot choose the host; write the scheme and host out, take them from a secret, "
                "or list the hosts that data may name in allowHosts"
            )
        _split(sample, check_port=len(self._parts) == 1)

    def render(self, scope: Scope) -> Url:
        text = "".join(part if isinstance(part, str) else _encode(*part, scope) for part in self._parts)
        origin, host, target = _split(text, check_port=True)
        if not self._data_chooses_host or host in self._allow_hosts:
            return Url(origin, target, named=True)
        if any(allowed[0] == "*" and host.endswith(allowed[1:]) for allowed in self._allow_hosts):
            return Url(origin, target, named=False)
        raise NonRetryableError(f"the host {host!r} is not in allowHosts ({', '.join(self._allow_hosts)})")


def _encode(read: Render, safe: str | None, scope: Scope) -> str:
    text = as_text(read(scope))
    return text.strip() if safe is None else quote(text, safe=safe)


def _split(text: str, *, check_port: bool) -> tuple[str, str, str]:
    """The origin, host and encoded target. Messages do not quote `text`, which may hold a secret."""
    url = _URL.fullmatch(text)
    if not url:
        raise InvalidError("the URL must start with http:// or https:// and a host, with no space in it")
    try:
        origin = urlsplit(url[1])
        if not origin.hostname or (check_port and origin.port == 0):
            raise ValueError
    except ValueError:
        raise InvalidError("the URL has a bad host or port; write it as https://example.com:8443") from None
    target = quote(_STRAY_PERCENT.sub("%25", (url[2] or "").partition("#")[0]), safe=_SYNTAX)
    if any(unquote(segment) in (".", "..") for segment in target.partition("?")[0].split("/")):
        raise InvalidError("the URL has . or .. as a path segment, which could reach another resource")
    return url[1], origin.hostname, target if target.startswith("/") else f"/{target}"
