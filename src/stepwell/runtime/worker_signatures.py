"""Tracks the versions of each workflow that remote workers have recently reported, as during a deploy."""

import asyncio
from collections.abc import Iterable

from stepwell.runtime.caches import LruCache
from stepwell.workflows.protocol import Terms

_REMEMBERED_S = 60
"""This is longer than a worker's long poll, so that an idle worker is not forgotten."""


class WorkerSignatures:
    def __init__(self) -> None:
        self._latest: LruCache[list[tuple[str, float]]] = LruCache(max_entries=4096, max_bytes=0)
        """For each workflow, the last two different signatures, and when each was last reported."""

    def hear(self, db: str, workflows: Iterable[Terms]) -> None:
        now_s = asyncio.get_running_loop().time()
        for terms in workflows:
            if terms.signature:
                latest = [(terms.signature, now_s), *self._others(db, terms)[:1]]
                self._latest.put(f"{db}/{terms.name}", latest, 0)

    def has_other(self, db: str, terms: Terms) -> bool:
        """Whether some worker takes a different input for this workflow."""
        since_s = asyncio.get_running_loop().time() - _REMEMBERED_S
        return any(heard_s > since_s for _, heard_s in self._others(db, terms))

    def _others(self, db: str, terms: Terms) -> list[tuple[str, float]]:
        return [each for each in self._latest.get(f"{db}/{terms.name}") or () if each[0] != terms.signature]
