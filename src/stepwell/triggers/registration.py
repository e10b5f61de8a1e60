"""Keeps a stored pipeline's schedule, subscriptions and webhook in step with it, in the same commit."""

from collections.abc import Sequence

from stepwell.graph.triggers import CollectionTrigger, CronTrigger, TriggerSpec, WebhookTrigger
from stepwell.kernel.values import encode
from stepwell.store.database import Session
from stepwell.store.schedules import Line, Schedule, delete_schedule, find_schedule
from stepwell.triggers.scheduler import save_schedule


async def register(
    sql: Session, db: str, name: str, triggers: Sequence[TriggerSpec], *, enabled: bool
) -> None:
    watched = {
        (trigger.database, trigger.collection, action)
        for trigger in triggers
        if isinstance(trigger, CollectionTrigger)
        for action in trigger.actions
    }
    await sql.execute("unsubscribe", db, name)
    if watched and enabled:
        await sql.execute("subscribe", db, name, sorted(watched))

    await sql.execute("delete_webhook", db, name)
    for trigger in triggers:
        if isinstance(trigger, WebhookTrigger) and enabled:
            await sql.execute("insert_webhook", db, name, encode(trigger).decode())

    if lines := [Line(t.schedule, t.timezone, t.catch_up) for t in triggers if isinstance(t, CronTrigger)]:
        new = Schedule(db, "pipeline", name, target=f"pipeline://{name}")
        await save_schedule(
            sql, await find_schedule(sql, db, "pipeline", name) or new, lines, enabled=enabled
        )
    else:
        await delete_schedule(sql, db, "pipeline", name)
