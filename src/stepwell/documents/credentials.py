"""Finds the fields of a definition in which an author may have written a credential."""

import re
from collections.abc import Callable

from stepwell.core.values import Json

USER = "user:password"
"""The name under which a URL's own credentials are offered."""

_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*(?=@)")
_PARAMETER = re.compile(r"(?<![^&])([^&=]*+)=([^&]+)")


def replace_credentials(value: Json, shown: Callable[[str, Json], Json]) -> None:
    """Replace, in place, each header and query parameter of every http step with `shown(name, value)`."""
    if type(value) is dict and value.get("type") == "http":
        for field in ("headers", "query"):
            if type(value.get(field)) is dict:
                value[field] = {name: shown(name, given) for name, given in value[field].items()}
        if type(url := value.get("url")) is str:
            url = _CREDENTIALS.sub(lambda match: shown(USER, match[0]), url, count=1)
            address, mark, query = url.partition("?")
            query = _PARAMETER.sub(lambda match: f"{match[1]}={shown(match[1], match[2])}", query)
            value["url"] = address + mark + query
    for part in value.values() if type(value) is dict else value if type(value) is list else ():
        replace_credentials(part, shown)
