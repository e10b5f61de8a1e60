"""The action of a `plugin` step."""

import functools
import inspect
from collections.abc import Iterable

from stepwell.actions.base import Call
from stepwell.actions.function import Function
from stepwell.actions.plugin import Plugin
from stepwell.actions.threads import Threads
from stepwell.context import StepContext
from stepwell.errors import InvalidError
from stepwell.graph.steps.plugin import PluginCall, clamp_timeout_s
from stepwell.kernel.limits import Limits


class PluginAction:
    def __init__(self, plugins: Iterable[Plugin], limits: Limits) -> None:
        self.functions: dict[str, Function] = {}
        self._limits = limits
        self._threads = Threads()
        for plugin in plugins:
            if not isinstance(plugin, Plugin):
                raise InvalidError(f"{plugin!r} is not a Plugin; register it with Plugin(name).function")
            for target, function in plugin.functions.items():
                if self.functions.setdefault(target, function).call is not function.call:
                    raise InvalidError(f"two plugins both have {target}; rename one of them")
                _ = function.signature  # An unusable annotation is an error now, not in some later run.

    def timeout_s(self, effect: PluginCall, requested_s: float | None) -> float:
        return clamp_timeout_s(requested_s, self.functions[effect.target].max_timeout_s)

    async def perform(self, effect: PluginCall, call: Call) -> object:
        function = self.functions[effect.target]
        arguments = function.arguments(effect.params(call.with_secrets(effect.scope)), self._limits)
        if name := function.signature.context:
            context = arguments[name] = StepContext(
                run_id=call.run_id,
                step_id=call.key,
                attempt=call.attempt,
                idempotency_key=call.idempotency_key,
                report=call.report,
            )
            call.on_abandon = context.signal.set
        if function.is_async:
            return await function.call(**arguments)
        result = await self._threads.run(functools.partial(function.call, **arguments))
        return await result if inspect.isawaitable(result) else result

    def close(self) -> None:
        self._threads.close()
