"""Steps 1 to 3: check the request, and work out what the prompt asks for."""

import re
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from stepwell.directory.calls import ask, can_search, shape
from stepwell.directory.draft import Domain, Draft
from stepwell.directory.repository import url_problem
from stepwell.directory.request import Request
from stepwell.directory.steps.base import DraftStep
from stepwell.directory.storage import is_not_item, load, refuse_dirty_tree
from stepwell.directory.wording import URL, is_about, is_label, is_named, keywords, stems
from stepwell.errors import NonRetryableError
from stepwell.facades.ai import NoAnswerError
from stepwell.steps import BasePipelineStep, StepContext

_MAX_PROMPT_LENGTH = 4000
_MAX_SUBJECT_LENGTH = 120
_CUES = {
    "categories": r"\b(categor|section|group)",
    "categories_to_put_first": r"\b(first|priorit|at the top)",
    "items_to_feature": r"\b(featur|highlight|spotlight)",
}
_Phrases = Annotated[list[Annotated[str, Meta(max_length=60)]], Meta(max_length=12)]


class _Likeness(Struct):
    same_subject: bool


class _Kind(Struct):
    domain: Domain
    one_item_is_called: Annotated[str, Meta(max_length=30)]


async def begin(input: str | Request, ctx: StepContext) -> tuple[Draft, str]:
    """Make the checks that need no model. Return the first draft, and the stored prompt if it differs."""
    request = Request(input) if isinstance(input, str) else input
    await refuse_dirty_tree(ctx)
    draft = Draft(request.prompt.strip(), branch=ctx.plugin.settings["branch"])
    stored = (await load(ctx, draft, is_not_item)).request
    old = stored.prompt.strip() if stored else ""
    if not (prompt := draft.prompt or old):
        raise NonRetryableError("there is no prompt, and the directory stores none; say what it should list")
    if len(prompt) > _MAX_PROMPT_LENGTH:
        raise NonRetryableError(
            f"the prompt has {len(prompt):,} characters; keep it to {_MAX_PROMPT_LENGTH:,}"
        )
    if request.recreate:
        old = ""
    elif old.casefold().split() == prompt.casefold().split():
        prompt, old = old, ""
    if keywords(prompt) and not is_about(keywords(old), prompt):
        raise _unrelated(old)
    return draft.changed(prompt=prompt, recreate=request.recreate), old


def _unrelated(old: str) -> NonRetryableError:
    return NonRetryableError(
        f"the prompt is unrelated to this directory's, {old[:200]!r}; keep to that subject and some of its "
        "words, use another folder, or recreate the directory"
    )


class PromptComparison(BasePipelineStep[str | Request, Draft]):
    name, category = "prompt-comparison", "preparation"
    description = "Refuse a dirty work tree, or a prompt unrelated to the stored one"

    async def run(self, input: str | Request, ctx: StepContext) -> Draft:
        draft, old = await begin(input, ctx)
        _check_providers_and_sources(draft, ctx)
        if old:
            question = f"Old request: {old}\nNew request: {draft.prompt}\n\nAre both about the same subject?"
            if isinstance(answer := await ask(ctx, _Likeness, question), NoAnswerError):
                raise answer
            if not answer.same_subject:
                raise _unrelated(old)
        return draft


def _check_providers_and_sources(draft: Draft, ctx: StepContext) -> None:
    """Fail now if a provider or a source is missing, before the later steps have been paid for."""
    settings = ctx.plugin.settings
    _ = ctx.ai, ctx.extractor, settings["screenshots"] and ctx.screenshot
    for url in settings["source_urls"]:
        if problem := url_problem(url):
            raise NonRetryableError(f"the source {url[:200]!r} cannot be read: {problem}")
    if not (
        can_search(ctx) or settings["source_urls"] or URL.search(draft.prompt) or settings["ai_first_items"]
    ):
        _ = settings["max_search_queries"] and ctx.search
        raise NonRetryableError("there is nowhere to look; give source_urls, or raise max_search_queries")


class PromptProcessing(DraftStep):
    name, category = "prompt-processing", "preparation"
    description = "Find the subject, URLs, categories and featured items in the prompt"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        settings, text = ctx.plugin.settings, " ".join(URL.sub(" ", input.prompt).split())
        wishes: dict[str, Any] = {}
        # A model invents what a prompt lacks, so ask only for the fields that the prompt hints at. A short
        # prompt is its own subject.
        fields: dict[str, Any] = {name: _Phrases for name, cue in _CUES.items() if re.search(cue, text, re.I)}
        if fields or len(text.split()) > 12:
            kind = shape({"subject": Annotated[str, Meta(max_length=_MAX_SUBJECT_LENGTH)], **fields})
            question = f"Request: {text}\n\nIt asks for a directory. Copy each answer from it, word for word."
            if isinstance(answer := await ask(ctx, kind, question), NoAnswerError):
                input = input.warned(ctx, [f"the prompt is taken as it is: {answer}"])
            else:
                wishes = structs.asdict(answer)
        named, first, featured = (
            [each for each in wishes.get(name, ()) if is_named(each, text)] for name in _CUES
        )
        first = [*settings["priority_categories"], *filter(is_label, first)]
        if not (keywords(subject := wishes.get("subject", "")) and stems(subject) <= stems(text)):
            subject = text[:_MAX_SUBJECT_LENGTH] or "whatever the pages list"
        ctx.report(f"the subject is: {subject}")
        return input.changed(
            subject=subject,
            keywords=tuple(sorted(keywords(text) | stems(" ".join(settings["keywords"])))),
            source_urls=_distinct([*settings["source_urls"], *URL.findall(input.prompt)]),
            categories=_distinct([*first, *settings["initial_categories"], *filter(is_label, named)]),
            priority_categories=_distinct(first),
            featured=_distinct(featured),
        )


def _distinct(values: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value.strip() for value in values if value.strip()))


class DomainDetection(DraftStep):
    name, category = "domain-detection", "preparation"
    description = "Tell the kind of directory, and what an item is called"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        question = f"A directory lists: {input.subject}\n\nWhat is its domain, and what is one item called?"
        if isinstance(kind := await ask(ctx, _Kind, question), NoAnswerError):
            return input.warned(ctx, [f"the domain is taken to be general: {kind}"])
        noun = kind.one_item_is_called.strip().lower()
        is_plain = re.fullmatch(r"[^\W\d_]+([ -][^\W\d_]+){0,2}", noun)
        return input.changed(domain=kind.domain, noun=noun if is_plain else input.noun)
