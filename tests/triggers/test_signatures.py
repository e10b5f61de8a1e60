"""Each scheme accepts what its provider sends, and nothing else."""

import pytest

from stepwell import Engine, MemoryDatabase
from stepwell.errors import UnauthorizedError
from tests.triggers.signing import OTHER_SECRET, SECRET, signed, webhook
from tests.triggers.ticking import runs_of, triggered, triggers_of

NOW, BODY, SCHEMES = 1614265330, b'{"id": "evt_1"}', ["standard", "github", "stripe"]
STANDARD = {
    "id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
    "timestamp": "1614265330",
    "signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
}
# Standard Webhooks and GitHub publish their test vectors. Stripe's was made with its Python library.
VECTORS = [
    *(
        (
            "standard",
            "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
            b'{"test": 2432232314}',
            {f"{brand}-{name}": value for name, value in STANDARD.items()},
        )
        for brand in ("webhook", "svix")
    ),
    (
        "github",
        "It's a Secret to Everybody",
        b"Hello, World!",
        {"X-Hub-Signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"},
    ),
    (
        "stripe",
        "whsec_test_secret",
        b'{"id": "evt_test_webhook", "object": "event"}',
        {
            "Stripe-Signature": "t=1614265330,"
            "v1=64776382e3b272a50ff9d6821bb74452794757d5dd79f1b091f36be25190d080"
        },
    ),
]


@pytest.fixture
async def engine(monkeypatch):
    monkeypatch.setenv("STEPWELL_SECRET_HOOK", SECRET)
    async with Engine(MemoryDatabase(lambda: NOW * 1000), dispatch=False) as engine:
        yield engine


async def accepts(engine, headers, body=BODY, **options):
    try:
        return bool(await engine.webhooks.receive("p", body, headers, **options))
    except UnauthorizedError:
        return False


@pytest.mark.parametrize(("verify", "secret", "body", "headers"), VECTORS)
async def test_a_providers_vector_passes_and_fails_with_one_more_space(
    engine, monkeypatch, verify, secret, body, headers
):
    monkeypatch.setenv("STEPWELL_SECRET_HOOK", secret)
    await engine.pipelines.create(triggered(webhook(verify)))

    assert not await accepts(engine, headers, body + b" ")
    assert await runs_of(engine) == []
    assert await accepts(engine, headers, body)


@pytest.mark.parametrize("verify", ["standard", "stripe"])
async def test_a_signed_time_may_be_five_minutes_off_either_way(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify)))

    passed = [await accepts(engine, signed(verify, BODY, at=NOW + off)) for off in (-301, -300, 300, 301)]
    redated = {k: v.replace(str(NOW - 900), str(NOW)) for k, v in signed(verify, BODY, at=NOW - 900).items()}

    assert passed == [False, True, True, False]
    assert not await accepts(engine, redated)


@pytest.mark.parametrize("verify", ["standard", "stripe"])
async def test_one_good_signature_among_several_is_enough_if_its_version_is_known(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify)))
    good = signed(verify, BODY, at=NOW)

    assert await accepts(engine, signed(verify, BODY, OTHER_SECRET, SECRET, at=NOW))
    assert await accepts(engine, signed(verify, BODY, SECRET, OTHER_SECRET, at=NOW))
    assert await accepts(
        engine, {k: v.replace("v1,", "v1a,x v1,").replace("v1=", "v0=x,v1=") for k, v in good.items()}
    )
    assert not await accepts(
        engine, {k: v.replace("v1,", "v2,").replace("v1=", "v0=") for k, v in good.items()}
    )


@pytest.mark.parametrize("verify", SCHEMES)
async def test_either_secret_of_a_rotation_passes_until_it_is_deleted(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify, ["{{secrets.OLD}}", "{{ secrets.HOOK }}"])))
    await engine.secrets.set("OLD", OTHER_SECRET)
    old, new = (signed(verify, BODY, secret, at=NOW) for secret in (OTHER_SECRET, SECRET))

    assert (await accepts(engine, old), await accepts(engine, new)) == (True, True)
    await engine.secrets.delete("OLD")
    assert (await accepts(engine, old), await accepts(engine, new)) == (False, True)


@pytest.mark.parametrize("verify", SCHEMES)
@pytest.mark.parametrize("value", [None, ""])
async def test_a_missing_or_empty_secret_verifies_nothing_and_is_logged_once(
    engine, monkeypatch, caplog, verify, value
):
    if value is not None:
        monkeypatch.setenv("STEPWELL_SECRET_GONE", value)
    await engine.pipelines.create(triggered(webhook(verify, "{{secrets.GONE}}")))

    for secret in ("", "None", SECRET):
        assert not await accepts(engine, signed(verify, BODY, secret, at=NOW))
    assert ["GONE" in message for message in caplog.messages] == [True]


async def test_another_database_verifies_with_its_own_secret_alone(engine):
    await engine.pipelines.create(triggered(webhook("github")), db_name="team")

    assert not await accepts(engine, signed("github", BODY), db_name="team")
    await engine.secrets.set("HOOK", OTHER_SECRET, db_name="team")
    assert await accepts(engine, signed("github", BODY, OTHER_SECRET), db_name="team")


@pytest.mark.parametrize("verify", SCHEMES)
async def test_a_malformed_or_missing_header_is_refused_like_a_wrong_one(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify)))
    good = signed(verify, BODY, at=NOW)

    for name in good:
        for value in ("", "v1,", "v1,é", "sha256=", "t=,v1=", f"t={NOW}", "t=²,v1=é", "9" * 5000, "\udc59"):
            assert not await accepts(engine, good | {name: value})
        assert not await accepts(engine, {other: good[other] for other in good if other != name})


@pytest.mark.parametrize("verify", SCHEMES)
async def test_a_replay_that_changes_all_that_is_unsigned_makes_no_second_run(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify)))
    good = signed(verify, BODY, at=NOW)

    first = await engine.webhooks.receive("p", BODY, good | {"X-GitHub-Delivery": "1"})
    unsigned = {
        "X-GitHub-Delivery": "2",
        "Content-Type": "text/plain",
        "Idempotency-Key": "k",
        "Svix-Id": "x",
    }

    assert await engine.webhooks.receive("p", BODY, good | unsigned, {"n": "2"}) == first


@pytest.mark.parametrize("verify", ["standard", "stripe"])
async def test_a_retry_with_other_bytes_gets_the_first_run_and_another_event_its_own(engine, verify):
    await engine.pipelines.create(triggered(webhook(verify)))
    sent = [(BODY, "a"), (b'{"id": "evt_1", "pending_webhooks": 1}', "a"), (b'{"id": "evt_2"}', "b")]

    first, again, other = [
        await engine.webhooks.receive("p", body, signed(verify, body, at=NOW + n, id=id))
        for n, (body, id) in enumerate(sent)
    ]

    assert first == again != other
    assert [trigger["body"] for trigger in await triggers_of(engine)] == [{"id": "evt_1"}, {"id": "evt_2"}]


async def test_githubs_form_gives_the_same_body_as_its_json(engine):
    await engine.pipelines.create(triggered(webhook("github")))
    body, form = b"payload=%7B%22zen%22%3A%22a+b%22%7D", {"Content-Type": "application/x-www-form-urlencoded"}

    await engine.webhooks.receive("p", body, signed("github", body) | form)

    assert [trigger["body"] for trigger in await triggers_of(engine)] == [{"zen": "a b"}]
