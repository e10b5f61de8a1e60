"""Computes the order, ancestry and cycles of a graph whose steps are numbered in definition order."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence


class Topology:
    """Sets of steps are bit masks over the canonical order, so a step's highest ancestor is its latest."""

    def __init__(self, parents: Sequence[Sequence[int]]) -> None:
        self.parents = parents
        self.children: list[list[int]] = [[] for _ in parents]
        for step, its_parents in enumerate(parents):
            for parent in its_parents:
                self.children[parent].append(step)
        self.order = self._canonical_order()
        """The topological order, with ties broken by definition order.

        Steps on or after a cycle come last.
        """
        self._unordered = sorted(set(range(len(parents))).difference(self.order))
        self.everything = (1 << len(parents)) - 1
        self.ancestors = [self.everything] * len(parents)
        self.rank = [0] * len(parents)
        for rank, step in enumerate(self.order + self._unordered):
            self.rank[step] = rank
        for step in self.order:
            mask = 0
            for parent in parents[step]:
                mask |= self.ancestors[parent] | 1 << self.rank[parent]
            self.ancestors[step] = mask
        self.order += self._unordered

    def is_ancestor(self, step: int, of: int) -> bool:
        return bool(self.ancestors[of] >> self.rank[step] & 1)

    def cycles(self) -> Iterator[list[int]]:
        """Yield one cycle for each strongly connected component.

        A cycle starts and ends at the component's first step, and each step depends on the next.
        """
        for component in sorted(self._components(), key=min):
            first = min(component)
            came_from: dict[int, int] = {}
            frontier = deque([first])
            while frontier and first not in came_from:
                step = frontier.popleft()
                for child in self.children[step]:
                    if child in component and child not in came_from:
                        came_from[child] = step
                        frontier.append(child)
            if first in came_from:
                cycle = [first, came_from[first]]
                while cycle[-1] != first:
                    cycle.append(came_from[cycle[-1]])
                yield cycle

    def _canonical_order(self) -> list[int]:
        unmet = [len(parents) for parents in self.parents]
        ready = [step for step, count in enumerate(unmet) if not count]
        order = []
        while ready:
            order.append(step := heapq.heappop(ready))
            for child in self.children[step]:
                unmet[child] -= 1
                if not unmet[child]:
                    heapq.heappush(ready, child)
        return order

    def _components(self) -> Iterator[set[int]]:
        """The strongly connected components of the unplaced steps, by Kosaraju's two passes."""
        unseen, finished = set(self._unordered), []
        stack = [(step, False) for step in self._unordered]
        while stack:
            step, leaving = stack.pop()
            if leaving:
                finished.append(step)
            elif step in unseen:
                unseen.remove(step)
                stack.append((step, True))
                stack.extend((child, False) for child in self.children[step])
        unassigned = set(self._unordered)
        for root in reversed(finished):
            component, pending = set(), [root]
            while pending:
                if (step := pending.pop()) in unassigned:
                    unassigned.remove(step)
                    component.add(step)
                    pending.extend(self.parents[step])
            if component:
                yield component
