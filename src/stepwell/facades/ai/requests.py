"""The values that pass between the AI facade and its client. No model library is imported here."""

from msgspec import Struct

from stepwell.core.values import Json


class Endpoint(Struct, frozen=True):
    provider: str
    base_url: str
    api_key: str
    key_env: str
    timeout_ms: int

    def __repr__(self) -> str:
        return f"Endpoint({self.provider!r})"


class CompletionRequest(Struct, frozen=True):
    """Everything that affects an answer, and so also the answer's cache key."""

    model: str
    turns: tuple[str, ...]
    """The prompt, followed by pairs of a malformed answer and its correction."""
    instructions: str
    max_tokens: int | None
    temperature: float | None
    schema: Json
    """The JSON Schema that the provider should enforce, if it can."""
