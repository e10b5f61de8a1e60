"""Upper bounds on the work that a JSON Schema can cause, found without running the validator.

The validator cannot be interrupted, and a small schema can make it take exponential time or memory. One unit
of work is a few nanoseconds. Whatever is not understood here counts as infinite.
"""

import math
import re

from stepwell.core.schemas.parts import follow, objects_in
from stepwell.core.values import Json, encode

_NOT_APPLIED = {"$defs", "definitions", "default", "examples"}
_BY_NAME = {"patternProperties", "dependentSchemas", "dependencies"}
_UNEVALUATED = {"unevaluatedProperties", "unevaluatedItems"}
_UNEVALUATED_PASSES = 4  # Such a keyword applies the schemas beside it again.
_REPEAT = re.compile(r"(\)?)\{(?:[0-9]{0,9},)?([0-9]{1,9}),?\}")
_UNICODE_CLASS_COST = 100


def work_per_byte(schema: Json, depth: int) -> float:
    """Return the most that checking can cost for each byte of a value that is nested `depth` levels deep."""
    source = encode(_rootless(schema))
    if re.search(rb'"\$(dynamicRef|recursiveRef)":', source):
        return math.inf
    if b'"$ref":' in source and re.search(rb'"\$?id":"', source):
        return math.inf
    try:
        return _Estimate(schema).cost(schema, depth)
    except (RecursionError, LookupError):  # A reference leads back to itself, or is no plain pointer.
        return math.inf


def pattern_cost(pattern: str) -> float:
    """Estimate the size of the automaton that the pattern compiles to."""
    repeats = [(bool(group), float(count)) for group, count in _REPEAT.findall(pattern)]
    size = len(pattern) + sum(count for is_group, count in repeats if not is_group)
    size *= max((count for is_group, count in repeats if is_group), default=1) or 1
    return size * (_UNICODE_CLASS_COST if "\\p" in pattern.lower() else 1)


def patterns_cost(schema: Json) -> float:
    patterns = set[str]()
    for node in objects_in(schema):
        if type(node.get("pattern")) is str:
            patterns.add(node["pattern"])
        if type(node.get("patternProperties")) is dict:
            patterns.update(node["patternProperties"])
    return sum(map(pattern_cost, patterns))


def unevaluated_cost(schema: Json) -> float:
    """An `unevaluated` keyword compiles its own copy of every schema that applies beside it."""
    estimate = _Estimate(schema)
    users = [node for node in objects_in(schema) if node.keys() & _UNEVALUATED]
    return sum(map(estimate.copies, users))


def _rootless(schema: Json) -> Json:
    """Return the schema without its top-level id. Only a nested id changes what references point to."""
    return (
        {key: part for key, part in schema.items() if key not in ("$id", "id")}
        if type(schema) is dict
        else {}
    )


class _Estimate:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._costs: dict[tuple[int, int], float] = {}
        self._copies: dict[int, float] = {}

    def cost(self, node: Json, depth: int) -> float:
        if depth < 0:
            return 0
        if type(node) is list:
            return 1 + sum(self.cost(part, depth) for part in node)
        if type(node) is not dict:
            return 1.0
        if (key := (id(node), depth)) not in self._costs:
            cost = 1.0 + sum(self._keyword(*pair, depth) for pair in node.items())
            self._costs[key] = cost * (_UNEVALUATED_PASSES if node.keys() & _UNEVALUATED else 1)
        return self._costs[key]

    def _keyword(self, word: str, value: Json, depth: int) -> float:
        if word in _NOT_APPLIED:
            return 0
        if word == "$ref":
            return self.cost(follow(value, self._root), depth)
        if word == "pattern" and type(value) is str:
            return pattern_cost(value)
        if word == "properties" and type(value) is dict:  # Only one of these applies to each part.
            return len(value) + max((self.cost(part, depth - 1) for part in value.values()), default=0)
        if word in _BY_NAME and type(value) is dict:
            return sum(pattern_cost(name) + self.cost(part, depth) for name, part in value.items())
        return self.cost(value, depth - 1 if word in ("items", "additionalProperties") else depth)

    def copies(self, node: Json) -> float:
        """Count the schemas that apply to the same value as `node`, once for every way to reach each."""
        if type(node) is not dict:
            return 0
        if id(node) not in self._copies:
            self._copies[id(node)] = 1  # The validator also stops at a cycle.
            parts = [node.get(word) for word in ("if", "then", "else")]
            for word in ("allOf", "anyOf", "oneOf"):
                parts += node[word] if type(node.get(word)) is list else []
            if type(node.get("dependentSchemas")) is dict:
                parts += node["dependentSchemas"].values()
            parts += [self._target(node[word]) for word in ("$ref", "$dynamicRef") if word in node]
            self._copies[id(node)] = 1 + sum(map(self.copies, parts))
        return self._copies[id(node)]

    def _target(self, reference: Json) -> Json:
        """A reference that is no plain pointer is taken to name an anchor or an id."""
        try:
            return follow(reference, self._root)
        except LookupError:
            name, words = str(reference).lstrip("#"), ("$anchor", "$dynamicAnchor", "$id")
            return next((node for node in objects_in(self._root) if name in map(node.get, words)), None)
