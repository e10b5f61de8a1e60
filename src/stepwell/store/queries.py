"""Loads the named queries and the migrations in `sql/`."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("sql")

ROWS = re.compile(r"\brows\((\?\d+):([^)]*)\)")
"""`rows(?1: id int, name text)` is a table made from one parameter. Each driver spells it its own way."""


def load_queries() -> dict[str, str]:
    queries: dict[str, str] = {}
    for path in _FOLDER.glob("*.sql"):
        _, *parts = re.split(r"^-- name: (\w+)$", path.read_text("utf-8"), flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            assert name not in queries, name
            queries[name] = re.sub(r"--.*", "", text).strip().removesuffix(";")
    return queries


def load_migrations() -> list[str]:
    """In order. A database's format version is the number of these that it has had."""
    return [path.read_text("utf-8") for path in sorted(_FOLDER.glob("migrations/*.sql"))]
