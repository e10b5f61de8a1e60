"""What a reply cost, from the price list that ships with genai-prices. Nothing is downloaded."""

from genai_prices import calc_price
from genai_prices.data_snapshot import get_snapshot
from pydantic_ai.messages import ModelResponse

from stepwell.facades.ai_requests import Endpoint

get_snapshot()  # Loads the list now, while this module is being imported off the event loop.


def cost(reply: ModelResponse, model: str, at: Endpoint) -> float | None:
    usage = reply.usage
    if usage.cost is not None:  # OpenRouter reports what it charged.
        return float(usage.cost)
    if not usage.total_tokens:  # The server did not say, which is not the same as free.
        return None
    model = reply.model_name or model
    try:
        if at.provider == "openai-compatible":  # Only the address says whose prices apply, if anyone's do.
            price = calc_price(usage, model, provider_api_url=at.base_url)
        else:
            price = calc_price(usage, model, provider_id=at.provider, price_context=reply.provider_details)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
