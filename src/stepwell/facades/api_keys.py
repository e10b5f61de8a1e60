"""Checks that a provider's API key can be sent, and keeps the key out of error messages."""

from stepwell.core.values import storable
from stepwell.errors import NonRetryableError

_MIN_KEY_LENGTH = 8  # Anything shorter is a placeholder, and turns up in ordinary words.


def check_api_key(key: str, variable: str) -> None:
    if not (key.isascii() and key.isprintable()):
        raise NonRetryableError(f"{variable} holds characters that no API key has; copy it again")


def without_key(text: str, key: str, max_length: int) -> str:
    """Mask the key in the text, because some servers echo the key that they refuse."""
    return storable(text.replace(key, "***") if len(key) >= _MIN_KEY_LENGTH else text, max_length)
