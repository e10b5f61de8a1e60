"""Writing a record. The runs that it triggers commit with it, or it is not written."""

from msgspec import Struct

from stepwell.errors import ConflictError, NotFoundError
from stepwell.graph.triggers import Action
from stepwell.kernel.instants import instant, rfc3339
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import Json, check_size, decode, encode
from stepwell.store.batch import NewRun
from stepwell.store.commit import Commit
from stepwell.store.database import Session
from stepwell.store.ids import new_lineage, new_run_id
from stepwell.store.pipelines import find_pin


class Address(Struct, frozen=True):
    db: str
    collection: str
    id: str

    def __str__(self) -> str:
        return f"record {self.id!r} in the collection '{self.collection}'"


async def find_record(sql: Session, at: Address) -> Json:
    found = await sql.fetch_tuples("get_record", at.db, at.collection, at.id)
    return decode(found[0][0]) if found else None


async def get_record(sql: Session, at: Address) -> Json:
    if (record := await find_record(sql, at)) is None:
        raise NotFoundError(f"there is no {at} of the database '{at.db}'")
    return record


async def write_record(commit: Commit, action: Action, at: Address, fields: Json, limits: Limits) -> Json:
    """Returns the record as it now is, or for a deletion as it last was."""
    sql = commit.sql
    if action == "create" and await find_record(sql, at) is not None:
        raise ConflictError(f"there is already a {at}; update it")
    record = {"id": at.id, **({} if action == "create" else await get_record(sql, at)), **fields}
    runs = await _triggered_runs(commit, action, at, record)  # Every refusal comes before the first write.
    if action == "delete":
        await sql.execute("delete_record", at.db, at.collection, at.id)
    else:
        check_size(len(body := encode(record)), "the record", limits)
        await sql.execute("put_record", at.db, at.collection, at.id, body.decode())
    await commit.start(runs)
    return record


async def _triggered_runs(commit: Commit, action: Action, at: Address, record: Json) -> list[NewRun]:
    sql, runs = commit.sql, []
    trigger = {
        "type": "collection",
        "action": action,
        "database": at.db,
        "collection": at.collection,
        "id": at.id,
        "record": record,
        "timestamp": rfc3339(instant(sql.now_ms)),
    }
    for db, name in await sql.fetch_tuples("subscribers", at.db, at.collection, action):
        pin = await find_pin(sql, db, name, only_enabled=False)
        if refusal := await commit.turns.refusal(pin.lane, commit.max_queued):
            raise refusal
        runs.append(NewRun(db, new_run_id(sql.now_ms), f"pipeline.{name}", new_lineage(), {}, trigger, pin))
    return runs
