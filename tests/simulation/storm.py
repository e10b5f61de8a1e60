"""The faults that strike a whole process at any moment, for as long as the storm lasts."""

import asyncio

from tests.simulation.faults import LEASE_S, Fault

STORM_S = 6.0
_OUTAGES = (Fault.REFUSED_COMMIT, Fault.LOST_REPLY_LANDED, Fault.LOST_REPLY_NOT_LANDED)


async def storm(world):
    rng, loop = world.rng, asyncio.get_running_loop()

    def silence_s():
        return LEASE_S * rng.choice((rng.uniform(0.05, 0.9), rng.uniform(1, 2.5)))

    blows = [
        lambda member: member.crash(),
        lambda member: member.drain(),
        lambda member: member.pause(silence_s()),
        lambda member: member.stall(silence_s()),
        lambda member: member.link.fail(rng.choice(_OUTAGES), rng.uniform(0.1, 2)),
    ]
    blows = rng.sample(blows, rng.randint(1, len(blows)))
    gap_s, end_s = rng.choice((0.25, 0.6, 1.5)), loop.time() + STORM_S
    world.weather.is_stormy = True
    while loop.time() < end_s:
        await asyncio.sleep(rng.expovariate(1 / gap_s))
        if members := world.cluster.living():
            busy = [member for member in members if member.owns_runs()]
            rng.choice(blows)(rng.choice(busy if busy and rng.random() < 0.7 else members))
    world.weather.is_stormy = False
    world.history.note("the storm is over")
