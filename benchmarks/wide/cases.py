"""The rows of the table. Each differs from the first in as little as it can."""

from typing import Literal

from msgspec import Struct

Style = Literal["json", "workflow", "typed", "map", "loop", "http"]
Interface = Literal["engine", "client", "sdk", "worker", "sdk worker", "command"]


class Case(Struct, frozen=True):
    style: Style = "json"
    is_plain: bool = False
    interface: Interface = "engine"
    value_bytes: int = 100
    steps: int = 10
    in_flight: int = 64
    one_at_a_time: bool = False
    backlog: int = 0
    """Runs of the same pipeline that are queued beforehand."""
    sync_ms: int = 0
    round_trip_ms: int = 0
    """The round-trip time to PostgreSQL."""


CASES = {
    "JSON pipeline": Case(),
    "Workflow": Case("workflow"),
    "Typed pipeline": Case("typed"),
    "Map": Case("map"),
    "Loop": Case("loop"),
    "`http` steps": Case("http"),
    "JSON pipeline, plain functions": Case(is_plain=True),
    "Workflow, plain functions": Case("workflow", is_plain=True),
    "Typed pipeline, plain functions": Case("typed", is_plain=True),
    "Map, plain functions": Case("map", is_plain=True),
    "Through `Client`": Case(interface="client"),
    "Through the TypeScript SDK": Case(interface="sdk"),
    "On a remote Python worker": Case("workflow", interface="worker"),
    "On a TypeScript worker": Case("workflow", interface="sdk worker"),
    "By `stepwell run`, a process a run": Case(interface="command", in_flight=2),
    "100 kB values": Case(value_bytes=10**5, in_flight=16),
    "100 kB values, workflow": Case("workflow", value_bytes=10**5, in_flight=16),
    "100 kB values, typed pipeline": Case("typed", value_bytes=10**5, in_flight=16),
    "100 kB values, through `Client`": Case(interface="client", value_bytes=10**5, in_flight=16),
    "100 kB values, remote Python worker": Case("workflow", False, "worker", 10**5, in_flight=16),
    "100 kB values, TypeScript worker": Case("workflow", False, "sdk worker", 10**5, in_flight=16),
    "10 MB values": Case(value_bytes=10**7, in_flight=1),
    "10 MB values, workflow": Case("workflow", value_bytes=10**7, in_flight=1),
    "Runs of 100 steps": Case(steps=100),
    "640 runs in flight": Case(in_flight=640),
    "One run at a time, the default": Case(one_at_a_time=True),
    "The same, with 100,000 runs queued": Case(one_at_a_time=True, backlog=100_000),
    "5 ms a sync": Case(sync_ms=5),
    "Database 2 ms away": Case(round_trip_ms=2),
}
