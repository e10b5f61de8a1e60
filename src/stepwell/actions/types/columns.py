"""A fast check that many values equal their copies, so that `differences` need not walk each one.

Records are compared a field at a time across the whole list, so that the loops run in C.
"""

import datetime as dt
import enum
import itertools
import operator
from decimal import Decimal
from typing import Any
from uuid import UUID

from stepwell.actions.types.layouts import SCALARS, layout_of

_EQUAL_IS_SAME = SCALARS | {bytes, UUID, dt.date, dt.timedelta}
_MAX_DEPTH = _MAX_CLASSES = 8
_ZONE, _FOLD = operator.attrgetter("tzinfo"), operator.attrgetter("fold")
fields_set_of = operator.attrgetter("__pydantic_fields_set__")


def are_same(values: list[Any], copies: list[Any], depth: int = 0) -> bool:
    """Return True only if the lists are surely the same. The caller compares top-level unset fields."""
    types = list(map(type, values))
    if depth > _MAX_DEPTH or types != list(map(type, copies)):
        return False
    if _EQUAL_IS_SAME.issuperset(classes := set(types)):
        return values == copies
    if len(classes) == 1:
        return _are_same_of(types[0], values, copies, depth + 1)
    if len(classes) > _MAX_CLASSES:
        return False
    masks = (list(map(operator.is_, types, itertools.repeat(cls))) for cls in classes)
    return all(
        are_same(list(itertools.compress(values, mask)), list(itertools.compress(copies, mask)), depth + 1)
        for mask in masks
    )


def _are_same_of(cls: type, values: list[Any], copies: list[Any], depth: int) -> bool:
    def agree(view: Any) -> bool:
        return all(map(operator.eq, map(view, values), map(view, copies)))

    def hold_the_same(view: Any) -> bool:
        ours, theirs = (list(itertools.chain.from_iterable(map(view, each))) for each in (values, copies))
        return are_same(ours, theirs, depth)

    if cls in (list, tuple, dict):
        return agree(len) and hold_the_same(iter) and (cls is not dict or hold_the_same(dict.values))
    if cls is Decimal:
        return agree(str)
    if cls is dt.datetime:
        zones = {*map(id, map(_ZONE, values))}
        return zones <= {id(None), id(dt.UTC)} and not any(map(_FOLD, values)) and values == copies
    if issubclass(cls, enum.Enum):
        return agree(id)
    if not (layout := layout_of(cls)).hold_only_fields(values + copies):
        return False
    if layout.is_model and depth > 1 and not agree(fields_set_of):
        return False
    try:
        fields = map(operator.attrgetter, layout.fields)
        return all(are_same(list(map(field, values)), list(map(field, copies)), depth) for field in fields)
    except AttributeError:  # A field was never given a value.
        return False
