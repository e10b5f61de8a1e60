"""Steps 12 to 14: check links, find badges and capture images."""

import base64
import re

from msgspec import structs

from stepwell.directory.blocks import blocks
from stepwell.directory.calls import CACHE_TTL, can_search, digest, map_concurrently, search
from stepwell.directory.draft import Draft, Finding, cite, refresh_of
from stepwell.directory.merging import DuplicateGroups
from stepwell.directory.repository import Badge, Evidence
from stepwell.directory.steps.base import DraftStep
from stepwell.directory.steps.curating import room_in, within_limit
from stepwell.directory.steps.searching import verify_item
from stepwell.directory.storage import load
from stepwell.directory.wording import count_of, quotable, sentences
from stepwell.facades.extractor import Page
from stepwell.steps import StepContext

_LICENCE = re.compile(
    r"\b(?:MIT|ISC|Zlib|Unlicense|WTFPL|CC0|BSD[- ][234][- ]Clause|Apache(?: License,?)?[- ](?:Version )?2\.0"
    r"|(?:[AL]?GPL|MPL|EPL|EUPL|BUSL|SSPL)(?:[- ]?v?\d(?:\.\d)?)?)(?![\w-])"
)
_DENIAL = re.compile(r"\b(not|no longer|formerly|previously|unlike|was)\b", re.I)


class SourcesValidation(DraftStep):
    name, category = "sources-validation", "validation"
    description = "Check each new item's link, and repair or drop the dead ones"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not input.findings:
            return input
        repository, refreshes = await load(ctx, input), [each for each in input.findings if each.item.slug]
        new = [each for each in input.findings if not each.item.slug]
        statuses = await map_concurrently(ctx.extractor.check, [each.item.source_url for each in new])
        kept, warnings = [], []
        for each, status in zip(new, statuses, strict=True):
            if status.health != "dead":
                kept.append(each)
            elif repaired := await _repaired(ctx, input, each):
                ctx.report(f"the link of {each.item.name} is dead, so it is now {repaired.item.source_url}")
                kept.append(repaired)
            else:
                warnings.append(f"{each.item.name} was left out: {each.item.source_url} is dead")
        distinct = [
            Finding(each.item) for each in DuplicateGroups(repository, kept).findings() if not each.item.slug
        ]
        findings = within_limit([*distinct, *refreshes], room_in(repository, ctx))
        return input.changed(findings=findings).warned(ctx, warnings)


async def _repaired(ctx: StepContext, draft: Draft, dead: Finding) -> Finding | None:
    async def first_of(urls: list[str]) -> Finding | None:
        for url in urls:
            if own := await verify_item(ctx, draft, item.name, url):
                return dead.changed(
                    source_url=own.item.source_url, evidence=item.evidence + own.item.evidence
                )
        return None

    item = dead.item
    if (repaired := await first_of(list(dead.other_urls))) or not can_search(ctx):
        return repaired
    return await first_of((await search(ctx, [f"{item.name} {draft.subject}"], 3))[0])


async def _candidates_for(ctx: StepContext, draft: Draft, field: str) -> list[tuple[Finding, bool]]:
    """Return the findings and earlier runs' items, each paired with whether it lacks `field`.

    Items that a person or another tool added have no evidence, and are left alone.
    """
    items = (await load(ctx, draft)).items
    lacking = {item.slug: item for item in items if item.evidence and not getattr(item, field)}
    refreshed = {each.item.slug for each in draft.findings}
    findings = [
        *draft.findings,
        *(refresh_of(item) for slug, item in lacking.items() if slug not in refreshed),
    ]
    return [(each, not each.item.slug or each.item.slug in lacking) for each in findings]


def _changing(findings: list[Finding]) -> tuple[Finding, ...]:
    return tuple(each for each in findings if each != refresh_of(each.item))


class Badges(DraftStep):
    name, category = "badges", "enrichment"
    description = "Record the licence that an item's pages name, with that evidence"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not ctx.plugin.settings["badges"]:
            return input

        async def award(candidate: tuple[Finding, bool]) -> Finding:
            found, lacks = candidate
            if not lacks:
                return found
            badge = _licence(list(found.item.evidence))
            if not badge and isinstance(page := await ctx.extractor.extract(found.item.source_url), Page):
                said = [each for block in blocks(page.text) for each in sentences(block.text)]
                badge = _licence([cite(page, quotable(each)) for each in said if "licen" in each.lower()])
            return found.changed(badges={"license": badge}) if badge else found

        findings = await map_concurrently(award, await _candidates_for(ctx, input, "badges"))
        ctx.report(f"found {count_of(sum(bool(each.item.badges) for each in findings), 'licence')}")
        return input.changed(findings=_changing(findings))


def _licence(evidence: list[Evidence]) -> Badge | None:
    """Return a badge if the evidence names exactly one licence, in a sentence on licences or a label."""
    named: dict[str, Evidence] = {}
    for each in evidence:
        claim = each.quote if "licen" in each.quote.lower() else re.split(r"[.)]\s", each.quote)[-1]
        if "licen" in claim.lower() or (claim != each.quote and len(claim.split()) <= 4):
            for licence in () if _DENIAL.search(claim) else _LICENCE.findall(claim):
                named.setdefault(licence, each)
    return Badge(*named.popitem()) if len(named) == 1 else None


class ImageCapture(DraftStep):
    name, category = "image-capture", "enrichment"
    description = "Take a screenshot of each item that has no image"

    async def run(self, input: Draft, ctx: StepContext) -> Draft:
        if not ctx.plugin.settings["screenshots"]:
            return input
        warnings: list[str] = []

        async def capture(candidate: tuple[Finding, bool]) -> Finding:
            found, lacks = candidate
            if not lacks:
                return found
            # Images are large, so they are kept in the cache and out of the run's log.
            key = digest("screenshot", url := found.item.source_url)
            if not await ctx.restore(key, bool):
                if (screenshot := await ctx.screenshot.capture(url)) is None:
                    warnings.append(f"{found.item.name} has no screenshot: {url} would not load")
                    return found
                await ctx.plugin.cache.set(key, base64.b64encode(screenshot.data).decode(), ttl="8d")
                await ctx.checkpoint(key, True, ttl=CACHE_TTL)
            return structs.replace(found, screenshot=key)

        findings = await map_concurrently(capture, await _candidates_for(ctx, input, "images"), 2)
        ctx.report(f"took {count_of(sum(bool(each.screenshot) for each in findings), 'screenshot')}")
        return input.changed(findings=_changing(findings)).warned(ctx, sorted(warnings))
