"""The workloads that the nodes run. To add one, implement `Workload` and list it here."""

from tests.simulation.workloads.graphs import Graphs
from tests.simulation.workloads.sequences import Sequences
from tests.simulation.workloads.workflows import Workflows

WORKLOADS = [Graphs] * 5 + [Workflows] * 3 + [Sequences]
