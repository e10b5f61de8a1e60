"""From a verified request to the `trigger` of its run, and to the key that its copies share."""

import hashlib
import logging
import re
from collections.abc import Mapping
from urllib.parse import parse_qs

from stepwell.errors import InvalidError, StepwellError, TooLargeError
from stepwell.graph.documents import parse_json
from stepwell.graph.triggers import Verify, WebhookTrigger, compile_dedupe_key
from stepwell.kernel.digests import digest
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import Json, admit

_CREDENTIAL = re.compile(
    r"auth(?!or(?!i[sz]))|cookie|credential|hmac|jwt|passw|secret|signature|token"
    r"|(api|access|private|subscription|functions)[-_]?key|^(x-)?(key|pass|pwd)$|(^|[-_])sig$"
    r"|referer|(forwarded|original)-(path|ur[il])",  # These repeat a URL, with its query.
    re.IGNORECASE,
)
_MAX_FORM_FIELDS = 10_000

logger = logging.getLogger("stepwell")


def read_trigger(
    verify: Verify, body: bytes, headers: Mapping[str, str], query: Mapping[str, str], limits: Limits
) -> Json:
    trigger = {
        "type": "webhook",
        "body": _read_body(verify, body, headers.get("content-type", ""), limits),
        "headers": _without_credentials(headers),
        "query": _without_credentials(query),
    }
    return admit(trigger, "trigger", limits)


def dedupe_key(
    pipeline: str, webhook: WebhookTrigger, trigger: Json, body: bytes, message_id: str | None
) -> str | None:
    """A signed request's default is made only of what is signed, so a replay cannot change it."""
    if webhook.dedupe_key is not None:
        try:
            return _key("custom", compile_dedupe_key(webhook.dedupe_key)(trigger))
        except StepwellError as error:  # The event is genuine, and must not be lost.
            logger.warning("a webhook of '%s' takes the default dedupeKey: %s", pipeline, error)
    match webhook.verify, trigger:
        case "none", {"headers": {"idempotency-key": str(key)}} if key:
            return _key("header", key)
        case "none", _:
            return None
        case "stripe", {"body": {"id": str(event_id)}} if event_id:
            return _key("event", event_id)
    return _key("message", message_id) if message_id else _key("body", hashlib.sha256(body).hexdigest())


def _key(source: str, text: str) -> str:
    return f"webhook:{digest([source, text], 32)}"


def _without_credentials(fields: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if not _CREDENTIAL.search(name)}


def _read_body(verify: Verify, body: bytes, content_type: str, limits: Limits) -> Json:
    """No scheme signs the Content-Type. So that a replay cannot change an event, its bytes come first."""
    try:
        text = body.decode("utf-8-sig")
    except UnicodeError:
        raise InvalidError("the body is not UTF-8 text; send JSON, a form or text") from None
    if verify == "github" and text.startswith("payload="):  # Its other way to send the same JSON.
        text = _read_form(text.partition("&")[0])["payload"]
    if not text:
        return None
    kind = content_type.partition(";")[0].strip().lower()
    is_json = kind.endswith(("/json", "+json"))
    if is_json or re.match(r"\s*[{\[]", text):
        try:
            return parse_json(text, "the body", limits, find_repeats=False).value
        except InvalidError as error:
            if is_json or isinstance(error, TooLargeError):
                raise
    return _read_form(text) if kind == "application/x-www-form-urlencoded" else text


def _read_form(text: str) -> dict[str, Json]:
    try:
        fields = parse_qs(text, True, errors="strict", max_num_fields=_MAX_FORM_FIELDS)
    except ValueError:
        raise InvalidError(f"a form must be UTF-8, with at most {_MAX_FORM_FIELDS:,} fields") from None
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}
