"""`stepwell validate` and `stepwell schema`, and loading a definition for the commands that use one."""

from argparse import Namespace
from collections.abc import Iterator

from stepwell.cli.documents import read_file
from stepwell.cli.options import Backend, limits_of, unopened_backend
from stepwell.cli.terminal import Terminal, one_line, pretty
from stepwell.engine.views import Validation
from stepwell.errors import InvalidError, Issue
from stepwell.graph.definition import json_schema
from stepwell.kernel.values import Json, storable


async def validate(args: Namespace, terminal: Terminal) -> int:
    results = {}
    async with unopened_backend(args, terminal) as backend:
        for file in args.files:
            try:
                results[storable(file)] = (await _check(backend, file))[1]
            except InvalidError as error:
                results[storable(file)] = Validation(False, [Issue(None, "", storable(str(error)))], [])
    valid = all(result.valid for result in results.values())
    overall = {
        "valid": valid,
        "issues": [issue for result in results.values() for issue in result.issues],
        "warnings": [warning for result in results.values() for warning in result.warnings],
        **({"files": results} if len(results) > 1 else {}),
    }
    terminal.result(overall, (line for file, result in results.items() for line in _report(file, result)))
    return 0 if valid else 2


async def schema(args: Namespace, terminal: Terminal) -> int:
    terminal.result(json_schema(), [pretty(json_schema())])
    return 0


async def load_definition(backend: Backend, file: str) -> tuple[Json, list[str]]:
    """A valid definition and its warnings."""
    definition, validation = await _check(backend, file)
    if not validation.valid:
        raise InvalidError(f"{file} is not a valid definition", validation.issues)
    return definition, [f"warning: {file}: {warning}" for warning in validation.warnings]


async def _check(backend: Backend, file: str) -> tuple[Json, Validation]:
    document = read_file(file, limits_of(backend))
    validation = await backend.pipelines.validate(document.value)
    issues = document.repeated_keys() + validation.issues
    return document.value, Validation(not issues, issues, validation.warnings)


def _report(file: str, validation: Validation) -> Iterator[str]:
    counts = [(len(validation.issues), "issue"), (len(validation.warnings), "warning")]
    summary = ["valid"] * validation.valid + [f"{n} {noun}{'s' * (n > 1)}" for n, noun in counts if n]
    yield f"{one_line(file)}: {', '.join(summary)}"
    for kind, findings in [("error", validation.issues), ("warning", validation.warnings)]:
        yield from (f"  {kind}: {one_line(str(finding))}" for finding in findings)
