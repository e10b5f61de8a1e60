"""Asking a language model for text, or for a value of a given shape."""

from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar, Unpack, get_args

from stepwell.errors import NonRetryableError

T = TypeVar("T")
Tier: TypeAlias = Literal["simple", "medium", "complex"]
TIERS: tuple[Tier, ...] = get_args(Tier)
ShapeOf: TypeAlias = type[T] | dict[str, Any]
"""A dataclass, a msgspec struct, a pydantic model, an enum, a scalar, a list of one, or a JSON Schema."""


class AskOptions(TypedDict, total=False):
    instructions: str | None
    """The system prompt."""
    tier: Tier
    """Which of the configured models answers. The default is the medium tier."""
    max_tokens: int | None
    temperature: float | None
    cache: bool | str | float
    """Serve an identical request from the cache: True for the default lifetime, or a duration."""


class NoAnswerError(NonRetryableError):
    """The provider works, but this prompt was too long, or its answer was cut off, refused or malformed.

    A step that asks about many pages can catch this error and go on. Any other error would recur for every
    page.
    """


class AiFacade(Protocol):
    async def ask(self, prompt: str, **options: Unpack[AskOptions]) -> str: ...

    async def ask_for(self, shape: ShapeOf[T], prompt: str, **options: Unpack[AskOptions]) -> T: ...
