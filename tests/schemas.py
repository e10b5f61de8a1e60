"""Reuses the previous test's PostgreSQL tables, emptied, because creating them costs more than most tests."""

import asyncio

import asyncpg

_PASS_ON = """
DO $$
DECLARE name text;
BEGIN
    IF to_regclass('{old}.stepwell_format') IS NULL THEN RETURN; END IF;
    ALTER SCHEMA {old} RENAME TO {new};
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = '{new}' AND tablename <> 'stepwell_format'
    LOOP
        EXECUTE format('DELETE FROM {new}.%I', name);
    END LOOP;
END $$
"""


class Schemas:
    def __init__(self, url):
        self._url, self._loop = url, asyncio.new_event_loop()
        self._connection = self._loop.run_until_complete(asyncpg.connect(url))
        self._last = None

    def pass_on(self, schema):
        """Empty the previous test's schema and rename it, so that a node which outlived that test cannot
        reach it.
        """
        last, self._last = self._last, schema
        if last:
            self._loop.run_until_complete(self._execute(_PASS_ON.format(old=last, new=schema)))

    def close(self):
        self._connection.terminate()
        self._loop.run_until_complete(asyncio.sleep(0))  # This lets the socket close.
        self._loop.close()

    async def _execute(self, statement):
        try:
            await self._connection.execute(statement)
        except (asyncpg.InterfaceError, asyncpg.PostgresConnectionError, ConnectionError):
            self._connection = await asyncpg.connect(self._url)  # A test has restarted the server.
            await self._connection.execute(statement)
