"""Removes the credentials from an exported test, in such a way that the test still runs."""

import re
from urllib.parse import unquote

from stepwell.actions.masking import Mask
from stepwell.core.values import Json, encode
from stepwell.documents.credentials import USER, replace_credentials
from stepwell.graph.expressions.templates import TEMPLATE
from stepwell.testing.names import steps_of

HIDDEN = "hidden"
"""The replacement for a credential. It has no brackets, because it must be valid in any part of a URL."""

_SENSITIVE = re.compile(
    r"((authorization|auth|cookie|credential|passw(or)?d|passphrase|secret|session(.?id)?|signature|sig|token"
    r"|(api|access|private|secret).?key)s?|^key)$",
    re.IGNORECASE,
)
_HOLDERS = re.compile(r"(auth|cookies|credentials?|keys|passwords|secrets|tokens)$", re.IGNORECASE)
"""The sensitive names whose objects are hidden whole. Others, such as a session, are mostly plain data."""
_STRUCTURE = ("id", "type", "name", "target", "dependsOn", "steps", "undo", "onFailure")
_HARMLESS = ("accept", "content-type", "idempotency-key", "user-agent")
_SCHEME = re.compile(r"(Bearer |Basic |Token |:)?")
_TOKEN_IN_PATH = re.compile(r"(?<=/)(?=[\w:-]*\d)(?=[\w:-]*[A-Za-z])[\w:-]{20,}(?=[/?]|$)")
_IN_URL = re.compile(r"(://[^/?#\s:@]*:)([^/?#\s]+)(?=@)|([?&]([\w.-]+)=)([^&#\s\"']+)")
"""Matches a URL's password or one of its query parameters."""


def redact(test: dict[str, Json]) -> None:
    """Redact in place. A credential found once is hidden everywhere, as replies and errors echo requests."""
    mask, definition = Mask(HIDDEN), test.get("pipeline", {})
    _hide_in_requests(definition, mask)
    if trigger := test.get("trigger"):
        text = encode(definition).decode().lower()
        for part in ("headers", "query"):
            for name in trigger[part] if type(trigger.get(part)) is dict else ():
                if name.lower() not in _HARMLESS and not re.search(
                    rf"{part}\W+{re.escape(name.lower())}", text
                ):
                    trigger[part][name] = HIDDEN

    places = [(test, "input"), (test, "trigger"), (test["expect"], "output"), (test["expect"], "error")]
    places += [(scripted, "data") for kind in ("signals", "approvals") for scripted in test[kind]]
    places += [
        (mock, part)
        for mocks in test["mocks"].values()
        for mock in mocks
        for part in ("output", "error", "cause")
    ]
    places += [
        (step, part)
        for _, step in steps_of(definition)
        for part in ("params", "body", "values", "input", "url")
    ]
    places = [(holder, part) for holder, part in [*places, (definition, "output")] if part in holder]
    for holder, part in places:
        holder[part] = _hide_by_name(holder[part], mask, "")
    for holder in [definition, *(step for _, step in steps_of(definition))]:
        places += [(holder, part) for part in holder if part not in _STRUCTURE]
    for holder, part in places:
        holder[part] = mask.scrub(holder[part])


def _hide_in_requests(definition: Json, mask: Mask) -> None:
    def shown(name: str, given: Json) -> Json:
        if name.lower() in _HARMLESS or (type(given) is str and _is_only_templates(given)):
            return given
        if type(given) is str and (name == USER or _SENSITIVE.search(name)):
            _remember(given, mask)
        return HIDDEN

    replace_credentials(definition, shown)
    for _, step in steps_of(definition):
        mask.add(*_TOKEN_IN_PATH.findall(step.get("url", "").partition("://")[2]))


def _hide_by_name(value: Json, mask: Mask, name: str) -> Json:
    """Hide the sensitive parts of `value`, which is stored under the key `name`."""
    is_sensitive = name != "key" and _SENSITIVE.search(name)
    if type(value) is dict:
        is_holder = is_sensitive and _HOLDERS.search(name)
        return {key: _hide_by_name(part, mask, name if is_holder else key) for key, part in value.items()}
    if type(value) is list:
        return [_hide_by_name(part, mask, name) for part in value]
    if type(value) is not str or _is_only_templates(value):
        return value
    if is_sensitive:
        _remember(value, mask)
        return HIDDEN
    return _IN_URL.sub(lambda found: _hide_in_url(found, mask), value)


def _hide_in_url(found: re.Match[str], mask: Mask) -> str:
    before, given = found[1] or found[3], found[2] or found[5]
    if "{{" in given or (found[4] and not _SENSITIVE.search(found[4])):
        return found[0]
    _remember(given, mask)
    return before + HIDDEN


def _remember(credential: str, mask: Mask) -> None:
    """Add a credential to the mask, also without its scheme or user, because it is often quoted that way."""
    if "{{" not in credential:
        mask.add(credential, unquote(credential), re.split("[ :]", credential)[-1])


def _is_only_templates(text: str) -> bool:
    """Return whether the text holds only templates. A quoted default in a template counts as literal text."""
    return bool(
        _SCHEME.fullmatch(
            TEMPLATE.sub(
                lambda found: found[0] if re.search(r"\?\?\s*['\"]|^\s*['\"]", found[1]) else "", text
            )
        )
    )
