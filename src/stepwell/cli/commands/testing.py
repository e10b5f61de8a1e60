"""`stepwell test`, `stepwell drill` and `stepwell runs export`."""

import functools
from argparse import Namespace
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import TypeVar, cast

import msgspec

from stepwell.actions.attempts.threads import Threads
from stepwell.cli.backend import event_pages
from stepwell.cli.options import existing_backend
from stepwell.cli.render.terminal import Terminal, one_line, paint, printable
from stepwell.core.durations import format_duration
from stepwell.core.values import Json, storable
from stepwell.documents.yaml_writer import write_yaml
from stepwell.errors import InvalidError, StepwellError
from stepwell.testing import DrillReport, Scenario, export_run

_T = TypeVar("_T")
_ENDINGS = (".test.yaml", ".test.yml", ".test.json")
_STATUSES = {"passed": 0, "failed": 1, "invalid": 2}
_PROBLEMS_SHOWN = 20


async def test(args: Namespace, terminal: Terminal) -> int:
    """A bad file does not keep the others from running."""
    tests = []
    for file in [file for given in args.files for file in _files(given)]:
        tests.append(outcome := await _in_thread(functools.partial(_run, file, args.plugins or [])))
        if not terminal.as_json:
            terminal.result(None, _report_test(outcome, terminal))
    counts = {status: sum(each["status"] == status for each in tests) for status in _STATUSES}
    summary = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    terminal.result({"passed": counts["passed"] == len(tests), "tests": tests}, [summary])
    return max(_STATUSES[each["status"]] for each in tests)


async def drill(args: Namespace, terminal: Terminal) -> int:
    scenario = Scenario.load(args.file, plugins=args.plugins or ())
    report = await _in_thread(lambda: scenario.drill(max_points=args.max_points, check=False))
    terminal.result(
        {"passed": not report.problems, **msgspec.to_builtins(report)}, _report_drill(report, terminal)
    )
    return 1 if report.problems else 0


async def export(args: Namespace, terminal: Terminal) -> int:
    async with existing_backend(args, terminal) as backend:
        run = await backend.workflow.get(args.run)
        events = [event async for page in event_pages(backend, args.run) for event in page]
    exported = await _in_thread(lambda: export_run(run, events, plugins=args.plugins or ()))
    terminal.result(exported.test, map(printable, write_yaml(exported.test).removesuffix("\n").split("\n")))
    for note in exported.notes:
        terminal.note(f"note: {note}")
    terminal.note("Credentials are hidden where they could be recognised. Read the data before you share it")
    return 0


async def _in_thread(work: Callable[[], _T]) -> _T:
    """Call `work` on another thread, so that the event loop can still handle Ctrl-C."""
    return cast(_T, await Threads(1).run(work, work))


def _files(given: str) -> list[str]:
    if not given or not Path(given).is_dir():
        return [given]
    found = [
        file
        for file in sorted(Path(given).rglob("*.test.*"))
        if file.name.lower().endswith(_ENDINGS)
        and not any(part[0] == "." for part in file.relative_to(given).parts)
    ]
    if not found:
        raise InvalidError(f"there is no test under {given}; a test's name ends in {', '.join(_ENDINGS)}")
    return list(map(str, found))


def _run(file: str, plugins: list[str]) -> dict[str, Json]:
    outcome: dict[str, Json] = {
        "file": storable(file),
        "description": None,
        "elapsedMs": None,
        "notes": [],
        "run": None,
    }
    try:
        scenario = Scenario.load(file, plugins=plugins)
        result = scenario.run(check=False)
    except StepwellError as error:
        issues = error.issues if isinstance(error, InvalidError) else []
        heading = [] if issues and str(error).startswith(f"{file} ") else [str(error).partition("\n")[0]]
        return outcome | {
            "status": "invalid",
            "problems": [storable(str(each)) for each in [*heading, *issues]],
        }
    return outcome | {
        "status": "failed" if result.problems else "passed",
        "description": scenario.description,
        "elapsedMs": result.elapsed // timedelta(milliseconds=1),
        "problems": result.problems,
        "notes": result.notes,
        "run": result.run,
    }


def _report_test(outcome: dict[str, Json], terminal: Terminal) -> Iterator[str]:
    status = paint(
        f"{outcome['status']:<7}", "failed" if outcome["problems"] else "completed", terminal.coloured
    )
    about = f": {outcome['description']}" if outcome["description"] else ""
    took = f" ({format_duration(outcome['elapsedMs'])} of virtual time)" if outcome["elapsedMs"] else ""
    yield f"{status} {one_line(outcome['file'] + about)}{took}"
    yield from _findings(outcome["problems"], outcome["notes"])


def _report_drill(report: DrillReport, terminal: Terminal) -> Iterator[str]:
    if crashes := 2 * report.drilled_points:
        points = f"{report.drilled_points:,} of {report.commit_points:,} commit points"
        yield f"Crashed the run {crashes:,} times: just before and just after {points}."
        rows = [
            (
                each.step,
                each.type,
                f"{each.crashes:,}",
                "same" if each.same_request else "differs",
                each.key + " (repeatable)" * each.repeatable,
            )
            for each in report.repeats
        ]
        header = ("REPEATED", "TYPE", "CRASHES", "REQUEST", "IDEMPOTENCY KEY")
        yield from terminal.table(header, rows) if rows else ["No effect was repeated."]
        differing = report.differing_outcomes
        yield (
            f"The outcome differed after {differing:,} of them."
            if differing
            else "The outcome never differed."
        )
    yield (
        paint("failed", "failed", terminal.coloured)
        if report.problems
        else paint("passed", "completed", terminal.coloured)
    )
    yield from _findings(report.problems, report.notes)


def _findings(problems: list[str], notes: list[str]) -> Iterator[str]:
    for label, lines in [("", problems), ("note: ", notes)]:
        yield from (f"  {label}{one_line(line)}" for line in lines[:_PROBLEMS_SHOWN])
        if len(lines) > _PROBLEMS_SHOWN:
            yield f"  and {len(lines) - _PROBLEMS_SHOWN:,} more, which --json lists"
