"""A database's password is never printed, wherever on the command line it was put."""

import signal

import pytest

from tests.cli.shell import ASKS, commands_in


@pytest.fixture
async def owner(role, admin, schema):
    await admin.execute(f"CREATE SCHEMA {schema} AUTHORIZATION {role.name}")
    return role


@pytest.mark.parametrize("given_by", ["STEPWELL_DB", "--db", "an option of the URL"])
async def test_pasted_commands_work_without_holding_the_password(shell, owner, given_by):
    url = owner.url
    if given_by == "an option of the URL":
        url = f"{url.replace(f':{owner.password}', '')}&password={owner.password}"
    options, env = ([], {"STEPWELL_DB": url}) if given_by == "STEPWELL_DB" else (["--db", url], {})
    run = shell.start("run", shell.write("asks.json", ASKS), *options, env=env).says("To send it")
    run.send(signal.SIGTERM).ends(143)
    send, resume = commands_in(run.err)

    assert owner.password not in run.err + run.out
    env = env or {"PGPASSWORD": owner.password}
    shell.paste(send, env=env).ends()
    assert shell.paste(resume, env=env).ends().json == {"got": {}}


@pytest.mark.parametrize(
    "words",
    [
        "worker postgresql://me:hunter2@SERVER/postgres",
        "postgresql://me:hunter2@SERVER/postgres worker",
        "worker --db postgresql:/me:hunter2@SERVER/postgres",
        "runs list --db postgresql:/me:hunter2@SERVER/postgres",
        "runs list --db dbname=postgres\tpassword=hunter2",
        "runs list --db postgresql+asyncpg:/me:hunter2@SERVER/postgres",
        "runs list --db postgresql://me:pass/hunter2@SERVER/postgres",
        "runs list --db postgresql://me:pass@hunter2@SERVER/postgres",
        "runs list --db postgresql://127.0.0.1:hunter2/postgres",
        "runs list --db postgresql://me:pass?hunter2@SERVER/postgres",
        "runs list --db postgresql://me@SERVER/postgres?password=pass&hunter2",
        "runs list --db postgresql://me@SERVER/postgres?Password=hunter2",
    ],
)
def test_a_misplaced_or_miswritten_url_is_refused_without_its_password(shell, postgres, words):
    words = words.replace("SERVER", f"127.0.0.1:{postgres.port}").split(" ")
    refused = shell(*words, "--json", status=2)

    assert refused.json["error"]["message"]
    assert "hunter2" not in refused.err + refused.out
    assert not list(shell.folder.iterdir())


async def test_a_worker_that_may_not_write_says_so_without_the_password(shell, role, admin, db_url, schema):
    waiting = shell.start("run", shell.write("asks.json", ASKS), "--run-id", "r", "--db", db_url)
    waiting.says("To send it").send(signal.SIGTERM).ends(143)
    shell("signal", "r", "go", "--db", db_url)
    await admin.execute(f"GRANT USAGE ON SCHEMA {schema} TO {role.name}")
    await admin.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role.name}")

    assert role.password not in shell.start("worker", "--db", role.url).says("permission denied").err
