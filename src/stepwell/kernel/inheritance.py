"""What a retry may reuse. Each result is given out once, and only for the recipe that it was made from."""

from msgspec import structs

from stepwell.kernel.events import EarlierResult, Recipe, RunInherited, key_and_groups


class Inheritance:
    def __init__(self) -> None:
        self.seed = ""
        self.events = 0
        """How many of the log's events brought it."""
        self.results: dict[str, EarlierResult] = {}
        """By their keys in the earlier run, those not yet reused."""
        self.fresh: set[str] = set()
        """The keys that have had an attempt of their own, and the groups around them."""
        self._keys_by_recipe: dict[Recipe, dict[str, None]] = {}

    def add(self, event: RunInherited) -> None:
        self.seed, self.events = event.seed, self.events + 1
        for result in event.results:
            self.results[result.key] = result
            self._keys_by_recipe.setdefault(result.recipe, {})[result.key] = None

    def find(self, key: str, recipe: Recipe, *, by_key: bool) -> EarlierResult | None:
        """An item keeps its results wherever it is in its list. With `by_key`, a changed item may too."""
        if keys := self._keys_by_recipe.get(recipe):
            return self.results[key if key in keys else next(iter(keys))]
        result = self.results.get(key) if by_key else None
        return result if result and structs.replace(result.recipe, place=recipe.place) == recipe else None

    def note_end(self, key: str, reused: str | None) -> None:
        if reused is None:
            self.fresh.update(key_and_groups(key))
        else:
            del self._keys_by_recipe[self.results.pop(reused).recipe][reused]
