"""Compares the topology functions with slow, obviously correct implementations."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.graph.definition.topology import Topology


@st.composite
def graphs(draw, acyclic):
    """Draw a graph, as the list of each step's parents."""
    steps = draw(st.permutations(range(draw(st.integers(1, 8)))))
    parents = {}
    for position, step in enumerate(steps):
        choices = steps[:position] if acyclic else steps
        parents[step] = draw(st.lists(st.sampled_from(choices), max_size=2, unique=True)) if choices else []
    return [parents[step] for step in sorted(steps)]


def ancestors(parents, step):
    found = set(parents[step])
    for _ in parents:
        found |= {parent for member in found for parent in parents[member]}
    return found


@given(graphs(acyclic=True))
def test_canonical_order_keeps_taking_the_first_listed_step_whose_dependencies_are_placed(parents):
    placed = []
    for _ in parents:
        placed.append(min(s for s, its in enumerate(parents) if s not in placed and set(its) <= set(placed)))

    assert Topology(parents).order == placed


@given(graphs(acyclic=True))
def test_ancestry_is_reachability_through_dependencies(parents):
    topology, steps = Topology(parents), range(len(parents))

    for step in steps:
        assert {other for other in steps if topology.is_ancestor(other, of=step)} == ancestors(parents, step)


@settings(max_examples=200)
@given(graphs(acyclic=False))
def test_each_strongly_connected_component_yields_one_cycle_from_its_first_member(parents):
    above = [ancestors(parents, step) for step in range(len(parents))]
    firsts = {min(s for s in its if step in above[s]) for step, its in enumerate(above) if step in its}
    cycles = list(Topology(parents).cycles())

    assert [(cycle[0], cycle[-1]) for cycle in cycles] == [(first, first) for first in sorted(firsts)]
    assert all(parent in parents[step] for cycle in cycles for step, parent in pairwise(cycle))


def test_a_long_cycle_is_found_without_recursion():
    [cycle] = Topology([[(step + 1) % 5000] for step in range(5000)]).cycles()

    assert cycle == [*range(5000), 0]
