"""The shared SQL, as PostgreSQL spells it."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from stepwell.store.database import Row
from stepwell.store.queries import ROWS, columns_of, load_queries

_TYPES = {"int": "bigint", "text": "text", "json": "text"}


@functools.cache
def queries() -> dict[str, str]:
    return load_queries() | load_queries(Path(__file__).parent)


def translate_schema(migration: str) -> str:
    """Text is compared by code point, as SQLite compares it."""
    migration = migration.replace("INTEGER PRIMARY KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
    return migration.replace("INTEGER", "BIGINT").replace(" TEXT", ' TEXT COLLATE "C"')


def bind(query: str, params: Sequence[Any], row: type[Row] | None = None) -> tuple[str, list[object]]:
    """The statement and its arguments. A table of rows travels as one array for each column."""
    statement, tables = _statement(query, tuple(isinstance(param, int) for param in params), row)
    arguments: list[object] = []
    for param, kinds in zip(params, tables, strict=True):
        arguments += [param] if kinds is None else _columns(param, kinds)
    return statement, arguments


def _columns(rows: list[Any], kinds: list[str]) -> Iterator[Sequence[object]]:
    if rows and isinstance(rows[0], msgspec.Struct):
        rows = list(map(msgspec.structs.astuple, rows))
    for kind, column in zip(kinds, zip(*rows, strict=True) if rows else [()] * len(kinds), strict=True):
        yield [str(body, "utf-8") for body in column] if kind == "json" else column


@functools.cache
def _statement(
    query: str, are_ints: tuple[bool, ...], row: type[Row] | None
) -> tuple[str, list[list[str] | None]]:
    text = queries()[query]
    columns = {int(rows[1]): columns_of(rows) for rows in ROWS.finditer(text)}
    numbers, spelt = itertools.count(1), {}
    for position, is_int in enumerate(are_ints, 1):
        if table := columns.get(position):
            arrays = ", ".join(f"${next(numbers)}::{_TYPES[kind]}[]" for _, kind in table)
            spelt[position] = (
                f"(SELECT * FROM unnest({arrays}) AS u ({', '.join(name for name, _ in table)}))"
            )
        else:
            spelt[position] = f"${next(numbers)}::{'bigint' if is_int else 'text'}"
    text = re.sub(rf"{ROWS.pattern}|\?(\d+)", lambda param: spelt[int(param[1] or param[3])], text)
    if row is not None:
        text = f"SELECT {', '.join(row.__struct_fields__)} FROM ({text}) AS found"
    tables = [columns.get(position) for position in range(1, len(are_ints) + 1)]
    return text, [[kind for _, kind in table] if table else None for table in tables]
