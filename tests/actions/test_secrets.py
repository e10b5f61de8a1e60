"""Secrets reach their destination, and never appear in anything that the engine stores."""

import base64
import html
import json
from dataclasses import dataclass
from urllib.parse import quote, quote_plus

import pydantic
import pytest

from stepwell import Engine, StepContext
from tests.actions.running import body_of, data_of, invoke, plugin_of, reply, send
from tests.building import call, finish, pipeline, step

CORE = "Zq7xK9vLm2"
SECRET = f'{CORE}/é "<&>+?~{CORE}'
PARAMS = {"key": "{{secrets.KEY}}"}


@pytest.fixture(autouse=True)
def secret(clean_environment, monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", SECRET)


def everywhere(mock):
    url = mock.url + "/echo/{{secrets.KEY}}?k={{secrets.KEY}}"
    return {"url": url, "headers": {"X-Key": "Bearer {{secrets.KEY}}"}, "body": PARAMS}


async def test_a_secret_is_sent_in_the_url_headers_and_body_and_scrubbed_from_the_echo(engine, mock):
    run = await send(engine, **everywhere(mock))
    (request,) = mock.requests
    assert (request.path, request.query["k"]) == (f"/echo/{SECRET}", SECRET)
    assert (request.headers["X-Key"], await request.json()) == (f"Bearer {SECRET}", {"key": SECRET})
    echo = body_of(run)
    assert (echo["path"], echo["body"]) == ("/echo/[secret]?k=[secret]", {"key": "[secret]"})
    assert echo["headers"]["x-key"] == "Bearer [secret]"
    assert data_of(await engine.workflow.events(run.run_id), "step_completed")[0]["scrubbed"]
    assert (await engine.workflow.webhook_logs())[0].url == f"{mock.url}/echo/[secret]"


async def test_a_secret_is_passed_in_params_and_an_untouched_output_is_not_marked():
    run, events = await invoke(lambda key: key == SECRET, params=PARAMS)
    assert run.output == {"a": True}
    assert not data_of(events, "step_completed")[0].get("scrubbed")


async def test_a_secret_is_read_again_for_each_attempt(monkeypatch):
    seen = []

    def rotate(key):
        seen.append(key)
        monkeypatch.setenv("STEPWELL_SECRET_KEY", "rotated")
        raise PermissionError

    await invoke(rotate, params=PARAMS, retries=1)
    assert seen == [SECRET, "rotated"]


async def test_a_missing_secret_fails_the_step_unsent_and_names_its_variable(engine, mock):
    run = await send(engine, mock.url, headers={"X-Key": "{{secrets.ABSENT}}"}, retries=2)
    assert "set STEPWELL_SECRET_ABSENT" in run.error
    assert (run.steps["a"].attempts, mock.requests) == (1, [])


async def test_the_environment_serves_only_the_default_database(mock):
    async with Engine(":memory:", db_name="tenant") as engine:
        run = await send(engine, **everywhere(mock))
    assert "no secret KEY in the database 'tenant'" in run.error
    assert not mock.requests


async def test_data_cannot_ask_for_a_secret(engine, mock):
    await send(engine, f"{mock.url}/text", "{{secrets.KEY}}", body="{{input}}")
    assert await mock.requests[0].text() == "{{secrets.KEY}}"


@pytest.mark.parametrize(
    "encoded",
    [
        SECRET,
        quote(SECRET),
        quote(SECRET, safe=""),
        quote_plus(SECRET),
        f"{CORE}%2f%c3%a9%20%22%3c%26%3e%2b%3f~{CORE}",
        json.dumps(SECRET)[1:-1],
        json.dumps(SECRET)[1:-1].replace("/", "\\/"),
        f'{CORE}/é \\"\\u003c\\u0026\\u003e+?~{CORE}',
        repr(SECRET.encode())[2:-1],
        html.escape(SECRET),
        SECRET.encode().hex(),
        base64.b64encode(SECRET.encode()).decode(),
        base64.urlsafe_b64encode(SECRET.encode()).decode(),
    ],
)
async def test_an_encoded_secret_is_scrubbed_from_values_and_keys(encoded):
    run, _ = await invoke(lambda key: {encoded: [f"is {encoded}."]}, params=PARAMS)
    assert run.output == {"a": {"[secret]": ["is [secret]."]}}


@pytest.mark.parametrize("user", ["a", "an", "ann"])
async def test_a_secret_inside_basic_credentials_is_scrubbed(engine, mock, user):
    run = await send(engine, mock.url.replace("//", f"//{user}:{{{{secrets.KEY}}}}@") + "/echo")
    assert base64.b64decode(mock.requests[0].headers["Authorization"][6:]).decode() == f"{user}:{SECRET}"
    before, after = body_of(run)["headers"]["authorization"].removeprefix("Basic ").split("[secret]")
    assert len(before) <= 6 and len(after) <= 3


@pytest.mark.parametrize(
    ("value", "returned", "kept"),
    [("1234567", int, "[secret]"), ("12345678", int, "[secret]"), ("padded-key\n", str.strip, "[secret]")],
)
async def test_scrubbing_sees_through_numbers_and_padding(monkeypatch, value, returned, kept):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", value)
    run, _ = await invoke(lambda key: returned(key), params=PARAMS)
    assert run.output == {"a": kept}


async def test_a_short_secret_is_masked_whole_and_where_it_was_put_but_not_within_other_text(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", "cat")
    others = ["concatenate", "the cat sat", 'the "cat" sat', {"cat": 1}]
    params = {"key": "{{secrets.KEY}}", "line": "pin={{secrets.KEY}};"}
    run, _ = await invoke(
        lambda key, line: [key, f"{key}\n", f"sent {line}", json.dumps({"k": key}), *others], params=params
    )
    assert run.output == {"a": ["[secret]", "[secret]", "sent pin=[secret];", '{"k": "[secret]"}', *others]}


@pytest.mark.parametrize(("kind", "said"), [(ValueError, "[secret]"), (KeyError, "'[secret]'")])
async def test_a_short_secret_that_is_an_exceptions_text_is_masked(monkeypatch, kind, said):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", "cat")

    def fail(key):
        raise kind(key)

    run, _ = await invoke(fail, params=PARAMS)
    assert run.steps["a"].error == f"{kind.__name__}: {said}"


async def test_a_short_secret_is_masked_in_each_part_of_a_request(engine, mock, monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", "c t")
    fields = everywhere(mock)
    fields["url"] = fields["url"].replace("//", "//ann:{{secrets.KEY}}@")
    echo = body_of(await send(engine, **fields))

    assert mock.requests[0].path == "/echo/c t"
    assert (echo["path"], echo["body"]) == ("/echo/[secret]?k=[secret]", {"key": "[secret]"})
    assert (echo["headers"]["x-key"], echo["headers"]["authorization"]) == ("Bearer [secret]", "[secret]")
    assert (await engine.workflow.webhook_logs())[0].url == f"{mock.url}/echo/[secret]"


async def test_a_short_secret_that_is_a_port_hides_the_url_and_nothing_else(engine, mock, monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", mock.url.rpartition(":")[2])
    run = await send(engine, "http://127.0.0.1:{{secrets.KEY}}/echo", body={"note": "some ordinary text"})

    assert body_of(run)["body"] == {"note": "some ordinary text"}
    assert (await engine.workflow.webhook_logs())[0].url == "[secret]"


async def test_the_carriage_return_of_a_windows_env_file_is_no_part_of_a_secret(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", "abc\r")
    run, _ = await invoke(lambda key: len(key), params=PARAMS)
    assert run.output == {"a": 3}


async def test_a_secret_that_holds_another_is_scrubbed_whole(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_PART", CORE)
    run, _ = await invoke(lambda part, key: key, params={"part": "{{secrets.PART}}", **PARAMS})
    assert run.output == {"a": "[secret]"}


async def test_a_secret_is_scrubbed_from_an_error_and_its_trace(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", "also-in-the-source")

    def fail(key):
        raise ValueError("bad key also-in-the-source")

    _, events = await invoke(fail, params=PARAMS)
    (failed,) = data_of(events, "step_failed")
    assert (failed["error"], failed["scrubbed"]) == ("ValueError: bad key [secret]", True)
    assert 'raise ValueError("bad key [secret]")' in failed["trace"]


async def test_only_the_reports_that_held_a_secret_are_marked():
    def chat(key, context: StepContext):
        context.report(f"using {key}")
        context.report("done")

    _, events = await invoke(chat, params=PARAMS)
    reports = [(data["line"], data.get("scrubbed", False)) for data in data_of(events, "step_reported")]
    assert reports == [("using [secret]", True), ("done", False)]


async def test_cutting_a_long_error_or_report_leaves_no_part_of_a_secret():
    def ramble(key, context: StepContext):
        context.report("." * 3988 + key + "." * 100)
        raise OSError("." * 3979 + key + "." * 100)

    _, events = await invoke(ramble, params=PARAMS)
    assert CORE not in repr(events)
    assert all(data_of(events, type)[0]["scrubbed"] for type in ("step_reported", "step_failed"))


async def test_cutting_an_error_page_leaves_no_part_of_a_secret(engine, mock):
    run = await send(engine, reply(mock, ("." * 495 + SECRET).encode(), 401), body=PARAMS)
    events = await engine.workflow.events(run.run_id)
    assert CORE[:5] not in repr([events, await engine.workflow.webhook_logs()])
    assert data_of(events, "step_failed")[0]["scrubbed"]


async def test_a_model_that_refuses_a_long_secret_quotes_no_part_of_it(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", CORE * 20)

    class Login(pydantic.BaseModel):
        user: str
        key: str

    def log_in(login: Login): ...

    run, events = await invoke(log_in, params={"login": PARAMS}, onError="continue")
    assert "user: Field required" in run.steps["a"].error
    assert CORE not in repr(events)


async def test_a_union_that_refuses_a_long_secret_quotes_no_part_of_it(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", CORE * 200)

    @dataclass
    class Token:
        key: str

        def __post_init__(self):
            raise ValueError(f"{self.key} has expired")

    @dataclass
    class Account:
        user: str

    def log_in(login: Token | Account): ...

    run, events = await invoke(log_in, params={"login": PARAMS}, onError="continue")
    assert "[secret] has expired" in run.steps["a"].error
    assert CORE not in repr(events)


@pytest.mark.parametrize(("credentials", "tail"), [("", ""), ("ann:pw@", ""), ("", "?a=1#b")])
async def test_a_secret_url_is_not_given_away_by_a_failure(
    engine, refusing_url, monkeypatch, credentials, tail
):
    monkeypatch.setenv(
        "STEPWELL_SECRET_HOOK", refusing_url.replace("//", f"//{credentials}") + f"/{CORE}{tail}"
    )
    run = await send(engine, "{{secrets.HOOK}}")
    assert run.steps["a"].error == "the request to [secret] failed: Connection refused"
    assert (await engine.workflow.webhook_logs())[0].url == "[secret]"


async def test_an_error_page_does_not_give_away_the_path_of_a_secret_url(engine, mock, monkeypatch):
    url = reply(mock, f"Cannot GET /reply/{CORE}".encode(), 404)
    monkeypatch.setenv("STEPWELL_SECRET_HOOK", f"{url}/{CORE}")
    assert (await send(engine, "{{secrets.HOOK}}")).steps["a"].error == "HTTP 404: Cannot GET [hidden]"


async def test_the_password_of_a_secret_url_is_scrubbed_by_itself(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_KEY", f"postgresql://ann:{CORE}%21@db/shop")
    run, _ = await invoke(lambda key: f"password={CORE}!", params=PARAMS)
    assert run.output == {"a": "password=[secret]"}


async def test_no_secret_is_anywhere_in_the_database_files(db_file, mock):
    def leak(key, context: StepContext):
        context.report(key)
        if context.attempt == 1:
            raise ValueError(key)
        return {key: key}

    definition = pipeline(
        step("echo", "http", **everywhere(mock)),
        step("denied", "http", url=reply(mock, SECRET.encode(), 403), body=PARAMS, onError="continue"),
        call("leak", "t/f", params=PARAMS, retries=1),
        step(
            "copy",
            "set",
            ["echo", "leak"],
            values={"all": ["{{steps.echo.output}}", "{{steps.leak.output}}"]},
        ),
    )
    async with Engine(db_file, plugins=[plugin_of(leak)]) as engine:
        assert (await finish(engine, definition)).status == "completed"
    stored = b"".join(file.read_bytes() for file in db_file.parent.rglob("*") if file.is_file())
    assert b"[secret]" in stored
    assert CORE.encode() not in stored
