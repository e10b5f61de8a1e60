"""The fault phase, which crashes, drains, pauses and partitions processes at random moments."""

import asyncio

from tests.simulation.faults import LEASE_S, Fault

FAULT_PHASE_S = 6.0
_OUTAGES = (Fault.REFUSED_COMMIT, Fault.LOST_REPLY_LANDED, Fault.LOST_REPLY_NOT_LANDED)


async def run_fault_phase(world):
    rng, loop = world.rng, asyncio.get_running_loop()

    def silence_s():
        return LEASE_S * rng.choice((rng.uniform(0.05, 0.9), rng.uniform(1, 2.5)))

    injectors = [
        lambda member: member.crash(),
        lambda member: member.drain(),
        lambda member: member.pause(silence_s()),
        lambda member: member.stall(silence_s()),
        lambda member: member.link.fail(rng.choice(_OUTAGES), rng.uniform(0.1, 2)),
    ]
    injectors = rng.sample(injectors, rng.randint(1, len(injectors)))
    gap_s, end_s = rng.choice((0.25, 0.6, 1.5)), loop.time() + FAULT_PHASE_S
    world.conditions.faults_enabled = True
    while loop.time() < end_s:
        await asyncio.sleep(rng.expovariate(1 / gap_s))
        if members := world.cluster.living():
            busy = [member for member in members if member.owns_runs()]
            rng.choice(injectors)(rng.choice(busy if busy and rng.random() < 0.7 else members))
    world.conditions.faults_enabled = False
    world.history.note("the fault phase is over")
