"""Finding pages that match a query."""

from typing import Protocol

from msgspec import Struct


class SearchResult(Struct, frozen=True):
    url: str
    """A URL that the extractor can read: http, https, or `folder:` and a path in the searched folder."""
    title: str
    snippet: str = ""


class SearchFacade(Protocol):
    async def search(self, query: str, *, limit: int = 5) -> list[SearchResult]:
        """Return the results, best first. An empty list means no match, because a failure raises an error."""
