"""The immutable, compiled form of a definition, which all runs of one version share."""

from msgspec import Struct

from stepwell.graph.definition.block import Block
from stepwell.graph.definition.top_level import Options
from stepwell.graph.definition.triggers import TriggerSpec
from stepwell.kernel.operations import RunPolicy


class Plan(Struct, frozen=True):
    name: str
    description: str | None
    source: bytes
    """The definition, as compact JSON."""
    block: Block
    options: Options
    policy: RunPolicy
    triggers: list[TriggerSpec]
    admission: str
    """The admission rules, as `admission.compile_rules` returns them."""
    on_failure: str | None
    targets: frozenset[str]
    """The plugin functions that a node needs in order to run the pipeline."""
