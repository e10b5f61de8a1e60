"""Reading the JSON and YAML that people give to commands."""

import os

from stepwell.core.json_text import parse_json
from stepwell.core.limits import Limits
from stepwell.core.values import Json
from stepwell.documents.files import read_file as read_file
from stepwell.errors import InvalidError


def read_argument(argument: str, option: str, limits: Limits) -> Json:
    """Parse an option's value, which is either JSON or `@` followed by the name of a file."""
    if argument.startswith("@"):
        return read_file(argument[1:], limits).value
    try:
        return parse_json(argument, option, limits).value
    except InvalidError as error:
        is_file = os.path.isfile(argument)  # noqa: PTH113 (Path.is_file raises on a long name)
        fix = (
            f"to read that file, write @{argument}"
            if is_file
            else "a shell may eat quotes, which @FILE avoids"
        )
        raise InvalidError(f"{error} ({fix})") from None
