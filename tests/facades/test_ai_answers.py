"""The AI facade's text answers, usage, tiers and cache."""

import re

import pytest
from aiohttp import web

from stepwell.errors import InvalidError
from stepwell.facades.ai import NoAnswerError
from stepwell.kernel.metrics import AiUsage
from tests.facades.model_server import KEY, for_providers


@for_providers()
async def test_an_answer_comes_back_with_its_tokens_and_cost(ai, server, dialect, capfd):
    server.will("Paris")

    assert await ai.ask("Capital of France?") == "Paris"
    assert "Capital of France?" in str(server.sent[0])
    assert KEY in server.requests[0].headers[dialect.key_header]
    assert server.metrics.http_requests == len(server.requests) == 1
    usage = AiUsage(dialect.name, dialect.model, 1, 1000, 100, pytest.approx(dialect.cost))
    assert server.metrics.ai_usage == [usage]
    assert capfd.readouterr() == ("", "")


@for_providers("openai", "google", "openrouter", "openai-compatible")
async def test_options_reach_the_provider(ai, server, dialect):
    server.will("Paris")

    await ai.ask("Capital?", instructions="Be brief.", max_tokens=50, temperature=0)

    assert dialect.instructions(server.sent[0]) == "Be brief."
    assert dialect.limits(server.sent[0]) == (50, 0)


@for_providers("anthropic")
async def test_a_temperature_that_the_provider_would_reject_is_left_out_with_a_warning(ai, server):
    server.will("Paris")

    with pytest.warns(UserWarning, match="temperature"):
        assert await ai.ask("Capital?", max_tokens=50, temperature=0) == "Paris"

    assert (server.sent[0]["max_tokens"], server.sent[0].get("temperature")) == (50, None)


@for_providers("openai", "anthropic", "google")
async def test_a_model_with_no_known_price_has_an_unknown_cost(server, dialect):
    server.will("Hello")

    await server.facade(model="home-made").ask("Hi")

    assert server.metrics.ai_usage == [AiUsage(dialect.name, "home-made", 1, 1000, 100, None)]


async def test_a_reply_that_reports_no_usage_is_not_taken_to_be_free(ai, server, dialect):
    server.will(
        server.reply(lambda sent: web.json_response({**dialect.completion(sent, "Hi"), "usage": None}))
    )

    assert await ai.ask("Hi") == "Hi"
    assert server.metrics.cost is None


async def test_tiers_fall_back_to_the_one_model_and_usage_is_kept_per_model(server):
    server.will("Hello")
    ai = server.facade(complex_model="gpt-4o")

    await ai.ask("Hi")
    await ai.ask("Hi", tier="complex")
    await ai.ask("Hi", tier="simple")

    assert [sent["model"] for sent in server.sent] == ["gpt-4o-mini", "gpt-4o", "gpt-4o-mini"]
    assert server.metrics.ai_usage == [
        AiUsage("openai", "gpt-4o-mini", 2, 2000, 200, pytest.approx(0.00042)),
        AiUsage("openai", "gpt-4o", 1, 1000, 100, pytest.approx(0.0035)),
    ]


@for_providers("openai-compatible")
async def test_a_compatible_server_is_not_sent_the_openai_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.will("Hello")

    assert await server.facade(api_key="").ask("Hi") == "Hello"
    assert KEY not in str(server.requests[0].headers)


async def test_a_compressed_reply_is_read(ai, server, dialect):
    def compressed(sent):
        reply = dialect.answer(sent, "Hello")
        reply.enable_compression(web.ContentCoding.gzip)
        return reply

    server.will(server.reply(compressed))

    assert await ai.ask("Hi") == "Hello"


async def test_half_of_a_surrogate_pair_is_replaced(ai, server):
    server.will("Hello")

    await ai.ask("scraped \ud83d text", cache=True)

    assert server.sent[0]["messages"][0]["content"] == "scraped \ufffd text"


async def test_an_identical_request_is_served_from_the_cache_at_no_cost(server):
    server.will('{"answer": [1]}', '{"answer": [2]}')

    answers = [await server.facade().ask_for(list[int], "Count", cache=ttl) for ttl in ("1h", True)]

    assert answers == [[1], [1]]
    assert (server.metrics.http_requests, server.metrics.ai_usage[0].calls) == (1, 1)
    assert server.cache.ttls == ["1h"]


async def test_any_difference_in_the_request_misses_the_cache(server):
    server.will('{"answer": 1}')
    ai = server.facade(simple_model="gpt-4o")
    variations = [
        {},
        {"instructions": "Be brief."},
        {"tier": "simple"},
        {"max_tokens": 9},
        {"temperature": 0},
    ]

    for options in variations:
        await ai.ask("Count", cache=True, **options)
    await ai.ask("Count again", cache=True)
    await ai.ask_for(int, "Count", cache=True)
    await ai.ask_for(float, "Count", cache=True)
    await server.facade(base_url=f"{server.url}/other").ask("Count", cache=True)

    assert len(server.sent) == len(server.cache.values) == 9


async def test_the_cache_is_used_only_when_asked_for(ai, server):
    server.will("one", "two", "three")

    assert [await ai.ask("Count", cache=cache) for cache in (False, True, False)] == ["one", "two", "three"]


async def test_a_failed_answer_is_not_cached(ai, server):
    server.will(server.answer("Once upon", "length"))

    with pytest.raises(NoAnswerError):
        await ai.ask("A story", cache=True)

    assert server.cache.values == {}


async def test_a_cached_answer_that_no_longer_fits_is_asked_for_again(ai, server):
    server.will('{"answer": 1}', '{"answer": 2}')
    await ai.ask_for(int, "Count", cache=True)
    server.cache.values = dict.fromkeys(server.cache.values, '{"answer": "one"}')

    assert await ai.ask_for(int, "Count", cache=True) == 2


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"tier": "huge"}, InvalidError, "'huge' is not a tier"),
        ({"cache": "soon"}, InvalidError, "'soon' is not a duration"),
        ({"max_token": 5}, TypeError, "unknown option 'max_token'"),
    ],
)
async def test_a_bad_option_is_refused_before_anything_is_paid_for(ai, server, options, error, message):
    with pytest.raises(error, match=message):
        await ai.ask("Hi", **options)

    assert server.requests == []


@for_providers("openai", "openai-compatible")
@pytest.mark.parametrize(
    ("usage", "written"),
    [
        ({"total_tokens": 1600}, 600),
        ({"total_tokens": 1600, "completion_tokens_details": {"reasoning_tokens": 500}}, 600),
        ({"total_tokens": 1150, "completion_tokens_details": {"reasoning_tokens": 50}}, 150),
        ({"completion_tokens_details": {"reasoning_tokens": 500}}, 600),
        ({"completion_tokens_details": {"reasoning_tokens": 50}}, 100),
    ],
)
async def test_reasoning_tokens_count_once_wherever_they_are_reported(ai, server, dialect, usage, written):
    def answer(sent):
        body = dialect.completion(sent, "Hi")
        return web.json_response(body | {"usage": body["usage"] | usage})

    server.will(server.reply(answer))
    await ai.ask("Hi")

    cost = dialect.cost and pytest.approx((1000 * 0.15 + written * 0.6) / 10**6)
    assert server.metrics.ai_usage == [AiUsage(dialect.name, dialect.model, 1, 1000, written, cost)]


@for_providers()
async def test_one_providers_variables_reach_no_other(server, dialect, monkeypatch):
    for owner in ("openai", "anthropic", "google", "openrouter"):
        for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "APP_TITLE"):
            monkeypatch.setenv(f"{owner.upper()}_{name}", f"<{owner}>")
        headers = f"X-Token: <{owner}>\nAuthorization: Bearer <{owner}>"
        monkeypatch.setenv(f"{owner.upper()}_CUSTOM_HEADERS", headers)
    server.will("Hello")

    await server.facade().ask("Hi")

    sent = server.requests[0].headers
    owners = set(re.findall("<(.*?)>", " ".join(sent.values())))
    assert owners == {dialect.name} - {"google", "openai-compatible"}
    assert dialect.name in ("openai", "anthropic") or KEY in sent[dialect.key_header]
