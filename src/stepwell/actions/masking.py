"""Hiding known texts inside a value, however they were escaped or encoded on the way there."""

import base64
import functools
import json
import re
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

from stepwell.kernel.values import Json

MIN_MASKED_LENGTH = 8
"""Anything shorter turns up in ordinary data."""

_HTML_SAFE_JSON = str.maketrans({character: f"\\u{ord(character):04x}" for character in "<>&"})


class Mask:
    def __init__(self, replacement: str) -> None:
        self.has_masked = False
        self._replacement = replacement
        self._forms: set[str] = set()

    def add(self, *texts: str) -> None:
        for text in set(texts):
            if len(text) >= MIN_MASKED_LENGTH:
                self._forms.update(_known_forms(text))

    def scrub(self, value: Json) -> Json:
        """A copy of `value` with each text masked, in keys and numbers too."""
        if not self._forms:
            return value
        if type(value) is dict:
            return dict(zip(map(self.scrub, value), map(self.scrub, value.values()), strict=True))
        if type(value) is list:
            return list(map(self.scrub, value))
        text = str(value)
        if len(text) < MIN_MASKED_LENGTH or not (found := [form for form in self._forms if form in text]):
            return value
        self.has_masked = True
        for form in sorted(found, key=lambda form: (-len(form), form)):  # One may hold another.
            text = text.replace(form, self._replacement)
        return text


@functools.lru_cache(maxsize=64)
def _known_forms(text: str) -> frozenset[str]:
    """Every step of a plugin hides the same few secrets."""
    return frozenset(_forms(text))


def _forms(text: str) -> Iterator[str]:
    import html  # So that a run with no secret starts without its table of entities.

    data = text.encode()
    yield from (text, repr(text)[1:-1], repr(data)[2:-1], html.escape(text), data.hex(), data.hex().upper())
    for escaped in (json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]):
        yield from (escaped, escaped.replace("/", "\\/"), escaped.translate(_HTML_SAFE_JSON))
    for encoded in (quote(text), quote(text, ""), quote_plus(text), quote(text, "!$%&'()*+,/:;=?@[]")):
        yield from (encoded, re.sub("%..", lambda escape: escape[0].lower(), encoded))
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(data).decode()
        for offset in range(3):  # Inside longer text, as in Basic credentials, it may start at any byte.
            yield encode(bytes(offset) + data).decode()[(offset * 4 + 2) // 3 : (offset + len(data)) * 4 // 3]
