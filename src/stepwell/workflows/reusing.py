"""When a retry of a workflow may reuse an operation, whether its code is on this node or a remote worker."""

from collections.abc import Callable
from typing import Any

from stepwell.kernel.events import Recipe
from stepwell.kernel.run import Run
from stepwell.kernel.state import RunState


def recipe_of(digest: str, code: str | None) -> Recipe:
    """An operation's digest already covers its name and its arguments."""
    return Recipe(digest, "", digest, code)


def reuse(run: Run, key: str, digest: str, code: str | None, *, is_ordered: bool) -> bool:
    """Code does not say what depends on what, so an operation follows all that began before it."""
    assert run.state.inheritance is not None
    follows_fresh = bool(run.state.inheritance.fresh or run.running)
    return run.reuse(key, recipe_of(digest, code), is_ordered=is_ordered, follows_fresh=follows_fresh)


def is_ordered(function: Callable[..., Any], workflow: Callable[..., Any]) -> bool:
    """Whether a step's function may have captured earlier results, which its arguments would not show."""
    if not getattr(function, "__closure__", None) or hasattr(function, "__wrapped__"):
        return False
    scope = function.__qualname__.rpartition("<locals>")[0]
    return not getattr(workflow, "__qualname__", "").startswith(scope)


def seed_of(state: RunState, lineage: str) -> str:
    return state.inheritance.seed if state.inheritance else lineage
