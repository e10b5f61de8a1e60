"""Finds duplicates by rule. Only items that share a key are compared, so the work is linear.

Two items are certain duplicates if both their names and their URLs agree. If only one agrees, the pair is
doubtful at most: two products can share a name, and many items can cite one article or repository.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stepwell.directory.repository.model import Duplicates, Item
from stepwell.directory.repository.names import FORGES, SIGNS, name_key, normalize_url, words

_NEIGHBOURS = 8
"""How many earlier items with the same key an item is compared with."""
_FILLER = re.compile(r"the|apache|app|ai|io|com|org|dev|db|database|server|project|software|platform|oss")


class _Keys(NamedTuple):
    name: str
    url: str
    words: frozenset[str]
    aliases: frozenset[str]
    """The name without words such as `DB`, and each side of a name such as `Inverted File (IVF)`."""
    site: str
    """The host, or the repository on a code host such as GitHub."""


def identity(item: Item) -> tuple[str, str]:
    """Return a key that is equal for certain duplicates."""
    return name_key(item.name), normalize_url(item.source_url)


def find_duplicates(items: Sequence[Item], *, settled: int = 0, max_doubtful: int = 50) -> Duplicates:
    """Find duplicates. The first `settled` items are already published, so no pair of them is doubtful."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for position, item in enumerate(items):
        groups[identity(item)].append(position)
    certain = tuple(tuple(group) for group in groups.values() if len(group) > 1)
    if not max_doubtful:
        return Duplicates(certain, ())
    keys = {group[0]: _keys(items[group[0]], *key) for key, group in groups.items()}
    doubts = {(a, b): _likelihood(keys[a], keys[b]) for a, b in _candidates(keys) if b >= settled}
    likeliest = sorted((pair for pair in doubts if doubts[pair]), key=lambda pair: (-doubts[pair], pair))
    return Duplicates(certain, tuple(likeliest[:max_doubtful]))


def _keys(item: Item, name: str, url: str) -> _Keys:
    sides = [item.name, *re.split(r"[():\u2013\u2014]| - ", item.name)]
    cores = (name_key(" ".join(w for w in words(side) if not _FILLER.fullmatch(w))) for side in sides)
    aliases = {re.sub("(?<=...)db$", "", core) for core in cores if len(core) > 1}
    host, *path = url.removeprefix("https://").split("/")
    site = "/".join([host, *path[:2]]) if host in FORGES else host
    return _Keys(name, url, frozenset(words(item.name)), frozenset({name, *aliases}), site)


def _candidates(keys: dict[int, _Keys]) -> Iterator[tuple[int, int]]:
    holders: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, own in keys.items():
        for key in [("name", own.name), ("url", own.url), *(("alias", alias) for alias in own.aliases)]:
            yield from ((earlier, position) for earlier in holders[key][-_NEIGHBOURS:])
            holders[key].append(position)


def _likelihood(a: _Keys, b: _Keys) -> int:
    """Score how likely two items are to be duplicates. 0 means that they are distinct."""
    if a.name == b.name:
        return 4 if a.site == b.site else 3
    if a.url == b.url and a.url:
        if a.aliases & b.aliases:
            return 5
        is_home_page = a.url == f"https://{a.site}"
        is_longer_name = (a.words < b.words or b.words < a.words) and not (a.words ^ b.words) & SIGNS
        return 1 if is_home_page and is_longer_name else 0
    are_siblings = a.site == b.site and a.site.startswith(FORGES)
    whole_name_is_shared = a.name in b.aliases or b.name in a.aliases
    return 2 if whole_name_is_shared and not are_siblings else 0
