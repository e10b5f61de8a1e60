"""What each provider sends and expects on the wire. Every reply reports 1,000 tokens in and 100 out."""

import json

from aiohttp import web


class OpenAi:
    name, model, cost = "openai", "gpt-4o-mini", 0.00021
    key_header = "Authorization"

    def answer(self, sent, text, ending="stop"):
        return web.json_response(self.completion(sent, text, ending))

    def completion(self, sent, text, ending="stop"):
        message = {"role": "assistant", "content": text}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1790000000,
            "model": sent["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
        }

    def error(self, status, message):
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}.get(status)
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return status, {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def spent(self):
        kind = "insufficient_quota"
        return 429, {"error": {"message": "You exceeded your current quota.", "type": kind, "code": kind}}

    def schema(self, sent):
        return sent.get("response_format", {}).get("json_schema", {}).get("schema")

    def instructions(self, sent):
        return "".join(turn["content"] for turn in sent["messages"] if turn["role"] == "system")

    def limits(self, sent):
        return sent["max_completion_tokens"], sent["temperature"]


class Compatible(OpenAi):
    """Imitates llama.cpp. Its model has the name of a priced model, but must not get that price."""

    name, cost = "openai-compatible", None

    def error(self, status, message):
        kinds = {401: "authentication_error", 404: "not_found_error", 503: "unavailable_error"}
        return status, {
            "error": {"code": status, "message": message, "type": kinds.get(status, "server_error")}
        }

    def limits(self, sent):
        return sent["max_tokens"], sent["temperature"]


class OpenRouter(Compatible):
    name, model, cost = "openrouter", "openai/gpt-4o-mini", 0.0005

    def completion(self, sent, text, ending="stop"):
        body = super().completion(sent, text, ending)
        body["choices"][0]["native_finish_reason"] = ending
        return {**body, "provider": "OpenAI", "usage": {**body["usage"], "cost": self.cost}}

    def error(self, status, message):
        return status, {"error": {"code": status, "message": message}}

    def spent(self):
        return self.error(402, "Insufficient credits.")


class Anthropic:
    name, model, cost = "anthropic", "claude-haiku-4-5", 0.0015
    key_header = "Authorization"

    def answer(self, sent, text, ending="stop"):
        reason = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}.get(ending, ending)
        stop = {"stop_reason": reason, "stop_sequence": None}
        usage = {"input_tokens": 1000, "output_tokens": 100}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": sent["model"]}
        if not sent.get("stream"):
            content = [{"type": "text", "text": text}]
            return web.json_response({**message, "content": content, "usage": usage, **stop})
        events = {
            "message_start": {"message": {**message, "content": [], "usage": {**usage, "output_tokens": 1}}},
            "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
            "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": text}},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": stop, "usage": {"output_tokens": 100}},
            "message_stop": {},
        }
        lines = [f"event: {kind}\ndata: {json.dumps({'type': kind, **e})}\n\n" for kind, e in events.items()]
        return web.Response(text="".join(lines), content_type="text/event-stream")

    def error(self, status, message):
        kinds = {400: "invalid_request", 401: "authentication", 404: "not_found", 429: "rate_limit"}
        error = {"type": f"{kinds.get(status, 'api')}_error", "message": message}
        return status, {"type": "error", "error": error, "request_id": "req_1"}

    def spent(self):
        return self.error(400, "Your credit balance is too low to access the Anthropic API.")

    def schema(self, sent):
        return sent.get("output_config", {}).get("format", {}).get("schema")

    def instructions(self, sent):
        return "".join(block["text"] for block in sent["system"])


class Google:
    name, model, cost = "google", "gemini-2.5-flash", 0.00055
    key_header = "x-goog-api-key"

    def answer(self, sent, text, ending="stop"):
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}.get(ending, ending)
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": reason}
        usage = {"promptTokenCount": 1000, "candidatesTokenCount": 100, "totalTokenCount": 1100}
        return web.json_response({"candidates": [candidate], "usageMetadata": usage, "responseId": "1"})

    def error(self, status, message, *details):
        if status == 401:  # Google reports a bad key as a bad argument.
            reason = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
            return self.error(400, message, reason)
        names = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}
        name = names.get(status, "INTERNAL")
        return status, {"error": {"code": status, "message": message, "status": name, "details": details}}

    def spent(self):
        daily = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}
        failure = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [daily]}
        return self.error(429, "You exceeded your current quota.", failure)

    def schema(self, sent):
        return sent.get("generationConfig", {}).get("responseJsonSchema")

    def instructions(self, sent):
        return "".join(part["text"] for part in sent["systemInstruction"]["parts"])

    def limits(self, sent):
        return sent["generationConfig"]["maxOutputTokens"], sent["generationConfig"]["temperature"]


DIALECTS = {dialect.name: dialect() for dialect in (OpenAi, Anthropic, Google, OpenRouter, Compatible)}
