"""A database is not migrated under a node that would go on using it in the old format."""

import pytest

from stepwell import Engine, StorageError
from stepwell.store import queries
from stepwell.store.sqlite import locks


async def upgrade_after_stopping(db, older, monkeypatch, tmp_path):
    (step := tmp_path / "999_next.sql").write_text("CREATE TABLE added (n bigint);")
    migrations = queries._migrations()
    monkeypatch.setattr(queries, "_migrations", lambda: [*migrations, [step]])

    with pytest.raises(StorageError, match="an older version of Stepwell is still using it"):
        await Engine(db).__aenter__()
    await older.__aexit__(None, None, None)
    async with Engine(db) as newer:
        await newer.ping()


async def test_an_upgrade_is_refused_until_older_nodes_have_stopped(db_url, monkeypatch, tmp_path):
    await (older := await Engine(db_url).__aenter__()).idle()

    await upgrade_after_stopping(db_url, older, monkeypatch, tmp_path)


@pytest.mark.parametrize("has_lock_files", [False, True])
async def test_an_upgrade_of_a_sqlite_file_is_refused_until_older_nodes_have_stopped(
    db_file, has_lock_files, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        if has_lock_files:
            patch.setattr(locks, "are_available", lambda: False)
        await (older := await Engine(db_file).__aenter__()).idle()

    await upgrade_after_stopping(db_file, older, monkeypatch, tmp_path)
