"""Hints: what a typed value has that its JSON does not show. They are logged beside it, and never change it.

Hints are an object that mirrors the value. Under `.name` or `#index` it has the hints of a part, under `*`
those that all its items share, and under these keys its own:

- `zone`, `zoneName`, `fold`: those of a datetime.
- `unset`: the fields of a pydantic model that were left at their defaults.
- `tuple`: it was one, though its type also allows a list.
- `open`: it had more keys than its `TypedDict` lists.
- `value`: the JSON to decode instead, for a model that is read under other aliases than it is written.
- `classes`: the names of its class and bases, from a sender that did not know the receiver's type.
- `fault`: why that class cannot read it back. Only a receiver that declares the class is refused.

Hints may come from outside, so they can do no more than other JSON could.
"""

import collections
import datetime as dt
from collections.abc import Collection, Iterator
from typing import Any, TypeAlias

import msgspec

from stepwell.actions.type_parts import is_model_class, is_named_tuple, is_record_class
from stepwell.kernel.digests import field_names
from stepwell.kernel.values import Json, decode, encode

Hints: TypeAlias = dict[str, Json]

_MAX_SHARED_BYTES = 1000


class ChangedError(msgspec.ValidationError):
    """A value fits its type, but would not arrive as it was."""


def part_key(key: str | int) -> str:
    return f"#{key}" if type(key) is int else f".{key}"


def shortened(hints: Hints | None, length: int) -> Hints | None:
    """The hints of a list's items, written once if they are all the same."""
    if not hints or len(hints) != length or length == 1 or not _may_be_shared(first := hints["#0"]):
        return hints
    return {"*": first} if all(each == first for each in hints.values()) else hints


def _may_be_shared(hints: Hints) -> bool:
    """Otherwise a little JSON could make much work."""
    return len(data := encode(hints)) <= _MAX_SHARED_BYTES and b'"value":' not in data


def zone_hints(time: dt.datetime | dt.time) -> Hints | None:
    """JSON keeps only an offset. The zone is empty if it has rules but no name."""
    hints: Hints = {"fold": 1} if time.fold else {}
    if (zone := time.tzinfo) is None:
        return hints or None
    if (key := getattr(zone, "key", None) or getattr(zone, "zone", None)) or zone.utcoffset(None) is None:
        hints["zone"] = key or ""
    elif type(zone) is dt.timezone and time.tzname() != dt.timezone(zone.utcoffset(None)).tzname(None):
        hints["zoneName"] = time.tzname()
    return hints or None


def first_fault(hints: Hints) -> str | None:
    return hints.get("fault") or next(
        filter(None, (first_fault(inner) for _, inner in _parts(hints, [None]))), None
    )


def json_to_decode(stored: Json, hints: Hints, declared: Collection[str]) -> Json:
    """With each `value` in its place. `declared` has the names of the classes in the receiver's type."""
    if "classes" not in hints or hints["classes"][0] in declared:
        if "fault" in hints:
            raise ChangedError(str(hints["fault"]))
        if "value" in hints:
            return hints["value"]
    if type(stored) not in (dict, list):
        return stored
    result, keys = stored.copy(), _keys(stored)
    for key, inner in _parts(hints, stored):
        if key in keys:
            result[keys[key]] = json_to_decode(stored[keys[key]], inner, declared)
    return result


def restored(copy: Any, hints: Hints, stored: Json, ambiguous: Collection[str]) -> Any:
    """A decoded value, with what the hints put back. A hint that does not suit its type is passed over.

    `ambiguous` has the names of the classes that the receiver's type has in unions, and `Sequence`
    if it has that.
    """
    if "classes" in hints:
        _check_class(copy, hints["classes"], ambiguous)
    if isinstance(copy, dt.datetime):
        return _in_zone(copy, hints)
    if hints.get("open") and type(copy) is type(stored) is dict:
        copy = decode(encode(stored)) | copy
    copy = _with_parts_restored(copy, hints, stored, ambiguous)
    if "unset" in hints and is_model_class(type(copy)):
        fields_set = copy.model_fields_set.union(type(copy).model_fields).difference(hints["unset"])
        object.__setattr__(copy, "__pydantic_fields_set__", fields_set)
    was_tuple = hints.get("tuple") or ("Sequence" in ambiguous and hints.get("classes") == ["tuple"])
    return tuple(copy) if was_tuple and type(copy) is list else copy


def _with_parts_restored(copy: Any, hints: Hints, stored: Json, ambiguous: Collection[str]) -> Any:
    if not (parts := list(_parts(hints, copy))):
        return copy
    if is_record_class(type(copy)):
        own = {*field_names(copy), *getattr(copy, "__dict__", ()), *getattr(copy, "__slots__", ())}
        for name, inner in parts:
            if type(name) is str and name in own and not name.startswith("__") and hasattr(copy, name):
                given = stored.get(name) if type(stored) is dict else None
                if (part := restored(old := getattr(copy, name), inner, given, ambiguous)) is not old:
                    object.__setattr__(copy, name, part)
        return copy
    if not isinstance(copy, dict | list | tuple | collections.deque):
        return copy
    holder = list(copy) if isinstance(copy, tuple) else copy
    keys, stored_keys = _keys(holder), _keys(stored) if type(stored) in (dict, list) else {}
    for key, inner in parts:
        if key in keys:
            given = stored[stored_keys[key]] if key in stored_keys else None
            holder[keys[key]] = restored(holder[keys[key]], inner, given, ambiguous)
    if holder is copy:
        return copy
    return type(copy)(*holder) if is_named_tuple(type(copy)) else type(copy)(holder)


def _parts(hints: Hints, holder: object) -> Iterator[tuple[str | int, Hints]]:
    if "*" in hints and isinstance(holder, list | tuple | collections.deque) and _may_be_shared(hints["*"]):
        yield from enumerate([hints["*"]] * len(holder))
    for key, inner in hints.items():
        if key[:1] in (".", "#"):
            yield (int(key[1:]) if key[0] == "#" else key[1:]), inner


def _keys(holder: Any) -> dict[str | int, Any]:
    """From the name or position that hints give a part to its key in `holder`."""
    keys: dict[str | int, Any] = dict(enumerate(holder if isinstance(holder, dict) else range(len(holder))))
    return keys | {key: key for key in keys.values() if type(key) is str}


def _in_zone(time: dt.datetime, hints: Hints) -> dt.datetime:
    time = time.replace(fold=hints.get("fold", 0))
    if "zoneName" in hints and (offset := time.utcoffset()) is not None:
        return time.replace(tzinfo=dt.timezone(offset, hints["zoneName"]))
    if "zone" not in hints or time.tzinfo is None:
        return time
    if not hints["zone"]:
        raise ChangedError("a datetime would lose its time zone; use a zoneinfo.ZoneInfo")
    from zoneinfo import ZoneInfo

    local = time.replace(tzinfo=(zone := ZoneInfo(hints["zone"])))
    return (
        local if local.utcoffset() == time.utcoffset() else time.astimezone(zone)
    )  # Its rules have changed.


def _check_class(copy: object, sent: list[str], ambiguous: Collection[str]) -> None:
    own = [cls.__name__ for cls in type(copy).__mro__]
    is_base = is_record_class(type(copy)) and own[0] in sent[1:] and own[0] != sent[0]
    if is_base or any(name in ambiguous and name not in own for name in sent):
        advice = "declare that class" if is_base else "give each a field that tells them apart"
        raise ChangedError(f"a value of class {sent[0]} would be read back as {own[0]}; {advice}")
