"""The trigger types of a definition. A new one is a class here and an entry in `TRIGGER_TYPES`."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from stepwell.graph.fields import NAME_PATTERN, NAME_RULE, Part, doc, tag_of
from stepwell.graph.findings import Place
from stepwell.graph.steps.base import Description

Action = Literal["create", "update", "delete"]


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
        Literal["latest", "all", "none"],
        doc("Which missed instants fire after downtime: latest, all or none."),
    ] = "latest"

    def check(self, place: Place) -> None:
        import zoneinfo

        import cronsim

        example = 'write minute, hour, day of month, month and weekday, such as "0 9 * * 1-5"'
        if len(self.schedule.split()) != 5:
            (place / "schedule").refuse(f"has {len(self.schedule.split())} fields, not 5; {example}")
        else:
            try:
                next(cronsim.CronSim(self.schedule, datetime(2000, 1, 1, tzinfo=UTC)))
            except (cronsim.CronSimError, ValueError) as error:
                (place / "schedule").refuse(f"is not a schedule that fires ({error}); {example}")
            except StopIteration:
                (place / "schedule").refuse("never fires; choose a day that its months have")
        try:
            zoneinfo.ZoneInfo(self.timezone)
        except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
            zones = zoneinfo.available_timezones()
            fix = place.findings.suggest(self.timezone, zones, "use an IANA name, such as Europe/Berlin")
            (place / "timezone").refuse(f"unknown time zone; {fix}")


TRIGGER_TYPES: dict[str, type[TriggerSpec]] = {
    tag_of(kind): kind for kind in (CollectionTrigger, CronTrigger)
}
