"""Secrets: resolved when an attempt is sent, and scrubbed from whatever that attempt leaves behind."""

import base64
import html
import json
import os
import re
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

from stepwell.errors import NonRetryableError
from stepwell.kernel.values import Json, storable

MASK = "[secret]"
MIN_SCRUBBED_LENGTH = 8


class Secrets:
    """The secrets of one attempt."""

    def __init__(self, db: str) -> None:
        self.has_masked = False
        self._db = db
        self._forms: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def resolve(self, name: str) -> str:
        variable = f"STEPWELL_SECRET_{name}"
        if self._db != "default":
            raise NonRetryableError(
                f"there is no secret {name} in the database '{self._db}'; "
                "secrets from the environment serve only the database 'default'"
            )
        if (value := os.environ.get(variable)) is None:
            raise NonRetryableError(f"there is no secret {name}; set {variable} where the step runs")
        if value != storable(value, len(value)):
            raise NonRetryableError(f"{variable} is not UTF-8 text")
        for text in {value, value.strip()}:
            if len(text) >= MIN_SCRUBBED_LENGTH:
                self._forms.update(_forms(text))
                self._pattern = None
        return value

    def scrub(self, value: Json) -> Json:
        """A copy of `value` with each secret masked, in keys too."""
        if not self._forms:
            return value
        if type(value) is dict:
            return dict(zip(map(self.scrub, value), map(self.scrub, value.values()), strict=True))
        if type(value) is list:
            return list(map(self.scrub, value))
        if self._pattern is None:
            self._pattern = re.compile("|".join(map(re.escape, sorted(self._forms, key=len, reverse=True))))
        masked, count = self._pattern.subn(MASK, str(value))
        self.has_masked |= count > 0
        return masked if count else value


def _forms(secret: str) -> Iterator[str]:
    data = secret.encode()
    yield from (
        secret,
        repr(secret)[1:-1],
        repr(data)[2:-1],
        html.escape(secret),
        data.hex(),
        data.hex().upper(),
    )
    for escaped in (json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]):
        yield from (escaped, escaped.replace("/", "\\/"))
    for encoded in (
        quote(secret),
        quote(secret, safe=""),
        quote_plus(secret),
        quote(secret, "!$%&'()*+,/:;=?@"),
    ):
        yield from (encoded, re.sub("%..", lambda escape: escape[0].lower(), encoded))
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(data).decode()
        for offset in range(3):  # Inside longer text, as in Basic credentials, it may start at any byte.
            yield encode(bytes(offset) + data).decode()[(offset * 4 + 2) // 3 : (offset + len(data)) * 4 // 3]
