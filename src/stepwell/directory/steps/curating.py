"""Steps 10 and 11: merge duplicate items, and give each item a category and tags."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from stepwell.directory.calls import ask, ask_each, batches, map_concurrently, shape
from stepwell.directory.draft import Draft, Finding
from stepwell.directory.merging import DuplicateGroups
from stepwell.directory.repository import Item, Repository, Taxonomy, name_key
from stepwell.directory.steps.base import DraftStep
from stepwell.directory.storage import load
from stepwell.directory.wording import count_of, is_label, is_named, keywords, quotable, stems
from stepwell.facades.ai import NoAnswerError
from stepwell.steps import StepContext

OTHER = "Other"
_BATCH = 10
_MAX_CHOICES = 20
_Label = Annotated[str, Meta(max_length=40)]


class _Proposal(Struct):
    categories: Annotated[list[_Label], Meta(max_length=12)]


def within_limit(findings: Sequence[Finding], room: int | None) -> tuple[Finding, ...]:
    """Keep at most `room` new items: featured ones, then those on most pages. Refreshes are all kept."""
    new = [each for each in findings if not each.item.slug]
    if room is not None and len(new) > room:
        new = sorted(new, key=lambda each: (not each.item.featured, -len(each.item.evidence)))[:room]
    return (*new, *(each for each in findings if each.item.slug))


def room_in(repository: Repository, ctx: StepContext) -> int | None:
    limit = ctx.plugin.settings["max_items"]
    return None if limit is None else max(0, limit - len(repository.items))


def _line(item: Item) -> str:
    return f"{quotable(item.name)}: {quotable(item.description, 160)}"


class Deduplication(DraftStep):
    name, category = "deduplication", "curation"
    description = "Merge repeats by rule, and ask about the doubtful pairs"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not input.findings:
            return input
        repository = await load(ctx, input)
        groups, warnings = DuplicateGroups(repository, input.findings), list[str]()

        async def settle(pairs: Sequence[tuple[int, int]]) -> None:
            lines = [f"{_line(groups.items[a])} | {_line(groups.items[b])}" for a, b in pairs]
            question = f"For each line, say whether its two sides describe the same {input.noun}."
            if isinstance(answer := await ask_each(ctx, bool, question, lines, "medium"), NoAnswerError):
                warnings.append(f"{count_of(len(pairs), 'possible duplicate')} stayed apart: {answer}")
            else:
                groups.join(pair for pair, is_one in zip(pairs, answer, strict=True) if is_one)

        await map_concurrently(
            settle, batches(groups.doubtful, _BATCH), ctx.plugin.settings["model_concurrency"]
        )
        featured = set(map(name_key, input.featured))
        findings = [
            each.changed(featured=True)
            if name_key(each.item.name) in featured and not each.item.slug
            else each
            for each in groups.findings()
        ]
        ctx.report(
            f"{sum(not each.item.slug for each in findings)} of {len(input.findings)} are new and distinct"
        )
        room = room_in(repository, ctx)
        # Some links will prove dead, so keep spare items. The exact limit applies after the link check.
        findings = list(within_limit(findings, room and room * 2))
        return input.changed(findings=tuple(findings), featured=()).warned(ctx, sorted(warnings))


class CategoriesTags(DraftStep):
    name, category = "categories-tags", "curation"
    description = "Give each new item one category and up to three tags"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not (new := [each for each in input.findings if not each.item.slug]):
            return input
        repository, warnings = await load(ctx, input), list[str]()
        categories = Taxonomy(repository.categories, input.categories)
        established = {term.name for term in categories.terms}
        sections = _sections(new, input, categories)
        if len(names := [term.name for term in categories.terms]) < _MAX_CHOICES:
            unfiled = [
                each.item
                for each in new
                if not (each.heading in sections or _category_by_keywords(each, names))
            ]
            for proposed in await _proposals(ctx, input, unfiled) if len(unfiled) > 1 else ():
                categories.add(proposed)

        async def file(batch: Sequence[Finding]) -> list[Finding]:
            choices: Any = (*_choices(batch, categories, sections, input), OTHER)
            kind = shape(
                {"category": Literal[choices], "tags": Annotated[list[_Label], Meta(max_length=3)]}, "Filing"
            )
            question = "For each entry, choose its category, and copy up to 3 keywords from its text as tags."
            answer = await ask_each(ctx, kind, question, [_line(each.item) for each in batch], "medium")
            if isinstance(answer, NoAnswerError):
                warnings.append(f"{count_of(len(batch), 'item')} got no tags: {answer}")
                answer = [kind(OTHER, [])] * len(batch)
            return [
                Finding(each.item, other_urls=each.other_urls).changed(
                    category=_category(each, said.category, sections.get(each.heading), choices, established),
                    tags=tuple(said.tags),
                )
                for each, said in zip(batch, answer, strict=True)
            ]

        filed = await map_concurrently(file, batches(new, _BATCH), ctx.plugin.settings["model_concurrency"])
        tagged = with_valid_tags([each for batch in filed for each in batch], repository)
        findings = (*tagged, *(each for each in input.findings if each.item.slug))
        return input.changed(findings=findings).warned(ctx, sorted(warnings))


def is_grounded(label: str, draft: Draft, items: Sequence[Item]) -> bool:
    """Return whether every keyword of the label occurs in the prompt or in the items' descriptions."""
    said = " ".join([draft.prompt, *(item.description for item in items)])
    return (
        is_label(label)
        and keywords(label) <= stems(said)
        and not re.search(r"\b(best|top)\b|\d{4}", label, re.I)
    )


def _sections(findings: Sequence[Finding], draft: Draft, categories: Taxonomy) -> dict[str, str]:
    """Map each usable heading to a category, because the list's author has already sorted the items."""
    under: dict[str, list[Item]] = {}
    for each in findings:
        under.setdefault(each.heading, []).append(each.item)
    return {
        heading: categories.add(heading).name
        for heading, items in under.items()
        if heading and (categories.find(heading) or is_grounded(heading, draft, items))
    }


async def _proposals(ctx: StepContext, draft: Draft, items: list[Item]) -> list[str]:
    listing = "\n".join(map(_line, items[:30]))
    question = f"{listing}\n\nName a few categories to sort these into, using words from their descriptions."
    if isinstance(answer := await ask(ctx, _Proposal, question, "complex"), NoAnswerError):
        ctx.report(f"no new categories were proposed: {answer}")
        return []
    names, said = {name_key(item.name) for item in items}, [stems(item.description) for item in items]
    return [
        label
        for label in answer.categories
        if is_grounded(label, draft, items)
        and name_key(label) not in names
        and sum(keywords(label) <= each for each in said) > 1
    ]


def _choices(
    batch: Sequence[Finding], categories: Taxonomy, sections: dict[str, str], draft: Draft
) -> list[str]:
    """Pick the categories to offer, of maybe hundreds: the user's, then those closest to the items' words."""
    said = stems(" ".join(each.item.description for each in batch))
    wanted = {categories.add(name).name for name in draft.categories}
    wanted |= {sections[each.heading] for each in batch if each.heading in sections}
    names = [term.name for term in categories.terms if term.name != OTHER]
    names = [name for name in names if name in wanted or is_label(name)]
    names.sort(
        key=lambda name: (name not in wanted, -len(keywords(name) & said) / (len(keywords(name)) or 1))
    )
    return names[: max(_MAX_CHOICES, len(wanted))]


def _category(
    found: Finding, chosen: str, section: str | None, choices: Sequence[str], established: set[str]
) -> str:
    """Choose an item's category. The model's choice needs support in the item's words, or no alternative."""
    is_supported = bool(keywords(chosen) & stems(f"{found.item.name} {found.item.description}"))
    if section:
        return chosen if is_supported and chosen in established and section not in established else section
    if is_supported:
        return chosen
    return _category_by_keywords(found, choices) or (chosen if chosen in established else OTHER)


def _category_by_keywords(found: Finding, names: Iterable[str]) -> str | None:
    """Return the first category whose keywords are all in the item's text, or else in its heading."""
    texts = stems(f"{found.item.name} {found.item.description}"), stems(found.heading)
    wanted = {name: words for name in names if (words := keywords(name))}
    return next((name for said in texts for name, words in wanted.items() if words <= said), None)


def with_valid_tags(findings: Sequence[Finding], repository: Repository) -> list[Finding]:
    """Keep the tags whose words are in the item's description. A new tag must also fit a second item."""
    tags, said = Taxonomy(repository.tags), [stems(each.item.description) for each in findings]
    uses = Counter(stem for each in said for stem in each)

    def is_valid(tag: str, item: Item, words: frozenset[str]) -> bool:
        if not (is_label(tag) and stems(tag) <= words) or is_named(tag, item.name):
            return False
        is_shared = tags.find(tag) or all(uses[stem] > 1 for stem in stems(tag))
        return bool(is_shared) and not keywords(tag) <= keywords(item.category)

    return [
        each.changed(
            tags=tuple(dict.fromkeys(t for t in each.item.tags if is_valid(t, each.item, words)))[:3]
        )
        for each, words in zip(findings, said, strict=True)
    ]
