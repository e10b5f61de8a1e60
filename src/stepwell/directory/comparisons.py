"""Comparisons of two items in a category: the modifier that queues them, and the child run that writes one.

A comparison sets the two items' own words side by side. The model only chooses which sentences.
"""

import re
from itertools import islice, zip_longest
from typing import Any, Literal

import msgspec
from msgspec import Struct

from stepwell.directory.blocks import blocks
from stepwell.directory.calls import CACHE_TTL, ask, numbered, shape
from stepwell.directory.draft import Draft
from stepwell.directory.repository import (
    Comparison,
    Dimension,
    Item,
    Repository,
    Update,
    comparison_slug,
    term_key,
)
from stepwell.directory.request import COMPARISONS, Result
from stepwell.directory.steps.curating import OTHER
from stepwell.directory.storage import load, publish
from stepwell.directory.wording import count_of, quotable, sentences
from stepwell.facades.ai import NoAnswerError
from stepwell.facades.extractor import Page
from stepwell.steps import Modified, SkipPipeline, StepContext

_CUES = {
    "Features": r"featur|support|includ|offers|provides|lets you|allows",
    "Deployment": r"docker|install|deploy|kubernetes|runs on|written in|hosted",
    "Price": r"pric|per month|free (plan|tier|of charge)|subscription|[$\u20ac\u00a3]\d",
    "Licence": r"licen[cs]",
}
_SENTENCES_PER_DIMENSION = 4


class Pair(Struct, frozen=True):
    a: str
    b: str
    branch: str | None = None
    push: bool = False
    """Whether to push. The operator's setting must agree, because whoever starts a run writes its input."""


async def queue_comparisons(result: Result, ctx: StepContext) -> Modified[Result]:
    if not result.added:
        return Modified(result)
    repository = await load(ctx, Draft("", branch=result.branch))
    pairs = _new_pairs(repository, result.added, ctx.plugin.settings["max_comparisons"])
    runs = [await ctx.start_child(COMPARISONS, Pair(a, b, result.branch, result.pushed)) for a, b in pairs]
    ctx.report(f"queued {count_of(len(runs), 'comparison')}")
    return Modified(msgspec.structs.replace(result, comparisons=runs))


def _new_pairs(repository: Repository, added: list[str], limit: int) -> list[tuple[str, str]]:
    """Choose the pairs to compare. Each new item gets its first pair before any gets a second."""
    done = {comparison_slug(each.item_a_slug, each.item_b_slug) for each in repository.comparisons}
    peers: dict[str, list[str]] = {}
    for item in sorted(
        repository.items, key=lambda item: (not item.featured, -len(item.evidence), item.slug)
    ):
        if item.category and term_key(item.category) != term_key(OTHER):
            peers.setdefault(item.category, []).append(item.slug)
    new = set(added)
    rows = [
        list(
            islice(
                ((min(a, b), max(a, b)) for b in slugs if b != a and comparison_slug(a, b) not in done), limit
            )
        )
        for slugs in peers.values()
        for a in slugs
        if a in new
    ]
    return list(dict.fromkeys(pair for turn in zip_longest(*rows) for pair in turn if pair))[:limit]


async def compare(pair: Pair, ctx: StepContext) -> Result:
    draft = Draft("", branch=pair.branch)
    repository = await load(ctx, draft)
    items = {item.slug: item for item in repository.items}
    if missing := [slug for slug in (pair.a, pair.b) if slug not in items]:
        raise SkipPipeline(f"the directory has no item '{missing[0][:80]}'")
    a, b = items[pair.a], items[pair.b]
    if (comparison := await ctx.restore("comparison", Comparison)) is None:
        comparison = await _comparison(ctx, repository, a, b)
        await ctx.checkpoint("comparison", comparison, ttl=CACHE_TTL)
    push, title = pair.push and ctx.plugin.settings["push"], f"Compare {a.slug} and {b.slug}"
    return await publish(ctx, draft, Update(comparisons=(comparison,)), push=push, title=title)


async def _comparison(ctx: StepContext, repository: Repository, a: Item, b: Item) -> Comparison:
    facts = await _facts(ctx, a), await _facts(ctx, b)
    names = {term.id: term.name for term in (*repository.tags, *repository.categories)}
    dimensions = [Dimension("In brief", quotable(a.description), quotable(b.description))]
    dimensions += [
        Dimension(name, facts[0].get(name, ""), facts[1].get(name, ""))
        for name in _CUES
        if name in facts[0] or name in facts[1]
    ]
    differences = [
        f"Only {one.name} is tagged {', '.join(names.get(tag, tag) for tag in own)}."
        for one, other in ((a, b), (b, a))
        if (own := [tag for tag in one.tags if tag not in other.tags])
    ]
    summary = f"{a.name} and {b.name} are both listed under {names.get(a.category, a.category)}."
    sources = dict.fromkeys(
        url for item in (a, b) for url in (item.source_url, *(e.url for e in item.evidence[:1]))
    )
    return Comparison(a.slug, b.slug, summary, " ".join(differences), tuple(dimensions), tuple(sources))


async def _facts(ctx: StepContext, item: Item) -> dict[str, str]:
    """Return a sentence from the item's own page for each dimension that the page covers."""
    if not isinstance(page := await ctx.extractor.extract(item.source_url), Page):
        return {}
    said = [
        quotable(each)
        for block in blocks(page.text)
        if block.kind != "heading"
        for each in sentences(block.text)
    ]
    said = [each for each in dict.fromkeys(said) if each and each not in item.description]
    fitting = {name: [each for each in said if re.search(cue, each, re.I)] for name, cue in _CUES.items()}
    fitting = {name: found[:_SENTENCES_PER_DIMENSION] for name, found in fitting.items() if found}
    if not (lines := list(dict.fromkeys(each for found in fitting.values() for each in found))):
        return {}
    ids = {line: f"e{number}" for number, line in enumerate(lines, 1)}
    choices: dict[str, Any] = {name: (*map(ids.get, found), "none") for name, found in fitting.items()}
    question = (
        f"{numbered(lines)}\n\nFor each aspect of {quotable(item.name)}, choose the line that says most."
    )
    answer = await ask(
        ctx, shape({name: Literal[each] for name, each in choices.items()}), question, "complex"
    )
    if isinstance(answer, NoAnswerError):
        ctx.report(f"warning: {item.name} is compared by its description alone: {answer}")
        return {}
    return {name: line for name in fitting for line in lines if ids[line] == getattr(answer, name)}
