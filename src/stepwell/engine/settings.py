"""The settings that an operator gives through the environment."""

import os

from stepwell.errors import InvalidError
from stepwell.kernel.durations import parse_duration_ms
from stepwell.kernel.limits import Limits
from stepwell.net import Network, parse_networks


def limits_from_environment() -> Limits:
    """Each limit has a variable: `max_steps` is `STEPWELL_MAX_STEPS`."""
    limits = {}
    for name in Limits.__struct_fields__:
        variable = f"STEPWELL_{name.upper()}"
        if text := os.environ.get(variable):
            try:
                limits[name] = int(text)
            except ValueError:
                raise InvalidError(f"{variable} must be a whole number, not {text!a}") from None
    return Limits(**limits)


def networks_from_environment() -> list[Network]:
    return parse_networks(os.environ.get("STEPWELL_ALLOW_NETWORKS", "").replace(",", " ").split())


def duration_ms(given: str | float | None, variable: str) -> int | None:
    """What was given, or else what the variable says."""
    duration = os.environ.get(variable) or None if given is None else given
    try:
        return None if duration is None else parse_duration_ms(duration)
    except InvalidError as error:
        raise InvalidError(
            f"bad {variable if given is None else variable.removeprefix('STEPWELL_').lower()}: {error}"
        ) from None
