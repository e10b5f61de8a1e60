"""One connection to PostgreSQL, and how a transaction runs on it."""

import socket
import time
from collections.abc import Container
from typing import Any, Literal, TypeAlias, get_args

import asyncpg
import msgspec

from stepwell.errors import StorageError
from stepwell.store.database import LostReplyError, R, T, Transaction
from stepwell.store.postgres.address import Address
from stepwell.store.postgres.dialect import bind, queries

Mode: TypeAlias = Literal["read", "append", "write", "exclusive"]
"""`append` is a write that makes do with this process's estimate of the server's time."""

FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
# SQLSTATE prefixes that a new connection may cure: lost or refused connections, shutdowns, conflicts, a
# standby that is not yet promoted, and a transaction that was ended for being idle.
_PASSING_STATES = ("08", "57", "40", "53300", "25006", "25P03")

# Every query is written for one index. Statistics gathered while a table was small, or while all its runs
# were in one state, would otherwise leave a cached plan that scans it.
_PLANNER = ("enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit")
# Even so, a plan made for a tiny table walks a whole index. A new one goes by the table's size on disk.
_REPLAN_S = 0.5


class UnavailableError(StorageError):
    """The transaction did not commit, and may if it is tried again."""


class Server:
    """What the connections to one database share."""

    def __init__(self, address: Address, lease_s: float, own_nodes: Container[str]) -> None:
        self.address = address
        self.lease_s = lease_s
        self.own_nodes = own_nodes
        self.is_pooled: bool | None = None
        self.writer_name = f"stepwell {address.schema}"
        self._offset_ms = 0.0

    def now_ms(self) -> int:
        """The server's time, carried forward on this machine's monotonic clock."""
        return int(time.monotonic() * 1000 + self._offset_ms)

    def set_clock(self, now_ms: int, asked_s: float) -> None:
        """Move the estimate only as far as this reading proves, so that a slow reply does no harm."""
        earliest, latest = now_ms - time.monotonic() * 1000, now_ms + 1 - asked_s * 1000
        self._offset_ms = min(max(self._offset_ms, earliest), latest)

    def begin(self, mode: Mode) -> str:
        settings = [f'search_path = "{self.address.schema}"', "plan_cache_mode = force_generic_plan"]
        settings += [f"{name} = off" for name in _PLANNER]
        if mode == "read":
            settings += ["idle_in_transaction_session_timeout = 60000"]
            statements = ["BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"]
        else:
            # A frozen node must let go of its locks before its lease ends, or it blocks its own takeover.
            settings += [f"idle_in_transaction_session_timeout = {round(self.lease_s * 500)}"]
            settings += [f"application_name = '{self.writer_name}'"]
            statements = [
                "BEGIN ISOLATION LEVEL READ COMMITTED",
                "SELECT set_config('synchronous_commit', 'on', true) "
                "WHERE current_setting('synchronous_commit') = 'off'",
            ]
        statements += [f"SET LOCAL {setting}" for setting in settings]
        if mode == "exclusive":
            statements.append(f"SELECT pg_advisory_xact_lock({self.address.lock_key})")
        return "; ".join(statements)


class Connection:
    """Connects when it is first needed, and again after a failure. Serves as its transaction's `Session`."""

    def __init__(self, server: Server, timeout_s: float) -> None:
        self.now_ms = 0
        self._server = server
        self._timeout_s = timeout_s
        self._begins = {mode: server.begin(mode) for mode in get_args(Mode)}
        self._link: asyncpg.Connection | None = None
        self._used_s = self._planned_s = 0.0

    @property
    def link(self) -> asyncpg.Connection:
        assert self._link is not None
        return self._link

    async def run(self, transaction: Transaction[T], mode: Mode) -> T:
        committing = False
        try:
            if self._link is None or self._link.is_closed():
                await self._connect()
            await self._begin(mode)
            try:
                result = await transaction(self)
            except Exception as error:
                if not isinstance(error, FAILURES):
                    await self.link.execute("ROLLBACK")
                raise
            committing = mode != "read"
            await self.link.execute("COMMIT")
        except FAILURES as error:
            self.drop()
            raise self._explain(error, committing) from error
        return result

    def drop(self) -> None:
        if self._link is not None:
            self._link.terminate()
            self._link = None

    async def execute(self, query: str, *params: object) -> int:
        statement, arguments = bind(query, params)
        return int((await self.link.execute(statement, *arguments)).rpartition(" ")[2])

    async def fetch(self, row: type[R], query: str, *params: object) -> list[R]:
        statement, arguments = bind(query, params, row)
        return [
            msgspec.convert(tuple(record), row) for record in await self.link.fetch(statement, *arguments)
        ]

    async def fetch_tuples(self, query: str, *params: object) -> list[Any]:
        statement, arguments = bind(query, params)
        return await self.link.fetch(statement, *arguments)

    async def lapsed_nodes(self) -> dict[str, bool]:
        nodes = await self.fetch_tuples("lapsed_nodes", self.now_ms, round(self._server.lease_s * 1000))
        return {node: died for node, died in nodes if node not in self._server.own_nodes}

    async def keep_alive(self) -> None:
        if time.monotonic() - self._used_s > self._server.lease_s / 10:
            await self.link.execute("SELECT 1")
            self._used_s = time.monotonic()

    async def _begin(self, mode: Mode) -> None:
        begin = self._begins[mode]
        if time.monotonic() - self._planned_s > _REPLAN_S:
            begin, self._planned_s = f"{begin}; DISCARD PLANS", time.monotonic()
        await self.link.execute(begin)
        self._used_s = time.monotonic()
        if mode == "append":
            self.now_ms = self._server.now_ms()
        else:
            self.now_ms = await self.link.fetchval(queries()["clock"])
            self._server.set_clock(self.now_ms, self._used_s)

    async def _connect(self) -> None:
        server = self._server
        cached = server.is_pooled is False
        try:
            self._link = await asyncpg.connect(
                server.address.dsn,
                timeout=self._timeout_s,
                command_timeout=self._timeout_s,
                statement_cache_size=200 * cached,
                max_cached_statement_lifetime=0,
            )
        except asyncpg.ClientConfigurationError:
            raise
        except (ValueError, OverflowError):  # Its message may quote the password.
            raise StorageError(
                f"cannot use the database {server.address.shown}: check its host, port and options"
            ) from None
        if server.is_pooled is None:
            # A pooler makes up the process id that it announces. Through one, nothing can stay prepared.
            server.is_pooled = (
                await self.link.fetchval("SELECT pg_backend_pid()") != self.link.get_server_pid()
            )
            if not server.is_pooled:
                self.drop()
                await self._connect()

    def _explain(self, error: Exception, committing: bool) -> StorageError:
        cause = (
            "it did not answer in time" if isinstance(error, TimeoutError) else str(error).partition("\n")[0]
        )
        message = f"cannot use the database {self._server.address.shown}: {cause}"
        if isinstance(error, asyncpg.InsufficientPrivilegeError):
            schema = self._server.address.schema
            message += f"; the role must own the schema {schema}, or be granted its use and its tables"
        elif isinstance(error, ConnectionRefusedError | socket.gaierror):
            message += "; check that the server is running, and its host and port"
        if isinstance(error, asyncpg.PostgresError):
            is_passing = (error.sqlstate or "").startswith(_PASSING_STATES)
        else:
            is_passing = not isinstance(error, ValueError)
        if not is_passing:
            return StorageError(message)
        if committing:
            return LostReplyError(f"{message}. The change may or may not have been saved")
        return UnavailableError(message)
