"""The draft that passes between steps. Outputs are logged, so a step clears what no later step needs."""

from typing import Literal, TypeAlias

from msgspec import Struct, structs

from stepwell.directory.entries import Entry
from stepwell.directory.repository import Evidence, Item, Reference
from stepwell.facades.extractor import Page
from stepwell.steps import StepContext

Domain: TypeAlias = Literal["software", "ecommerce", "services", "general"]

_MAX_WARNINGS = 100


class Source(Struct, frozen=True, omit_defaults=True):
    """A page that is new or has changed, reduced to its entries."""

    url: str
    title: str
    fetched_at: str
    content_hash: str
    entries: tuple[Entry, ...]
    is_given: bool = False
    """Whether the user named this page as a source."""


class Finding(Struct, frozen=True, omit_defaults=True):
    """An item that is not published yet. If it has a slug, it refreshes the item with that slug."""

    item: Item
    heading: str = ""
    other_urls: tuple[str, ...] = ()
    screenshot: str = ""
    """The screenshot's key in the plugin's cache."""

    def changed(self, **fields: object) -> "Finding":
        return structs.replace(self, item=structs.replace(self.item, **fields))


class Draft(Struct, frozen=True, omit_defaults=True):
    prompt: str
    recreate: bool = False
    branch: str | None = None
    subject: str = ""
    keywords: tuple[str, ...] = ()
    source_urls: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    priority_categories: tuple[str, ...] = ()
    featured: tuple[str, ...] = ()
    domain: Domain = "general"
    noun: str = "item"
    queries: tuple[str, ...] = ()
    result_urls: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    findings: tuple[Finding, ...] = ()
    references: tuple[Reference, ...] = ()
    warnings: tuple[str, ...] = ()

    def changed(self, **fields: object) -> "Draft":
        return structs.replace(self, **fields)

    def warned(self, ctx: StepContext, warnings: list[str]) -> "Draft":
        """Log every warning, and return a draft that keeps as many as its limit allows."""
        for warning in warnings:
            ctx.report(f"warning: {warning}")
        return self.changed(warnings=(*self.warnings, *warnings)[:_MAX_WARNINGS])


def finding(entry: Entry, evidence: Evidence) -> Finding:
    item = Item(entry.name, entry.url, entry.description, evidence=(evidence,))
    return Finding(item, entry.headings[-1] if entry.headings else "", entry.other_urls)


def cite(page: Page, quote: str) -> Evidence:
    return Evidence(page.url, quote, page.fetched_at.isoformat(timespec="seconds"))


def refresh_of(item: Item) -> Finding:
    """Return a finding that refreshes `item`, with no changes yet."""
    return Finding(Item(item.name, item.source_url, slug=item.slug))
