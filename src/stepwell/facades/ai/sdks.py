"""Builds each provider's model. Only that provider's SDK is imported, as one takes up to two seconds."""

import os
from collections.abc import Callable

from httpx2 import AsyncClient, Request
from pydantic_ai.models import Model

from stepwell.facades.ai.requests import Endpoint


def _openai(name: str, at: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(api_key=at.api_key, base_url=at.base_url, http_client=http)
    return OpenAIChatModel(name, provider=provider)


def _anthropic(name: str, at: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(api_key=at.api_key, base_url=at.base_url, http_client=http)
    return AnthropicModel(name, provider=provider)


def _google(name: str, at: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(api_key=at.api_key, base_url=at.base_url, http_client=http)
    return GoogleModel(name, provider=provider)


def _openrouter(name: str, at: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.openrouter import OpenRouterModel
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    _withhold_openai_settings(at, http)
    provider = OpenRouterProvider(api_key=at.api_key, base_url=at.base_url, http_client=http)
    return OpenRouterModel(name, provider=provider)


def _openai_compatible(name: str, at: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    _withhold_openai_settings(at, http)
    profile = OpenAIModelProfile(
        supports_json_schema_output=True,  # A service that rejects a schema is asked again without it.
        # Ollama ignores it, and every service reads `max_tokens`.
        openai_chat_supports_max_completion_tokens=False,
    )
    provider = OpenAICompatibleProvider(
        at.provider, api_key=at.api_key, base_url=at.base_url, http_client=http, profile=profile
    )
    return OpenAIChatModel(name, provider=provider)


def _withhold_openai_settings(at: Endpoint, http: AsyncClient) -> None:
    """Remove the headers that OpenAI's SDK adds from its environment variables, whatever the service."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
    names = ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in lines)]

    async def withhold(request: Request) -> None:
        for name in names:
            request.headers.pop(name, None)
        request.headers["Content-Type"] = "application/json"
        request.headers["Authorization"] = f"Bearer {at.api_key or 'api-key-not-set'}"

    http.event_hooks["request"] = [withhold]


SDKS: dict[str, Callable[[str, Endpoint, AsyncClient], Model]] = {
    "openai": _openai,
    "anthropic": _anthropic,
    "google": _google,
    "openrouter": _openrouter,
    "openai-compatible": _openai_compatible,
}
