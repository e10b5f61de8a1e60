"""The body of every step that has an effect. It records the call in the history, then follows its script."""

import asyncio
import math
from enum import StrEnum, auto

from tests.simulation.faults import Fault
from tests.simulation.history import Effect

MAX_VALUE_BYTES = 50_000
TIMEOUT_S = 1
"""The timeout that workloads give their steps. Only `HANG` should ever reach it."""


class Act(StrEnum):
    SUCCEED = auto()
    RAISE = auto()
    HANG = auto()
    RETURN_NAN = auto()
    RETURN_TOO_MUCH = auto()
    BLOCK = auto()
    KILL_ONCE = auto()
    KILL = auto()


RETRIED = (Act.RAISE, Act.HANG)
FATAL = (Act.RETURN_NAN, Act.RETURN_TOO_MUCH, Act.KILL)

_FAULTS = {
    Act.RAISE: Fault.STEP_RAISES,
    Act.HANG: Fault.STEP_HANGS,
    Act.RETURN_NAN: Fault.STEP_RETURNS_NAN,
    Act.RETURN_TOO_MUCH: Fault.STEP_RETURNS_TOO_MUCH,
    Act.BLOCK: Fault.STEP_BLOCKS_PROCESS,
    Act.KILL_ONCE: Fault.STEP_KILLS_PROCESS,
    Act.KILL: Fault.STEP_KILLS_PROCESS,
}
_WEIGHTS = (70, 14, 3, 2, 2, 2, 2, 2)


def random_script(rng, attempts):
    """Return a random `Act` for each attempt."""
    return rng.choices(list(Act), _WEIGHTS, k=attempts)


class Performer:
    def __init__(self, world, member):
        self._world = world
        self._member = member

    async def perform(self, ctx, script, given):
        """Perform the attempt's act.

        The result is the effect's number, which identifies the call that produced it.
        """
        effect = self._record(ctx, Act(script[ctx.attempt - 1]), given)
        try:
            await asyncio.sleep(self._world.rng.choice((0, 0.005, 0.05, 0.3)))
        except asyncio.CancelledError:
            self._world.history.cut_short.add(effect.number)
            raise
        await self._world.spending.call_model(ctx)
        ctx.report("half way")
        if effect.act in _FAULTS:
            self._world.history.count(_FAULTS[effect.act], f"effect {effect.number}")
        match effect.act:
            case Act.RAISE:
                raise RuntimeError(f"effect {effect.number} failed")
            case Act.HANG:
                await asyncio.Event().wait()
            case Act.RETURN_NAN:
                return math.nan
            case Act.RETURN_TOO_MUCH:
                return "x" * MAX_VALUE_BYTES
            case Act.BLOCK:  # Leases are renewed outside the event loop, so they survive this.
                self._member.process.pause(2 * TIMEOUT_S)
                await asyncio.sleep(0)
            case Act.KILL | Act.KILL_ONCE:
                self._world.history.killers[effect.process] = effect
                await self._member.crash_here()
        return effect.number

    def _record(self, ctx, act, given):
        history, member = self._world.history, self._member
        step = (ctx.run_id, ctx.step_id)
        if act is Act.KILL_ONCE and any((each.run_id, each.key) == step for each in history.killers.values()):
            act = Act.SUCCEED
        place = (history.now, len(history.effects), member.process.name, member.link.node)
        history.effects.append(Effect(*place, *step, ctx.attempt, ctx.idempotency_key, act, given))
        return history.effects[-1]
