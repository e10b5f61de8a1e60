"""Steps 7 to 9: fetch the pages, filter them, and extract items with evidence."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Literal, TypeAlias

from msgspec import Struct

from stepwell.directory.calls import ask, ask_each, batches, digest, map_concurrently
from stepwell.directory.draft import Draft, Finding, Source, finding
from stepwell.directory.entries import Entry, entries
from stepwell.directory.repository import Evidence, Reference, identity, normalize_url
from stepwell.directory.steps.base import DraftStep
from stepwell.directory.steps.searching import verify_item
from stepwell.directory.storage import is_not_item, load
from stepwell.directory.wording import count_of, is_about, quotable
from stepwell.errors import NonRetryableError
from stepwell.facades.ai import NoAnswerError
from stepwell.facades.extractor import Page, Unread
from stepwell.steps import StepContext

CHUNK_ENTRIES = 12
_MAX_ENTRIES = 1500
"""The most entries read from one page. It bounds the page's cost and the size of the log."""
_SCORES = {"high": 1.0, "medium": 0.7, "low": 0.3, "none": 0.0}
_Chunk: TypeAlias = tuple[Source, Sequence[Entry]]


class _Rating(Struct):
    relevance: Literal["high", "medium", "low", "none"]


class ContentRetrieval(DraftStep):
    name, category = "content-retrieval", "retrieval"
    description = "Fetch the pages, and keep the entries of those that are new or have changed"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        known = {reference.content_hash for reference in (await load(ctx, input, is_not_item)).references}
        given = {normalize_url(url): url for url in input.source_urls}
        waiting = [url for url in input.result_urls if normalize_url(url) not in given]
        sources: dict[str, Source] = {}
        unread: list[Unread] = []
        wave, unchanged = list(given.values()), 0
        # Only a page that goes on to the model counts towards the limit, so an update gets further each time.
        while True:
            for url, page in zip(wave, await map_concurrently(ctx.extractor.extract, wave), strict=True):
                if isinstance(page, Unread):
                    unread.append(page)
                elif (content_hash := _hash(page, input, ctx)) in known:
                    unchanged += 1
                elif content_hash not in sources:
                    is_given = normalize_url(url) in given
                    sources[content_hash] = await asyncio.to_thread(
                        _source, page, content_hash, is_given, input
                    )
            room = max(0, ctx.plugin.settings["max_pages_to_process"] - len(sources))
            wave, waiting = waiting[:room], waiting[room:]
            if not wave:
                break
        warnings = [f"{page.url} could not be read: {page.reason}" for page in unread]
        if unread and not (sources or unchanged):
            raise NonRetryableError(f"no page could be read, of {len(unread)}. The first: {warnings[0]}")
        warnings += [
            f"{source.url} is long, so only its first {_MAX_ENTRIES:,} entries were read"
            for source in sources.values()
            if len(source.entries) == _MAX_ENTRIES
        ]
        ctx.report(f"read {count_of(len(sources), 'new or changed page')}; {unchanged} unchanged")
        references = tuple(Reference(page.url, "error") for page in unread)
        draft = input.changed(source_urls=(), result_urls=(), sources=tuple(sources.values()))
        return draft.changed(references=references).warned(ctx, warnings)


def _hash(page: Page, draft: Draft, ctx: StepContext) -> str:
    """Hash the page together with the settings that decide which items are taken from it."""
    settings = ctx.plugin.settings
    limits = settings["relevance_threshold"], settings["max_items"]
    return digest(normalize_url(page.url), page.digest, draft.keywords, limits)


def _source(page: Page, content_hash: str, is_given: bool, draft: Draft) -> Source:
    title, found = quotable(page.title, 120), entries(page)
    kept = _on_the_subject(found, title, draft.keywords) or (found if is_given else [])
    fetched_at = page.fetched_at.isoformat(timespec="seconds")
    return Source(page.url, title, fetched_at, content_hash, tuple(kept[:_MAX_ENTRIES]), is_given)


def _on_the_subject(found: list[Entry], title: str, keywords: Sequence[str]) -> list[Entry]:
    """Keep the entries that the page ties to the subject, because a model may say yes to anything."""
    overall = set.intersection(*(set(each.headings) for each in found)) if found else set()
    fitting = [
        each for each in found if is_about(keywords, *set(each.headings) - overall, each.name, each.quote)
    ]
    if not is_about(keywords, title, *overall):
        return fitting
    # A title on the subject admits every entry. But if most entries are in sections that name the subject,
    # the other sections are dropped.
    sections = {each.headings for each in fitting}
    within = [each for each in found if each.headings in sections]
    return within if len(within) * 2 > len(found) else found


def _line(entry: Entry, length: int) -> str:
    return f"{entry.name}: {quotable(entry.description or entry.quote, length)}"


class ContentFiltering(DraftStep):
    name, category = "content-filtering", "retrieval"
    description = "Drop pages that list nothing, or are about something else"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        settings, warnings = ctx.plugin.settings, list[str]()

        async def is_relevant(source: Source) -> bool:
            if not source.entries or source.is_given or not settings["relevance_threshold"]:
                return bool(source.entries)
            sample = "\n".join(_line(entry, 120) for entry in source.entries[:5])
            question = f"Title: {source.title}\n{sample}\n\nHow relevant is this page to: {input.subject}?"
            if isinstance(rating := await ask(ctx, _Rating, question), NoAnswerError):
                warnings.append(f"{source.url} is kept without a rating: {rating}")
                return True
            return bool(_SCORES[rating.relevance] >= settings["relevance_threshold"])

        verdicts = await map_concurrently(is_relevant, input.sources, settings["model_concurrency"])
        kept = tuple(source for source, verdict in zip(input.sources, verdicts, strict=True) if verdict)
        dropped = [
            Reference(each.url, "empty", 0, each.content_hash) for each in input.sources if each not in kept
        ]
        ctx.report(f"kept {len(kept)} of {count_of(len(input.sources), 'page')}")
        return input.changed(sources=kept, references=(*input.references, *dropped)).warned(
            ctx, sorted(warnings)
        )


class ItemsExtraction(DraftStep):
    name, category = "items-extraction", "extraction"
    description = "Have the model choose among each page's entries, a chunk at a time"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not input.sources:
            return input
        repository = await load(ctx, input)
        known = set(map(identity, (*repository.items, *repository.removed)))
        findings, chunks = list(input.findings), list[_Chunk]()
        for source in input.sources:
            new = []
            for entry in source.entries:
                # A long list that gains one line should cost one question.
                if identity((found := _finding(source, entry)).item) in known:
                    findings.append(found)
                else:
                    new.append(entry)
            chunks += [(source, part) for part in batches(new, CHUNK_ENTRIES)]
        choose = partial(_choose, ctx, input)
        answers = await map_concurrently(choose, chunks, ctx.plugin.settings["model_concurrency"])
        warnings, read = (
            [],
            {each.url: Reference(each.url, "empty", 0, each.content_hash) for each in input.sources},
        )
        for (source, _), answer in zip(chunks, answers, strict=True):
            if isinstance(answer, NoAnswerError):
                warnings.append(f"part of {source.url} was left out: {answer}")
                read[source.url] = Reference(source.url, "error")  # With no hash, the page is read again.
            else:
                findings += answer
        # In an update, the only pages left to read may be those that the model always turns down.
        if chunks and len(warnings) == len(chunks) and not repository.items:
            raise NonRetryableError(f"the model could read none of the pages. The first: {warnings[0]}")
        references = (*input.references, *read.values())
        return input.changed(sources=(), findings=tuple(findings), references=references).warned(
            ctx, warnings
        )


async def _choose(ctx: StepContext, draft: Draft, chunk: _Chunk) -> list[Finding] | NoAnswerError:
    source, offered = chunk
    question = (
        f"For each entry, say whether it is one {draft.noun} that belongs in a list of {draft.subject}."
    )
    answer = await ask_each(ctx, bool, question, [_line(entry, 200) for entry in offered], "medium")
    if isinstance(answer, NoAnswerError):
        return answer
    chosen = [entry for entry, belongs in zip(offered, answer, strict=True) if belongs]
    found = list(filter(None, await map_concurrently(partial(_described, ctx, draft, source), chosen)))
    ctx.report(f"{count_of(len(found), 'item')} from {source.url}")
    return found


def _finding(source: Source, entry: Entry) -> Finding:
    return finding(entry, Evidence(source.url, entry.quote, source.fetched_at))


async def _described(ctx: StepContext, draft: Draft, source: Source, entry: Entry) -> Finding | None:
    found = _finding(source, entry)
    if entry.description:
        return found
    if own := await verify_item(ctx, draft, entry.name, entry.url):
        evidence = found.item.evidence + own.item.evidence
        return found.changed(description=own.item.description, evidence=evidence)
    return None if entry.is_mention else found
