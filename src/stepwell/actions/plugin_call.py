"""The action of a `plugin` step."""

from collections.abc import Mapping

from stepwell.actions.base import Call
from stepwell.actions.code import code_digest
from stepwell.actions.context import StepContext
from stepwell.actions.function import Function
from stepwell.actions.secrets import Reveal
from stepwell.actions.services import Services
from stepwell.graph.steps.plugin import PluginCall, clamp_timeout_s


class PluginAction:
    def __init__(self, functions: Mapping[str, Function], services: Services, reveal: Reveal) -> None:
        self._functions = functions
        self._services = services
        self._reveal = reveal
        self._codes: dict[str, str] = {}

    def timeout_s(self, effect: PluginCall, requested_s: float | None) -> float:
        return clamp_timeout_s(requested_s, self._functions[effect.target].max_timeout_s)

    def code_of(self, target: str) -> str | None:
        if target not in self._codes and target in self._functions:
            self._codes[target] = code_digest(self._functions[target].call)
        return self._codes.get(target)

    async def perform(self, effect: PluginCall, call: Call) -> object:
        function, services = self._functions[effect.target], self._services
        render, scope = effect.params, effect.scope
        call.code = self._codes.get(effect.target) or self.code_of(effect.target)
        params = await call.render(render, scope, self._reveal) if effect.reads_secrets else render(scope)
        arguments = function.arguments(params, services.limits)
        if name := function.signature.context:
            arguments[name] = StepContext(call, services, effect.target.partition("/")[0])
        return await services.invoke(function.call, function.is_async, (), arguments, effect.target)
