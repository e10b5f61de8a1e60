"""The modifier that records whether each item's link still leads anywhere."""

from collections import Counter
from datetime import UTC, datetime

from stepwell.directory.calls import KEPT_FOR, together
from stepwell.directory.draft import Draft, Finding, refresh_of
from stepwell.directory.repository import Health, url_problem
from stepwell.directory.storage import load
from stepwell.steps import Modified, StepContext


async def record_health(draft: Draft, ctx: StepContext) -> Modified[Draft]:
    """A modifier has no checkpoint of its own, and a retry must reach the last step with the same draft."""
    if (checked := await ctx.restore("checked", Draft)) is None:
        checked = await _checked(draft, ctx)
        await ctx.checkpoint("checked", checked, ttl=KEPT_FOR)
    return Modified(checked)


async def _checked(draft: Draft, ctx: StepContext) -> Draft:
    # To begin on a directory that was taken over would change every file in it, so that must be asked for.
    items = [item for item in (await load(ctx, draft)).items if not url_problem(item.source_url)]
    items = [item for item in items if item.health or ctx.plugin.settings["every_item"]]
    was = {item.slug: item.health.status for item in items if item.health}
    refreshed = {each.item.slug for each in draft.findings}
    findings = [*draft.findings, *(refresh_of(item) for item in items if item.slug not in refreshed)]
    counts, warnings = Counter[str](), list[str]()

    async def check(found: Finding) -> Finding:
        status, old = await ctx.extractor.check(found.item.source_url), was.get(found.item.slug)
        counts[status.health] += 1
        # A site that turns a robot away today says nothing against what was known of it.
        if old == status.health or (old and status.health == "unknown"):
            return found
        if status.health == "dead":
            warnings.append(f"the link of {found.item.name} is dead: {found.item.source_url}")
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return found.changed(
            health=Health(status.health, now, f"HTTP {status.status}" if status.status else "")
        )

    findings = [each for each in await together(check, findings) if each != refresh_of(each.item)]
    ctx.report(
        "links: " + (", ".join(f"{count} {health}" for health, count in sorted(counts.items())) or "none")
    )
    return draft.changed(findings=tuple(findings)).warned(ctx, sorted(warnings))
