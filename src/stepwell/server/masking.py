"""What a read-only token sees of a definition: no credential that its author wrote out."""

import re

from stepwell.engine.views import Pipeline, Run
from stepwell.graph.templates import is_one_template
from stepwell.kernel.values import Json

_HIDDEN = "[hidden]"
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_PARAMETER = re.compile(r"(?<==)[^&]+")


def mask_definitions(result: object) -> None:
    """In place: each view has a copy of its own."""
    if isinstance(result, Pipeline):
        _mask(result.definition)
    elif isinstance(result, Run):
        _mask(result.execution_context.definition)


def _mask(value: Json) -> None:
    if type(value) is dict and value.get("type") == "http":
        for field in ("headers", "query"):
            if type(value.get(field)) is dict:
                value[field] = {name: _shown(given) for name, given in value[field].items()}
        if type(url := value.get("url")) is str:
            address, mark, query = _CREDENTIALS.sub(f"{_HIDDEN}@", url, count=1).partition("?")
            value["url"] = address + mark + _PARAMETER.sub(lambda match: _shown(match[0]), query)
    for part in value.values() if type(value) is dict else value if type(value) is list else ():
        _mask(part)


def _shown(given: Json) -> str:
    return given if type(given) is str and is_one_template(given) else _HIDDEN
