"""Decodes a union whose members look alike in JSON, by trying each member."""

import hashlib
from collections.abc import Callable, Sequence
from contextvars import ContextVar

import msgspec

from stepwell.actions.masking import without_secrets
from stepwell.core.values import Json, decode, encode

_Decode = Callable[[bytes], object]

_CHOICES: ContextVar[dict[tuple[int, bytes], _Decode | str]] = ContextVar("union_choices")
"""For each part of the value being decoded, the member that fits it, or the error if none does.

Every member of a recursive union decodes the same parts again, which would otherwise take exponential time.
"""


def best_fit(members: Sequence[_Decode]) -> _Decode:
    """Unknown fields are ignored, so the class that keeps most of an object's fields is chosen."""

    def decode_union(data: bytes) -> object:
        if (choices := _CHOICES.get(None)) is None:
            token = _CHOICES.set({})
            try:
                return _choose(members, data)[1]
            finally:
                _CHOICES.reset(token)
        if isinstance(chosen := choices.get(key := (id(members), hashlib.blake2b(data).digest())), str):
            raise msgspec.ValidationError(chosen)
        if chosen:
            return chosen(data)
        try:
            choices[key], value = _choose(members, data)
        except msgspec.ValidationError as error:
            choices[key] = str(error)
            raise
        return value

    return decode_union


def _choose(members: Sequence[_Decode], data: bytes) -> tuple[_Decode, object]:
    fits: list[tuple[int, _Decode, object]] = []
    errors = []
    given = decode(data) if data.startswith(b"{") else None
    for member in members:
        try:
            value = member(data)
        except msgspec.ValidationError as error:
            errors.append(str(error))
            continue
        if given is None or type(value) is dict:  # A mapping would have any object's fields.
            fits.append((0, member, value))
            break
        if (written := _written(value)) == given:
            return member, value
        fits.append((len(given.keys() & written) if type(written) is dict else 0, member, value))
    if not fits:
        reasons = (without_secrets(error)[:1000] for error in dict.fromkeys(errors))
        raise msgspec.ValidationError("; or ".join(reasons))
    return max(fits, key=lambda fit: fit[0])[1:]


def _written(value: object) -> Json:
    try:
        return decode(encode(value))
    except (TypeError, ValueError):
        return None
