"""Taking a picture of a page."""

from typing import Protocol

from msgspec import Struct


class Screenshot(Struct, frozen=True, rename="camel"):
    data: bytes
    media_type: str = "image/png"


class ScreenshotFacade(Protocol):
    async def capture(self, url: str, *, width_px: int = 1280, height_px: int = 800) -> Screenshot | None:
        """Return None if the page does not load. A provider that cannot work at all raises an error."""
