"""Rewrites the JSON of a pydantic model that is read under other field names than it is written."""

import dataclasses
from typing import Any

import msgspec

from stepwell.actions.types.parts import is_model_class
from stepwell.core.values import Json, decode, encode


def readable_json(value: object) -> Json:
    """Return the value's JSON, with each model's fields also under their validation aliases."""
    return _rekeyed(value, decode(encode(value)))


def _rekeyed(value: Any, written: Json) -> Json:
    if is_model_class(cls := type(value)):
        return _rekeyed(value.root, written) if cls.__pydantic_root_model__ else _model(value, written)
    if isinstance(value, dict) and type(written) is dict and len(value) == len(written):
        return dict(zip(written, map(_rekeyed, value.values(), written.values()), strict=True))
    if isinstance(value, list | tuple) and type(written) is list and len(value) == len(written):
        return list(map(_rekeyed, value, written))
    if type(written) is dict and (dataclasses.is_dataclass(value) or isinstance(value, msgspec.Struct)):
        keys = getattr(value, "__struct_encode_fields__", ())
        names: dict[str, Any] = dict(zip(keys, getattr(value, "__struct_fields__", ()), strict=True))
        return {
            key: _rekeyed(getattr(value, names.get(key) or key, None), part) for key, part in written.items()
        }
    return written


def _model(model: Any, written: Json) -> Json:
    if type(written) is not dict:
        return written
    cls = type(model)
    keys = {name: field.serialization_alias or name for name, field in cls.model_fields.items()}
    # A model that ignores unknown keys keeps the written ones, which a JSON pipeline may be reading.
    ignores_others = cls.model_config.get("extra", "ignore") == "ignore"
    result = {
        key: part for key, part in written.items() if ignores_others or key in (model.model_extra or ())
    }
    for name, key in keys.items():
        if key in written:
            *outer, last = _read_path(name, cls)
            holder = result
            for step in outer:
                inner = holder.get(step)
                holder[step] = holder = dict(inner) if type(inner) is dict else {}
            part = _rekeyed(getattr(model, name), written[key])
            is_text = any(type(note).__name__ == "Json" for note in cls.model_fields[name].metadata)
            holder[last] = encode(part).decode() if is_text else part  # `pydantic.Json` expects text.
    return result


def _read_path(name: str, cls: Any) -> list[str]:
    """The first of the field's aliases that leads through objects alone, or else its name."""
    alias = (
        cls.model_fields[name].validation_alias if cls.model_config.get("validate_by_alias", True) else None
    )
    paths = (getattr(choice, "path", [choice]) for choice in getattr(alias, "choices", [alias]))
    return next((path for path in paths if all(type(step) is str for step in path)), [name])
