"""What a directory holds. Values are plain JSON, so steps can hand them on; times are ISO 8601 text."""

from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from msgspec import Struct

Files: TypeAlias = Mapping[str, bytes]
"""A repository's files by relative path, with `/`."""


class Evidence(Struct, frozen=True, omit_defaults=True):
    url: str
    quote: str
    fetched_at: str = ""


class Health(Struct, frozen=True, omit_defaults=True):
    status: Literal["alive", "dead", "unknown"]
    checked_at: str = ""
    """When the status last changed: a check that finds the same is not written."""
    detail: str = ""


class Badge(Struct, frozen=True, omit_defaults=True):
    value: str
    evidence: Evidence | None = None


class Item(Struct, frozen=True, omit_defaults=True):
    name: str
    source_url: str = ""
    description: str = ""
    slug: str = ""
    """Its folder under data/. Empty until it is published."""
    category: str = ""
    """An id once read; an id or a name when handed to `apply`. So are the tags."""
    tags: tuple[str, ...] = ()
    featured: bool = False
    order: int | None = None
    brand: str = ""
    images: tuple[str, ...] = ()
    """URLs, or the names of files in the item's folder."""
    badges: dict[str, Badge] = {}
    health: Health | None = None
    evidence: tuple[Evidence, ...] = ()
    updated_at: str = ""


class Term(Struct, frozen=True, omit_defaults=True):
    """A category, a tag or a collection."""

    id: str
    name: str
    description: str = ""
    priority: int | None = None
    """Lower comes first."""


class Reference(Struct, frozen=True, omit_defaults=True):
    """A page that was tried."""

    url: str
    status: str
    """`success`, `empty` (read, with no item) or `error`."""
    items_created: int = 0
    content_hash: str = ""
    """Of the text that was read, so that an unchanged page need not be read again."""
    normalized_url: str = ""
    last_attempted_at: str = ""


class Request(Struct, frozen=True, omit_defaults=True):
    """What an update repeats. It comes from the repository, so its reader must check each setting."""

    prompt: str
    name: str = ""
    providers: dict[str, str] = {}
    """Providers' names by facade, and nothing of how to reach them."""
    settings: dict[str, Any] = {}
    schedule: str = ""


class Dimension(Struct, frozen=True, omit_defaults=True):
    name: str
    item_a_summary: str = ""
    item_b_summary: str = ""


class Comparison(Struct, frozen=True, omit_defaults=True):
    item_a_slug: str
    item_b_slug: str
    summary: str = ""
    verdict: str = ""
    dimensions: tuple[Dimension, ...] = ()
    sources: tuple[str, ...] = ()


class Problem(Struct, frozen=True):
    path: str
    reason: str


class Repository(Struct, frozen=True):
    items: tuple[Item, ...] = ()
    categories: tuple[Term, ...] = ()
    """Those listed and those that items name, with spelling variants folded. So are the tags."""
    tags: tuple[Term, ...] = ()
    collections: tuple[Term, ...] = ()
    references: tuple[Reference, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    request: Request | None = None
    header: str = ""
    footer: str = ""
    removed: tuple[Item, ...] = ()
    """The names and URLs of items that were published and that a person has deleted."""
    unreadable: tuple[Problem, ...] = ()


class Update(Struct, frozen=True):
    """What a run found. Whatever it leaves out stays as it is."""

    items: tuple[Item, ...] = ()
    """One with an existing item's slug, or certainly its duplicate, refreshes it. Others are added."""
    screenshots: dict[int, bytes] = {}
    """PNG images, by position in `items`."""
    categories: tuple[Term, ...] = ()
    """Descriptions and priorities. A category or tag that an item names is listed without being here."""
    references: tuple[Reference, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    request: Request | None = None


class Changes(Struct, frozen=True):
    files: dict[str, bytes]
    """Only those that differ. Empty if there was nothing new."""
    added: tuple[Item, ...] = ()
    """As published, with slugs and ids."""
    refreshed: tuple[Item, ...] = ()
    warnings: tuple[str, ...] = ()
    """What was left out or left alone, and why."""


class Duplicates(Struct, frozen=True):
    """Positions in the list of items that was given, in rising order."""

    certain: tuple[tuple[int, ...], ...]
    doubtful: tuple[tuple[int, int], ...]
    """The likeliest first, between the first members of their groups."""
