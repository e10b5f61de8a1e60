"""The AI providers and their settings. No model library is loaded until one of them is asked something."""

from functools import partial

from msgspec import UNSET

from stepwell.core.values import Json
from stepwell.facades.ai import TIERS
from stepwell.facades.ai.facade import ModelFacade
from stepwell.facades.provider import Provider, Setting


def _provider(name: str, key_env: str, url_env: str, url: Json = UNSET, *, key: Json = UNSET) -> Provider:
    settings = {
        "api_key": Setting(key, env=key_env, secret=True),
        "base_url": Setting(url, env=url_env, operator_only=True),
        "model": Setting(env="STEPWELL_AI_MODEL"),
        **{f"{tier}_model": Setting("", env=f"STEPWELL_AI_{tier.upper()}_MODEL") for tier in TIERS},
        "timeout": Setting("5m", type=str | float, env="STEPWELL_AI_TIMEOUT"),
    }
    return Provider(name, "ai", partial(ModelFacade, name, key_env), settings, keeps_budget=True)


AI_PROVIDERS = (
    _provider("openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1"),
    _provider("anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    _provider(
        "google", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"
    ),
    _provider("openrouter", "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL", "https://openrouter.ai/api/v1"),
    _provider("openai-compatible", "STEPWELL_AI_API_KEY", "STEPWELL_AI_BASE_URL", key=""),
)
