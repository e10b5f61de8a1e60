"""Stores checkpoints and cached values. Each write also deletes a few expired entries."""

from stepwell.store.database import Database, Session, retry_through_outage

_EXPIRED_PER_WRITE = 20


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, key: str) -> str | None:
        found = await retry_through_outage(
            lambda: self._database.read(lambda sql: sql.fetch_tuples("get_entry", key, sql.now_ms))
        )
        return str(found[0][0]) if found else None

    async def put(self, key: str, text: str, ttl_ms: int) -> None:
        async def put(sql: Session) -> None:
            await sql.execute("put_entry", key, sql.now_ms + ttl_ms, text)
            await sql.execute("delete_expired_entries", sql.now_ms, _EXPIRED_PER_WRITE)

        await retry_through_outage(lambda: self._database.write(put, exclusive=False))
