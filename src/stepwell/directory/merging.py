"""Merges findings that are the same item, and sets aside items that the directory has or once had."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from msgspec import structs

from stepwell.directory.draft import Finding, refresh_of
from stepwell.directory.repository import Item, Repository, find_duplicates, name_key, normalize_url
from stepwell.directory.wording import keywords

_MAX_EVIDENCE = 3


class DuplicateGroups:
    """Groups duplicates among the known items and the findings, which are numbered in that order."""

    def __init__(self, repository: Repository, findings: Sequence[Finding]) -> None:
        self._known = [*repository.items, *repository.removed]
        self._findings = [*map(Finding, self._known), *findings]
        self.items = [each.item for each in self._findings]
        self._firsts = list(range(len(self.items)))
        duplicates = find_duplicates(
            self.items, settled=len(self._known), max_doubtful=max(50, len(findings))
        )
        for first, *others in duplicates.certain:
            self.join((first, other) for other in others)
        self.doubtful = [(a, b) for a, b in duplicates.doubtful if self._could_be_same(a, b)]
        """The pairs to ask a model about. Each needs some evidence, because a model may agree to anything."""

    def join(self, pairs: Iterable[tuple[int, int]]) -> None:
        for pair in pairs:
            first, later = sorted(map(self._first, pair))
            self._firsts[later] = first

    def findings(self) -> tuple[Finding, ...]:
        groups: dict[int, list[Finding]] = {}
        for position in range(len(self._known), len(self.items)):
            groups.setdefault(self._first(position), []).append(self._findings[position])
        folded = (
            _refresh(self._known[first], group) if first < len(self._known) else _merged(group)
            for first, group in groups.items()
        )
        return tuple(filter(None, folded))

    def _first(self, position: int) -> int:
        while self._firsts[position] != position:
            position = self._firsts[position]
        return position

    def _could_be_same(self, a: int, b: int) -> bool:
        one, other = self._findings[a], self._findings[b]
        if name_key(one.item.name) == name_key(other.item.name) or _urls(one) & _urls(other):
            return True
        said = keywords(one.item.description), keywords(other.item.description)
        hosts = {urlsplit(normalize_url(each.item.source_url)).netloc for each in (one, other) if _urls(each)}
        return len(said[0] & said[1]) * (3 if len(hosts) == 1 else 2) > len(said[0] | said[1])


def _urls(found: Finding) -> set[str]:
    return {normalize_url(url) for url in (found.item.source_url, *found.other_urls) if url}


def _merged(group: list[Finding]) -> Finding:
    """Merge a group into its first finding that has a description, whose evidence comes first."""
    group = sorted(group, key=lambda each: not each.item.description)
    lead = group[0]
    evidence = {each.url: each for found in reversed(group) for each in found.item.evidence}
    cited = dict.fromkeys(each.url for found in group for each in found.item.evidence)
    urls = dict.fromkeys(url for each in group for url in (each.item.source_url, *each.other_urls))
    heading = next((each.heading for each in group if keywords(each.heading)), "")
    lead = structs.replace(lead, heading=heading, other_urls=tuple(urls)[1:4])
    return lead.changed(evidence=tuple(evidence[url] for url in cited)[:_MAX_EVIDENCE])


def _refresh(known: Item, group: list[Finding]) -> Finding | None:
    """Reword a known item only from the page that it came from. Otherwise pages would keep overwriting it."""
    if not (known.slug and known.evidence):
        return None
    origin, *rest = known.evidence
    for item in (each.item for each in group):
        if item.description and item.evidence[0].url == origin.url and item.evidence[0].quote != origin.quote:
            return refresh_of(known).changed(description=item.description, evidence=(item.evidence[0], *rest))
    return None
