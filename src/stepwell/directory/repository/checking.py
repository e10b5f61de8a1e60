"""Reports the problems that a repository's files show."""

from collections import defaultdict

from msgspec import Struct

from stepwell.directory.repository import layout
from stepwell.directory.repository.duplicates import find_duplicates
from stepwell.directory.repository.model import Files, Problem
from stepwell.directory.repository.names import url_problem
from stepwell.directory.repository.reading import ParsedRepository
from stepwell.directory.repository.taxonomy import Taxonomy


class BadUrl(Struct, frozen=True):
    slug: str
    url: str
    reason: str


class CheckReport(Struct, frozen=True, rename="camel"):
    items: int
    unreadable: list[Problem]
    duplicates: list[list[str]]
    """Groups of slugs."""
    category_variants: list[list[str]]
    """Groups of spellings."""
    bad_urls: list[BadUrl]


def check(files: Files) -> CheckReport:
    parsed = ParsedRepository(files)
    items = parsed.as_spelt
    return CheckReport(
        items=len(items),
        unreadable=list(parsed.repository.unreadable),
        duplicates=[
            [items[at].slug for at in group] for group in find_duplicates(items, max_doubtful=0).certain
        ],
        category_variants=_variants(parsed, parsed.categories),
        bad_urls=[BadUrl(i.slug, i.source_url, why) for i in items if (why := url_problem(i.source_url))],
    )


def _variants(parsed: ParsedRepository, categories: Taxonomy) -> list[list[str]]:
    """Group each category's spellings among the items, with its names if it is listed more than once."""
    used: dict[str, set[str]] = defaultdict(set)
    listed: dict[str, list[str]] = defaultdict(list)
    for item in parsed.as_spelt:
        if item.category:
            used[categories.add(item.category).id].add(item.category)
    for term in parsed.listed[layout.CATEGORIES].values():
        listed[categories.add(term.id).id].append(term.name)
    for id, names in listed.items():
        if len(names) > 1:
            used[id].update(names)
    return sorted(sorted(group) for group in used.values() if len(group) > 1)
