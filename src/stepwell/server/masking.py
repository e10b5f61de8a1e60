"""What a read-only token sees of a definition: no credential that its author wrote out."""

import re

from stepwell.engine.views import Pipeline, Run
from stepwell.graph.templates import is_one_template
from stepwell.kernel.values import Json

_HIDDEN = "[hidden]"
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")


def mask_definitions(result: object) -> None:
    """In place: each view has a copy of its own."""
    if isinstance(result, Pipeline):
        _mask(result.definition)
    elif isinstance(result, Run):
        _mask(result.execution_context.definition)


def _mask(value: Json) -> None:
    if type(value) is dict and value.get("type") == "http":
        if type(headers := value.get("headers")) is dict:
            value["headers"] = {
                name: text if type(text) is str and is_one_template(text) else _HIDDEN
                for name, text in headers.items()
            }
        if type(url := value.get("url")) is str:
            value["url"] = _CREDENTIALS.sub(f"{_HIDDEN}@", url, count=1)
    for part in value.values() if type(value) is dict else value if type(value) is list else ():
        _mask(part)
