"""Finding steps in a definition, however deep in maps and loops they lie."""

import re
from collections.abc import Iterator

from stepwell.graph.paths import list_some
from stepwell.kernel.values import Json


def every_step(holder: Json) -> Iterator[Json]:
    """`holder` is a definition, a step, or None for a workflow."""
    for step in (holder or {}).get("steps", ()):
        yield step
        yield from every_step(step)


def signal_warning(definition: Json, name: str) -> str | None:
    """Says so if this pipeline has no step that takes the signal."""
    steps = list(every_step(definition))
    names = sorted({step["name"] for step in steps if step["type"] == "signal"})
    if not steps or name in names:
        return None
    warning = f"no step of this run takes '{name}'; it takes {list_some(names) or 'none'}"
    has_approval = any(step["type"] == "approval" for step in steps)
    return warning + ". No signal answers an approval step; decide the approval instead" * has_approval


def step_at(definition: Json, key: str) -> Json:
    """The step behind a key such as `each[3].ask`. A workflow's has no fields."""
    found = definition or {}
    for step_id in re.split(r"\[\d+\]\.", key):
        found = next((step for step in found.get("steps", ()) if step["id"] == step_id), {})
    return found
