"""The action of a step with a rate limit: take a permit, and then perform the effect within."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from stepwell.actions.attempts import Flight
from stepwell.actions.base import Action, Call
from stepwell.errors import StorageError
from stepwell.kernel.operations import Deferred, Effect, Throttled
from stepwell.runtime.node import Node
from stepwell.store.commit import Commit
from stepwell.store.permits import take_permit

_RETRY_S = 0.5


class ThrottledAction:
    def __init__(self, actions: Mapping[type[Effect], Action], node: Callable[[], Node]) -> None:
        self._actions = actions
        self._node = node

    def timeout_s(self, effect: Throttled, requested_s: float | None) -> float:
        return self._actions[type(effect.effect)].timeout_s(effect.effect, requested_s)

    async def perform(self, effect: Throttled, call: Call) -> object:
        assert isinstance(call, Flight)
        action = self._actions[type(effect.effect)]
        if warm_up := getattr(action, "warm_up", None):  # Or the first attempts would begin late, and bunch.
            warm_up()

        def ask(commit: Commit) -> Awaitable[int | None]:
            return take_permit(commit.sql, call.db, call.live.row.id, call.key, effect)

        with call.off_the_clock():
            while True:
                try:
                    until_ms = await self._node().transact(ask)
                    break
                except StorageError:  # An outage uses none of the step's retries.
                    await asyncio.sleep(_RETRY_S)
        return await action.perform(effect.effect, call) if until_ms is None else Deferred(until_ms)
