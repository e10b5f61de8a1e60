"""Secrets: resolved when an attempt is sent, and scrubbed from whatever that attempt leaves behind."""

import os
import re
from urllib.parse import unquote

from stepwell.actions.masking import Mask
from stepwell.errors import NonRetryableError
from stepwell.kernel.values import storable

_URL = re.compile(r"(\w+://)(?:([^/?#]*)@)?([^/?#]*)([^?#]*)")


class Secrets(Mask):
    """The secrets of one attempt."""

    def __init__(self, db: str) -> None:
        super().__init__("[secret]")
        self._db = db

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
        self.hide(value)
        return value

    def hide(self, value: str) -> None:
        self.add(value, value.strip(), *_url_parts(value.strip()))


def _url_parts(secret: str) -> list[str]:
    """A URL is taken apart to be sent, and messages quote it without its credentials or query."""
    if not (url := _URL.match(secret)):
        return []
    scheme, credentials, host, path = url.groups("")
    password = credentials.partition(":")[2] or credentials
    return [scheme + host + path, password, unquote(password)]
