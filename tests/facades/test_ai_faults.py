"""The AI facade's errors, retries and cancellation."""

import asyncio
import time
import traceback

import pytest
from aiohttp import web

from stepwell.errors import NonRetryableError, StepError
from stepwell.facades.ai import NoAnswerError
from stepwell.facades.retrying import TransientError
from tests.facades.dialects import DIALECTS
from tests.facades.model_server import KEY, for_providers


async def failure(call):
    with pytest.raises(StepError) as caught:
        await call
    return caught.value


@for_providers()
@pytest.mark.parametrize(
    ("status", "cause"),
    [(401, "refused the API key; check "), (404, "was not found"), (400, "rejected the request")],
)
async def test_a_refusal_fails_at_once_with_its_cause_and_without_the_key(ai, server, dialect, status, cause):
    server.will(server.fail(status, f"No good: {KEY}."))

    error = await failure(ai.ask("Hi"))

    assert type(error) is NonRetryableError
    assert str(error).startswith(f"{dialect.name} model '{dialect.model}' {cause}")
    assert "No good: ***." in str(error)
    assert KEY not in "".join(traceback.format_exception(error))
    assert (len(server.requests), server.metrics.ai_usage) == (1, [])


@for_providers()
async def test_a_spent_quota_is_not_taken_for_a_rate_limit(ai, server, dialect):
    server.will(server.send(*dialect.spent()))

    error = await failure(ai.ask("Hi"))

    assert (type(error), len(server.requests)) == (NonRetryableError, 1)
    assert "no quota or credit left" in str(error)


@for_providers()
@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_fault_that_persists_is_tried_four_times_and_no_more(ai, server, waits, status):
    server.will(server.fail(status))

    error = await failure(ai.ask("Hi"))

    assert type(error) is TransientError
    assert str(error).startswith("after 4 tries")
    assert f"HTTP {status}: It went wrong." in str(error)
    assert server.metrics.http_requests == len(server.requests) == 4
    assert 1 <= waits[0] < waits[1] < waits[2] <= 24


@for_providers()
async def test_transient_errors_are_retried(ai, server, waits):
    server.will(server.fail(429, headers={"Retry-After": "30"}), server.drop, server.fail(500), "Hello")

    assert await ai.ask("Hi") == "Hello"
    assert 30 <= waits[0] <= 31
    assert (server.metrics.http_requests, server.metrics.ai_usage[0].calls) == (4, 1)


@for_providers("openai-compatible")
async def test_groqs_status_for_no_capacity_is_retried(ai, server, waits):
    server.will(server.fail(498), "Hello")

    assert await ai.ask("Hi") == "Hello"


@for_providers("google")
async def test_the_wait_that_google_puts_in_the_body_is_honoured(ai, server, dialect, waits):
    delay = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "36s"}
    server.will(server.send(*dialect.error(429, "Slow down.", delay)), "Hello")

    assert await ai.ask("Hi") == "Hello"
    assert 36 <= waits[0] <= 37


async def test_a_wait_beyond_the_cap_is_reported_and_not_taken(ai, server, waits):
    server.will(server.fail(429, headers={"Retry-After": "3600"}))

    error = await failure(ai.ask("Hi"))

    assert (type(error), waits) == (TransientError, [])
    assert "asks for a wait of 1h" in str(error)


@for_providers("openrouter")
async def test_an_error_inside_a_200_is_an_error(ai, server, dialect):
    server.will(server.send(200, dialect.error(502, "The model is down.")[1]))

    error = await failure(ai.ask("Hi"))

    assert (type(error), len(server.requests)) == (TransientError, 4)
    assert "The model is down." in str(error)


@for_providers()
async def test_dropped_connections_are_named(ai, server):
    server.will(server.drop)

    error = await failure(ai.ask("Hi"))

    assert (type(error), len(server.requests)) == (TransientError, 4)
    assert "dropped the connection (" in str(error)


async def test_a_server_that_never_answers_times_out(server):
    server.will(server.hold)

    error = await failure(server.facade(timeout="50ms").ask("Hi"))

    assert type(error) is TransientError
    assert "did not answer within 50ms" in str(error)


@for_providers()
@pytest.mark.parametrize(
    ("body", "kind"),
    [("<h1>Welcome</h1>", "text/html"), ('{"id": "1", "cho', "application/json"), ("{}", "application/json")],
)
async def test_a_reply_that_is_not_the_providers_is_never_an_answer(ai, server, dialect, body, kind):
    server.will(server.reply(lambda sent: web.Response(text=body, content_type=kind)))

    error = await failure(ai.ask("Hi"))

    assert type(error) is TransientError
    assert str(error).startswith(f"after 4 tries, {dialect.name} model")


async def test_a_completion_with_no_choices_is_paid_for(ai, server, dialect):
    empty = server.reply(lambda sent: web.json_response({**dialect.completion(sent, ""), "choices": []}))
    server.will(empty, "", "Hello")

    assert await ai.ask("Hi") == "Hello"
    assert server.metrics.cost == pytest.approx(3 * dialect.cost)


@for_providers()
@pytest.mark.parametrize(
    ("ending", "cause"), [("length", "cut off after 100 tokens"), ("content_filter", "refused to answer")]
)
async def test_an_unfinished_answer_fails_at_once_and_is_paid_for(ai, server, dialect, ending, cause):
    server.will(server.answer('{"answer": [1, 2', ending))

    errors = [await failure(ai.ask("Count")), await failure(ai.ask_for(list[int], "Count", max_tokens=100))]

    assert all(type(error) is NoAnswerError and cause in str(error) for error in errors)
    assert [(usage.calls, usage.output_tokens) for usage in server.metrics.ai_usage] == [(2, 200)]
    assert server.metrics.cost == pytest.approx(dialect.cost and 2 * dialect.cost)


@pytest.mark.parametrize(
    ("dialect", "ending", "kind"),
    [
        (DIALECTS[name], ending, kind)
        for name, ending, kind in [
            ("openai-compatible", "model_length", NoAnswerError),
            ("openai-compatible", "guardrail_intervened", NoAnswerError),
            ("openai-compatible", "insufficient_system_resource", TransientError),
            ("openai-compatible", None, TransientError),
            ("openai", "tool_calls", NoAnswerError),
            ("openrouter", None, TransientError),
            ("google", "OTHER", NoAnswerError),
            ("google", None, TransientError),
            ("anthropic", "model_context_window_exceeded", NoAnswerError),
            ("anthropic", None, TransientError),
        ]
    ],
)
async def test_an_answer_whose_ending_is_not_known_to_be_good_is_no_answer(ai, server, ending, kind):
    server.will(server.answer("The capital of", ending))

    assert type(await failure(ai.ask("Capital?"))) is kind


@for_providers("openai-compatible")
@pytest.mark.parametrize("ending", ["eos", "eos_token", "STOP"])
async def test_other_words_for_a_normal_stop_are_taken(ai, server, ending):
    server.will(server.answer("Paris", ending))

    assert await ai.ask("Capital?") == "Paris"


@for_providers("anthropic")
@pytest.mark.parametrize("lost", ["content_block_stop", "message_delta", "message_stop"])
async def test_a_stream_that_ends_early_is_asked_for_again_and_its_cost_is_unknown(ai, server, dialect, lost):
    def cut_short(sent):
        events = dialect.answer(sent, "Par").text.partition(f"event: {lost}")[0]
        return web.Response(text=events, content_type="text/event-stream")

    server.will(server.reply(cut_short), "Paris")

    assert await ai.ask("Capital?") == "Paris"
    assert server.metrics.cost is None


@pytest.mark.parametrize(
    ("dialect", "status", "said"),
    [
        (DIALECTS[name], status, said)
        for name, status, said in [
            ("openai", 400, {"code": "invalid_prompt", "message": "Invalid prompt."}),
            ("openai", 400, {"code": "content_filter", "message": "The response was filtered."}),
            ("openai-compatible", 400, {"message": "Content Exists Risk"}),
            ("openai-compatible", 400, {"code": "data_inspection_failed", "message": "No."}),
            ("openai-compatible", 400, {"code": "1301", "message": "No."}),
            ("openai-compatible", 400, "This model's maximum prompt length is 131072."),
            ("openai-compatible", 413, {"message": "Request too large."}),
            ("openrouter", 403, {"code": 403, "message": "No.", "metadata": {"flagged_input": "Hi"}}),
            ("anthropic", 400, {"message": "Output blocked by content filtering policy"}),
        ]
    ],
)
async def test_a_4xx_about_the_prompt_is_that_prompts_fault(ai, server, status, said):
    server.will(server.send(status, {"error": said}))

    assert (type(await failure(ai.ask_for(int, "Hi"))), len(server.sent)) == (NoAnswerError, 1)


@for_providers()
async def test_an_epoch_time_in_retry_after_is_waited_for_as_an_instant(ai, server, waits):
    server.will(server.fail(429, headers={"Retry-After": str(int(time.time()) + 50)}), "Hello")

    assert await ai.ask("Hi") == "Hello"
    assert 1 <= waits[0] <= 51


@for_providers("openai", "openai-compatible")
@pytest.mark.parametrize(
    "said", [{"code": "context_length_exceeded"}, {"code": 400, "type": "exceed_context_size_error"}]
)
async def test_a_prompt_that_is_too_long_is_that_prompts_fault(ai, server, said):
    server.will(server.send(400, {"error": {"message": "Too long.", **said}}))

    assert type(await failure(ai.ask("War and Peace"))) is NoAnswerError


@for_providers()
async def test_a_redirect_does_not_carry_the_key_elsewhere(ai, server, mock):
    server.will(server.send(307, {}, {"Location": f"{mock.url}/echo"}))

    error = await failure(ai.ask("Hi"))

    assert (type(error), len(server.requests)) == (NonRetryableError, 1)
    assert "check base_url" in str(error)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"base_url": "localhost:11434"}, "must begin with http"), ({"api_key": f"{KEY}…"}, "copy it again")],
)
async def test_a_mistyped_setting_is_named(server, settings, cause):
    error = await failure(server.facade(**settings).ask("Hi"))

    assert (type(error), server.requests) == (NonRetryableError, [])
    assert cause in str(error)


@for_providers()
async def test_cancellation_closes_the_connection_of_every_call_in_flight(ai, server):
    server.will(server.hold)
    calls = asyncio.gather(ai.ask("One"), ai.ask("Two"), ai.ask_for(int, "Three"))
    for _ in range(3):
        await server.held.acquire()

    calls.cancel()

    with pytest.raises(asyncio.CancelledError):
        await calls
    for _ in range(3):
        await server.hung_up.acquire()
    assert server.metrics.http_requests == len(server.requests) == 3


async def test_closing_ends_the_calls_that_a_failed_gather_left_behind(ai, server):
    server.will(server.hold, server.fail(401))
    await failure(asyncio.gather(ai.ask("One"), ai.ask("Two")))

    await ai.aclose()

    await server.hung_up.acquire()
    assert "after its step ended" in str(await failure(ai.ask("Three")))
    assert len(server.requests) == 2
