"""Finding steps in a definition, however deep in maps and loops they lie."""

import re
from collections.abc import Iterator

from stepwell.kernel.values import Json


def every_step(holder: Json) -> Iterator[Json]:
    """`holder` is a definition, a step, or None for a workflow."""
    for step in (holder or {}).get("steps", ()):
        yield step
        yield from every_step(step)


def step_at(definition: Json, key: str) -> Json:
    """The step behind a key such as `each[3].ask`. A workflow's has no fields."""
    found = definition or {}
    for step_id in re.split(r"\[\d+\]\.", key):
        found = next((step for step in found.get("steps", ()) if step["id"] == step_id), {})
    return found
