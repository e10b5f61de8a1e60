"""Repositories to test with."""

import functools
import json
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from stepwell.directory.repository import Evidence, Item, Update, apply

NOW = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
LATER = NOW + timedelta(days=7)
SHARED = Path(__file__).parents[4] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the shared data is not beside the checkout")


def item(name, **fields):
    return Item(
        name,
        **{
            "source_url": f"https://{name.lower()}.example/",
            "description": f"About {name}.",
            "category": "Green teas",
            "tags": ("loose leaf",),
            "evidence": (Evidence("https://list.example/", f"{name} is a tea", "2026-03-01T09:00:00Z"),),
            **fields,
        },
    )


def published(*items, **more):
    return apply({}, Update(items=items, **more), now=NOW).files


def update(files, *items, **more):
    return apply(files, Update(items=items, **more), now=LATER)


@functools.cache
def real_directory():
    with tarfile.open(SHARED / "vector-databases-directory.tar.gz") as archive:
        return {m.name.partition("/")[2]: archive.extractfile(m).read() for m in archive if m.isfile()}


def real_products():
    return [json.loads(line) for line in (SHARED / "selfhosted-software.jsonl").read_bytes().splitlines()]
