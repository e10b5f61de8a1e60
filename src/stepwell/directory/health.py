"""The modifier that records whether each item's link still leads anywhere."""

from collections import Counter
from datetime import UTC, datetime

from stepwell.directory.calls import CACHE_TTL, map_concurrently
from stepwell.directory.draft import Draft, Finding, refresh_of
from stepwell.directory.repository import Health, url_problem
from stepwell.directory.storage import load
from stepwell.steps import Modified, StepContext


async def record_health(draft: Draft, ctx: StepContext) -> Modified[Draft]:
    """Check the items' links, and checkpoint the result.

    A modifier has no automatic checkpoint, and a retry must reach the last step with the same draft.
    """
    if (checked := await ctx.restore("checked", Draft)) is None:
        checked = await _checked(draft, ctx)
        await ctx.checkpoint("checked", checked, ttl=CACHE_TTL)
    return Modified(checked)


async def _checked(draft: Draft, ctx: StepContext) -> Draft:
    # In a directory made by another tool, a first check would change every item's file. So items with no
    # health record are checked only with `every_item`.
    items = [item for item in (await load(ctx, draft)).items if not url_problem(item.source_url)]
    items = [item for item in items if item.health or ctx.plugin.settings["every_item"]]
    was = {item.slug: item.health.status for item in items if item.health}
    refreshed = {each.item.slug for each in draft.findings}
    findings = [*draft.findings, *(refresh_of(item) for item in items if item.slug not in refreshed)]
    counts, warnings = Counter[str](), list[str]()

    async def check(found: Finding) -> Finding:
        status, old = await ctx.extractor.check(found.item.source_url), was.get(found.item.slug)
        counts[status.health] += 1
        # A site that blocks robots today is no reason to change the recorded status.
        if old == status.health or (old and status.health == "unknown"):
            return found
        if status.health == "dead":
            warnings.append(f"the link of {found.item.name} is dead: {found.item.source_url}")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return found.changed(
            health=Health(status.health, now, f"HTTP {status.status}" if status.status else "")
        )

    findings = [each for each in await map_concurrently(check, findings) if each != refresh_of(each.item)]
    ctx.report(
        "links: " + (", ".join(f"{count} {health}" for health, count in sorted(counts.items())) or "none")
    )
    return draft.changed(findings=tuple(findings)).warned(ctx, sorted(warnings))
