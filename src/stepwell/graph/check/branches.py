"""Finds steps on different sides of an if/else, and so a join that needs both and can never run.

The analysis looks inside a condition only if it is one comparison or one operand. Any other condition
excludes only its own negation. So a join that cannot run may be missed, but a valid one is never reported.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

from stepwell.errors import InvalidError
from stepwell.graph.definition.steps.base import StepSpec
from stepwell.graph.definition.topology import Topology
from stepwell.graph.expressions.conditions import tokenize
from stepwell.graph.expressions.expression import parse_constant

_Fact = tuple[str, str, object, bool]
"""A claim that `left op right` is true, or that it is false."""

_EXCLUDED = {"<": (">", ">="), ">": ("<", "<="), "<=": (">",), ">=": ("<",)}


class Branches(Struct):
    """For each step, bit masks of the facts that must hold for it to run, and of those that they exclude."""

    needs: list[int]
    forbids: list[int]
    dead_joins: list[int] = []

    def are_exclusive(self, one: int, other: int) -> bool:
        return bool(self.needs[one] & self.forbids[other])


def find_branches(
    steps: Sequence[StepSpec], variables: Sequence[Sequence[str]], topology: Topology
) -> Branches:
    setters = sum(1 << topology.rank[index] for index, names in enumerate(variables) if names)
    facts = [
        _fact(step.condition, ancestors & setters) if isinstance(step.condition, str) else None
        for step, ancestors in zip(steps, topology.ancestors, strict=True)
    ]
    bits = {fact: 1 << number for number, fact in enumerate(dict.fromkeys(filter(None, facts)))}
    equalities: dict[str, int] = defaultdict(int)
    for (left, op, right, holds), bit in bits.items():
        equalities[left] |= bit if op == "==" and holds and type(right) is tuple else 0
    branches = Branches(needs := [0] * len(steps), forbids := [0] * len(steps))
    for index in topology.order if len(bits) > 1 else ():
        parents = topology.parents[index] if steps[index].join == "all" else ()
        for parent in parents:
            needs[index] |= needs[parent]
            forbids[index] |= forbids[parent]
        if needs[index] & forbids[index] and not any(needs[parent] & forbids[parent] for parent in parents):
            branches.dead_joins.append(index)
        if fact := facts[index]:
            left, op, right, holds = fact
            needs[index] |= bits[fact]
            forbids[index] |= bits.get((left, op, right, not holds), 0)
            if bits[fact] & equalities[left]:
                forbids[index] |= equalities[left] ^ bits[fact]
            for other in _EXCLUDED.get(op, ()) if holds else ():
                forbids[index] |= bits.get((left, other, right, True), 0)
    return branches


def _fact(condition: str, setters: int) -> _Fact | None:
    """Return the fact that a condition states.

    `setters` is the mask of the set steps that run before the condition. Two steps see the same variables if
    their masks are equal.
    """
    try:
        tokens = [token.replace(" ", "") if token[:2] == "{{" else token for token in tokenize(condition)]
        holds = True
        if tokens[:1] == ["not"] and _is_one_term(tokens[1:]):
            tokens, holds = tokens[1:], False
        tokens = tokens[1:-1] if _is_group(tokens) else tokens
        scope = f"{setters:x}:" if any("vars" in token for token in tokens) else ""
        if len(tokens) != 3 or not tokens[0].startswith("{{") or tokens[1] not in ("==", "!=", *_EXCLUDED):
            return scope + " ".join(tokens), "", "", holds
        left, op, right = scope + tokens[0], tokens[1], tokens[2]
        constant = parse_constant(right)
    except InvalidError:
        return None
    value = right if constant is None else (type(constant.value) is bool, constant.value)
    return (left, "==", value, not holds) if op == "!=" else (left, op, value, holds)


def _depths(tokens: list[str]) -> list[int]:
    """How many parentheses are open after each token."""
    return list(accumulate((token == "(") - (token == ")") for token in tokens))


def _is_group(tokens: list[str]) -> bool:
    return tokens[:1] == ["("] and tokens[-1] == ")" and all(_depths(tokens)[:-1])


def _is_one_term(tokens: list[str]) -> bool:
    return all(
        depth or token not in ("and", "or") for token, depth in zip(tokens, _depths(tokens), strict=True)
    )
