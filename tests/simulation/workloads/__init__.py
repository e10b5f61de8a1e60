"""What the nodes are given to run. To add a kind, write a `Workload` and list it here."""

from tests.simulation.workloads.graphs import Graphs

WORKLOADS = [Graphs]
