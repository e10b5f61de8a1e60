"""Builds the catalog of what a definition can use on this engine."""

import inspect

from stepwell.actions.signatures.describing import params_schema
from stepwell.engine.core import Core
from stepwell.engine.record_steps import record_functions
from stepwell.engine.views import Catalog, PluginFunction
from stepwell.graph.definition.top_level import json_schema


def catalog(core: Core) -> Catalog:
    functions = [
        PluginFunction(target, inspect.getdoc(function.call), params_schema(function))
        for target, function in sorted({**core.functions, **record_functions(core)}.items())
    ]
    return Catalog(json_schema(), functions, sorted(program.name for program in core.programs.values()))
