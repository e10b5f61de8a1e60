"""Fetching a page, and reducing it to its text and links."""

from datetime import datetime
from typing import Protocol

from msgspec import Struct


class Link(Struct, frozen=True):
    url: str
    """Absolute."""
    text: str = ""


class Page(Struct, frozen=True, rename="camel"):
    url: str
    """Where the redirects ended."""
    title: str
    text: str
    """The main content, as Markdown."""
    fetched_at: datetime
    links: tuple[Link, ...] = ()
    image_url: str | None = None


class Unread(Struct, frozen=True):
    """A page that could not be read. That is an ordinary result, since many pages are asked for."""

    url: str
    reason: str
    status: int | None = None
    """None if no reply came, or the request was not allowed."""

    @property
    def is_dead(self) -> bool:
        """Any other failure may pass, or may only mean that robots are unwelcome."""
        return self.status in (404, 410)


class ExtractorFacade(Protocol):
    async def extract(self, url: str) -> Page | Unread: ...
