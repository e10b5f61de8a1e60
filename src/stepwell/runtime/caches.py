"""A node's in-memory caches of compiled definitions and recently parked runs."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from stepwell.core.limits import WIDEST
from stepwell.core.values import decode
from stepwell.graph.compiler import compile_definition
from stepwell.graph.expressions.paths import RunInfo
from stepwell.graph.plan import Plan
from stepwell.runtime.owned import LoadedRun
from stepwell.store.batch import definition_digest

_V = TypeVar("_V")

_LONG_LOG_BYTES = 2**14


class LruCache(Generic[_V]):
    """A thread-safe cache, bounded in entries and bytes. The newest entry is kept whatever its size."""

    def __init__(self, max_entries: int, max_bytes: int) -> None:
        self._max_entries = max_entries
        self._max_bytes = max_bytes
        self._size_bytes = 0
        self._entries: OrderedDict[str, tuple[_V, int]] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, key: str) -> _V | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def pop(self, key: str) -> _V | None:
        with self._lock:
            value, size_bytes = self._entries.pop(key, (None, 0))
            self._size_bytes -= size_bytes
            return value

    def put(self, key: str, value: _V, size_bytes: int) -> None:
        with self._lock:
            self.pop(key)
            self._entries[key] = value, size_bytes
            self._size_bytes += size_bytes
            while len(self._entries) > self._max_entries or (
                self._size_bytes > self._max_bytes and len(self._entries) > 1
            ):
                self.pop(next(iter(self._entries)))


class ParkedRuns:
    """Recently parked runs, by lineage.

    Runs with long logs have a separate cache, since replaying a log after each wait takes quadratic time.
    """

    def __init__(self) -> None:
        self._short: LruCache[LoadedRun] = LruCache(max_entries=256, max_bytes=2**22)
        self._long: LruCache[LoadedRun] = LruCache(max_entries=2**20, max_bytes=32 * 2**20)

    def put(self, lineage: str, loaded: LoadedRun) -> None:
        self.pop(lineage)
        if loaded.log_bytes < _LONG_LOG_BYTES:
            self._short.put(lineage, loaded, loaded.log_bytes)
        else:
            self._long.put(lineage, loaded, max(loaded.size_bytes, _LONG_LOG_BYTES))

    def peek(self, lineage: str) -> LoadedRun | None:
        return self._short.get(lineage) or self._long.get(lineage)

    def pop(self, lineage: str) -> LoadedRun | None:
        return self._short.pop(lineage) or self._long.pop(lineage)


class Plans(LruCache[Plan]):
    """Compiled definitions, by the digest of their source."""

    def __init__(self, public_url: str = "", code_of: Callable[[str], str | None] = lambda _: None) -> None:
        """`public_url` is the base of the links that runs generate."""
        super().__init__(max_entries=1024, max_bytes=32 * 2**20)
        self._public_url = public_url
        self._code_of = code_of

    def info(self, run_id: str, db: str) -> RunInfo:
        return RunInfo(run_id, db, self._public_url, self._code_of)

    def add(self, plan: Plan) -> str:
        digest = definition_digest(plan.source)
        self.put(digest, plan, len(plan.source))
        return digest

    def compile(self, digest: str, definition: str) -> Plan:
        plan = compile_definition(decode(definition), WIDEST, {}, is_stored=True).require()
        self.put(digest, plan, len(plan.source))
        return plan
