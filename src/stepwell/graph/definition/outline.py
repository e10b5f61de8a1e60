"""Finds steps in a definition, including those nested in maps and loops."""

import re
from collections.abc import Iterator

from stepwell.core.values import Json
from stepwell.core.wording import list_some


def every_step(holder: Json) -> Iterator[Json]:
    """`holder` is a definition, a step, or None for a workflow."""
    for step in (holder or {}).get("steps", ()):
        yield step
        yield from every_step(step)


def signal_warning(definition: Json, name: str) -> str | None:
    """Return a warning if the pipeline has no step that waits for this signal."""
    steps = list(every_step(definition))
    names = sorted({step["name"] for step in steps if step["type"] == "signal"})
    if not steps or name in names:
        return None
    warning = f"no step of this run takes '{name}'; it takes {list_some(names) or 'none'}"
    has_approval = any(step["type"] == "approval" for step in steps)
    return warning + ". No signal answers an approval step; decide the approval instead" * has_approval


def step_at(definition: Json, key: str) -> Json:
    """Return the step that a key such as `each[3].ask` names. For a workflow, the result is empty."""
    found = definition or {}
    for step_id in re.split(r"\[\d+\]\.", key):
        found = next((step for step in found.get("steps", ()) if step["id"] == step_id), {})
    return found
