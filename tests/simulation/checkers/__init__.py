"""The checkers. Each reads a `History`, knows no workload, and yields a sentence for each violation."""

from typing import NamedTuple

from tests.simulation.checkers import (
    barrier,
    durability,
    finality,
    isolation,
    once,
    ownership,
    progress,
    triggers,
)

PROMISES = {
    "durability": durability.check,
    "once": once.check,
    "barrier": barrier.check,
    "ownership": ownership.check,
    "finality": finality.check,
    "isolation": isolation.check,
}
"""The six, in their order."""

CHECKERS = PROMISES | {
    "liveness": progress.liveness,
    "children": progress.children,
    "turns": progress.turns,
    "results": progress.results,
    "triggers": triggers.check,
}


class Violation(NamedTuple):
    checker: str
    message: str


def check(history):
    return [Violation(name, message) for name, checker in CHECKERS.items() for message in checker(history)]
