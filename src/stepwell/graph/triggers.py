"""The trigger types of a definition. A new one is a class here and an entry in `TRIGGER_TYPES`."""

import functools
from datetime import UTC, datetime
from typing import Annotated, Literal

from stepwell.errors import InvalidError
from stepwell.graph.fields import NAME_PATTERN, NAME_RULE, Part, doc, read_part, tag_of
from stepwell.graph.findings import Findings, Place
from stepwell.graph.steps.base import Description
from stepwell.kernel.limits import Limits
from stepwell.kernel.values import admit

Action = Literal["create", "update", "delete"]
CatchUp = Literal["latest", "all", "none"]


class TriggerSpec(Part, kw_only=True, tag_field="type"):
    description: Description = None

    def check(self, place: Place) -> None:
        """Report what the fields' types cannot."""


class CollectionTrigger(TriggerSpec, kw_only=True, tag="collection"):
    """Starts a run when a record is written."""

    collection: Annotated[str, doc(f"The collection to watch: {NAME_RULE}.", "notes", pattern=NAME_PATTERN)]
    database: Annotated[str, doc(f"The collection's database: {NAME_RULE}.", pattern=NAME_PATTERN)] = (
        "default"
    )
    actions: Annotated[
        tuple[Action, ...], doc("One or more of create, update and delete.", ["create"], min_length=1)
    ] = ("create", "update", "delete")


class CronTrigger(TriggerSpec, kw_only=True, tag="cron"):
    """Starts a run on a schedule."""

    schedule: Annotated[str, doc("Five fields: minute, hour, day of month, month, weekday.", "0 9 * * 1-5")]
    timezone: Annotated[str, doc("An IANA time zone.", "Europe/Berlin")] = "UTC"
    catch_up: Annotated[
        CatchUp,
        doc("Which missed instants fire after downtime: latest, all or none."),
    ] = "latest"

    def check(self, place: Place) -> None:
        if fault := _fault_of_schedule(self.schedule):
            (place / "schedule").refuse(
                f'{fault}; write minute, hour, day of month, month and weekday, such as "0 9 * * 1-5"'
            )
        if self.timezone != "UTC" and self.timezone not in _time_zones():
            fix = place.findings.suggest(
                self.timezone, _time_zones(), "use an IANA name, such as Europe/Berlin"
            )
            (place / "timezone").refuse(f"unknown time zone; {fix}")


def check_cron(schedule: object, timezone: object, catch_up: object = "latest") -> CronTrigger:
    """For a schedule outside a definition."""
    place = Place(Findings())
    raw = {"schedule": schedule, "timezone": timezone, "catchUp": catch_up}
    trigger = read_part(admit(raw, "the schedule", Limits()), CronTrigger, place)
    trigger.check(place)
    if place.findings.issues:
        raise InvalidError("the schedule is not valid:", place.findings.issues)
    return trigger


def _fault_of_schedule(schedule: str) -> str | None:
    import cronsim

    if (count := len(schedule.split())) != 5:
        return f"needs 5 fields, and has {count}"
    try:
        next(cronsim.CronSim(schedule, datetime(2000, 1, 1, tzinfo=UTC)))
    except cronsim.CronSimError as error:
        field = str(error).removeprefix("Bad ").replace("-", " ")
        return f"has an impossible {field}"
    except ValueError:
        return "cannot be read"
    except StopIteration:
        return "never fires: none of its months has such a day"
    return None


@functools.cache
def _time_zones() -> frozenset[str]:
    """Names are looked up here, never opened as files. `localtime` would differ from node to node."""
    import zoneinfo

    return frozenset(zoneinfo.available_timezones() - {"localtime"})


TRIGGER_TYPES: dict[str, type[TriggerSpec]] = {
    tag_of(kind): kind for kind in (CollectionTrigger, CronTrigger)
}
