"""The one transaction that moves runs: a node's batch, from its fence to its claims.

Invariants: only a run's owner writes its log; a run that has work and no owner is due or has a timer set;
a turn that is freed is granted in the same transaction.
"""

from msgspec import Raw, Struct, structs

from stepwell.kernel.events import RunCancelled
from stepwell.kernel.values import encode
from stepwell.store.batch import Batch, Letter, Posted, Receipt, Writes
from stepwell.store.claims import Claimant, claim_runs, find_due, read_mail
from stepwell.store.database import Row, Session
from stepwell.store.logs import insert_bodies
from stepwell.store.rows import Id, Standing
from stepwell.store.starts import start_runs
from stepwell.store.turns import Turns, lane_of

_CLAIMS_PER_BATCH = 128  # So that other nodes get their share of a burst, and of the lock.


class _Address(Row):
    position: int
    id: int
    ended_ms: int | None


class _Lane(Row):
    lane: str


class _Posting(Struct):
    answers: list[Posted] = []
    cancelled: list[int] = []
    woke_any: bool = False
    reached_owned: bool = False
    """Whether a letter went to a run that has an owner, which may be this node."""


async def fence(sql: Session, batch: Batch) -> Standing | None:
    """Opens every batch. If the batch may not be written, returns the node's row, which says why."""
    if await sql.execute("fence" if batch.number > 1 else "join", batch.node, batch.number):
        return None
    return next(iter(await sql.fetch(Standing, "node_standing", batch.node)), Standing(batch=0, dead=1))


async def commit_batch(sql: Session, batch: Batch, claimant: Claimant, max_queued: int) -> Receipt:
    receipt, turns, capacity = Receipt(sql.now_ms), Turns(sql), claimant.capacity
    may_claim = await _write(sql, turns, batch.writes) or batch.sweep
    if batch.sweep:
        for node, died in (await sql.lapsed_nodes()).items():
            await _retire(sql, turns, node, crashed=died)
        if batch.has_new_code:
            await sql.execute("wake_misfits", sql.now_ms, capacity.scope)
        receipt.more = await turns.wake_timers(capacity.scope, batch.node)
    for row in batch.readopted:
        lane = lane_of(row.db, row.workflow_name.removeprefix("pipeline."), stored=False)
        await sql.execute("take_patronage", row.id, batch.node)
        await sql.execute("readopt_run", row.id, batch.node, lane)
        await turns.grant({lane})
    if new_runs := batch.writes.children + batch.starts:
        started = await start_runs(sql, turns, batch.node, new_runs, max_queued)
        receipt.starts, may_claim = started[len(batch.writes.children) :], True

    posting = await _post(sql, turns, batch.letters + batch.writes.letters)
    receipt.letters = posting.answers[: len(batch.letters)]
    if batch.sweep or posting.reached_owned:
        await _collect_mail(sql, batch, receipt)
    limit = min(capacity.room, _CLAIMS_PER_BATCH)
    due = await find_due(sql, capacity, limit) if may_claim or posting.woke_any else []
    receipt.more |= 0 < len(due) == limit
    while due or posting.cancelled:  # A claimed run may end, and so write to its parent or its children.
        writes, due = await claim_runs(sql, claimant, due, posting.cancelled), []
        granted = await _write(sql, turns, writes)
        posting = await _post(sql, turns, writes.letters)
        if posting.reached_owned:
            await _collect_mail(sql, batch, receipt)
        receipt.more |= granted or posting.woke_any
    if batch.leave:
        await _retire(sql, turns, batch.node, crashed=False)
        if batch.number > 1:  # With no row, a first batch whose reply was lost would join and land again.
            await sql.execute("forget_node", batch.node)
    return receipt


async def _write(sql: Session, turns: Turns, writes: Writes) -> bool:
    """Returns whether a turn passed to another run."""
    await insert_bodies(sql, "insert_events", writes.events)
    if writes.logged_mail:
        await sql.execute("delete_mail", writes.logged_mail)
    if writes.webhook_logs:
        await sql.execute("insert_webhook_logs", writes.webhook_logs)
    if writes.placements:
        await sql.execute("place_runs", writes.placements, sql.now_ms)
        if ended := [(run.id,) for run in writes.placements if run.ended_ms is not None]:
            await sql.execute("delete_mail_of_ended", ended)
    return await turns.grant(writes.freed_lanes)


async def _retire(sql: Session, turns: Turns, node: str, *, crashed: bool) -> None:
    await sql.execute("mark_dead", node)
    await sql.execute("free_runs", node, int(crashed), sql.now_ms)
    if lanes := await sql.fetch(_Lane, "patron_lanes", node):
        await sql.execute("abandon_runs", node, sql.now_ms)
        await turns.grant({row.lane for row in lanes})


async def _post(sql: Session, turns: Turns, letters: list[Letter]) -> _Posting:
    """Put letters in the inbox, and make due the runs that get one and have no owner."""
    if not letters:
        return _Posting()
    answers: list[Posted] = ["unknown"] * len(letters)
    wanted = [(position, *letter.run) for position, letter in enumerate(letters)]
    mail, cancelled = [], []
    for run in sorted(await sql.fetch(_Address, "address_mail", wanted), key=structs.astuple):
        answers[run.position] = "sent" if run.ended_ms is None else "ended"
        if run.ended_ms is None:
            event = structs.replace(letters[run.position].mail, at_ms=sql.now_ms)
            mail.append((run.id, Raw(encode(event))))
            if isinstance(event, RunCancelled):
                cancelled.append(run.id)
    await insert_bodies(sql, "insert_mail", mail)
    addressed = list(dict.fromkeys(run for run, _ in mail))
    woken = await turns.wake(addressed) if addressed else 0
    return _Posting(answers, cancelled, woke_any=woken > 0, reached_owned=woken < len(addressed))


async def _collect_mail(sql: Session, batch: Batch, receipt: Receipt) -> None:
    owned = await sql.fetch(Id, "owned_runs_with_mail", batch.node)
    receipt.mail = await read_mail(sql, [run.id for run in owned])
