"""Runs a backfill in batches of instants. Repeating an interrupted backfill finishes it."""

import functools

from stepwell.core.instants import instant
from stepwell.engine.core import Core
from stepwell.engine.views import Backfill
from stepwell.errors import QueueFullError
from stepwell.triggers import backfill as backfills
from stepwell.triggers.cron import instant_before


async def backfill(core: Core, db: str, name: str, start: object, end: object) -> Backfill:
    node, bounds = core.node, (backfills.read_bound(start, "start"), backfills.read_bound(end, "end"))
    lines = (await node.database.read(lambda sql: backfills.schedule_of(sql, db, name))).lines
    instants_ms = backfills.instants_between(lines, *bounds, node.database.now_ms())
    windows = list(zip([instant_before(lines, instants_ms[0]), *instants_ms], instants_ms, strict=False))
    done = Backfill(0, 0, instant(instants_ms[0]), instant(instants_ms[-1]))
    for at in range(0, len(windows), backfills.INSTANTS_PER_COMMIT):
        some = windows[at : at + backfills.INSTANTS_PER_COMMIT]
        progress = await node.transact(
            functools.partial(backfills.start_windows, db=db, name=name, windows=some)
        )
        done.created += progress.created
        done.existing += progress.existing
        if progress.refusal:
            raise QueueFullError(
                f"the backfill stopped with {done.created + done.existing:,} of {len(windows):,} instants "
                f"done, and a repeat goes on from there: {progress.refusal}"
            )
    return done
