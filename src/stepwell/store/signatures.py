"""Publishes the signatures of each node's functions, so that in a deploy old nodes leave runs to new ones.

A signature that no live node has yet gets a later generation than the existing ones. A node leaves a run to
another node that has all the run's functions, with a later generation of one of them. Otherwise the old node
might fail the run over a parameter that only the new code accepts.
"""

from collections.abc import Collection, Mapping
from typing import TypeAlias

import msgspec

from stepwell.core.values import encode
from stepwell.store.database import Session

Signatures: TypeAlias = dict[str, tuple[str, int]]
"""The digest and generation of each signature, by a plugin function's target or a workflow's queue."""

_decode = msgspec.json.Decoder(Signatures).decode


async def publish_signatures(sql: Session, node: str, digests: Mapping[str, str]) -> None:
    others = [_decode(text) for _, text in await sql.fetch_tuples("signatures_of_nodes")]
    own: Signatures = {}
    for name, digest in digests.items():
        generations = dict(other[name] for other in others if name in other)
        own[name] = digest, generations.get(digest) or max(generations.values(), default=0) + 1
    await sql.execute("publish_signatures", node, encode(own).decode())


class NewerNodes(msgspec.Struct, frozen=True):
    """What one node knows of the nodes whose code is newer than its own."""

    live: frozenset[str] = frozenset()
    """The live nodes from which `newer` was computed."""
    newer: tuple[tuple[frozenset[str], frozenset[str]], ...] = ()
    """For each such node, the functions that it has, and those of them that are newer."""

    def will_take(self, needs: Collection[str]) -> bool:
        return any(has.issuperset(needs) and not newer.isdisjoint(needs) for has, newer in self.newer)

    async def refreshed(self, sql: Session, node: str) -> "NewerNodes":
        live = frozenset(node for (node,) in await sql.fetch_tuples("nodes_with_signatures"))
        if live == self.live:
            return self
        signatures = {each: _decode(text) for each, text in await sql.fetch_tuples("signatures_of_nodes")}
        own, newer = signatures.get(node, {}), set()
        for other in signatures.values():
            if later := frozenset(
                name for name in own.keys() & other.keys() if other[name][1] > own[name][1]
            ):
                newer.add((frozenset(other), later))
        return NewerNodes(live, tuple(newer))
