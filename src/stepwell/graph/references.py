"""What a path may read from where it stands, and the reader that each one compiles to.

A step reads only its ancestors. They have all settled before it begins, so a reader gives the same answer
whenever it is called, however the steps interleaved.
"""

from collections.abc import Iterator, Sequence

from stepwell.errors import InvalidError
from stepwell.graph.findings import Findings
from stepwell.graph.paths import MissingPathError, Path, Render, Scope, list_some, spell, walk
from stepwell.graph.topology import Topology
from stepwell.kernel.state import Step, StepStatus
from stepwell.kernel.values import Json

_ROOTS = ("input", "trigger", "steps", "vars", "run", "secrets")
_STEP_FIELDS = ("output", "status", "error")


class References:
    def __init__(
        self, ids: Sequence[str], variables: Sequence[Sequence[str]], topology: Topology, findings: Findings
    ) -> None:
        self._findings = findings
        self._topology = topology
        self._ranked = [ids[step] for step in topology.order]
        self._indexes = {ids[step]: step for step in reversed(range(len(ids)))}
        self._setters: dict[str, int] = {}
        self._all_setters = 0
        for step, names in enumerate(variables):
            bit = 1 << topology.rank[step]
            self._all_setters |= bit if names else 0
            for name in names:
                self._setters[name] = self._setters[name] | bit if name in self._setters else bit

    def bind(self, path: Path, reader: int | None, *, secrets: bool) -> Render:
        """The reader of `path` for the step with the index `reader`, or for the output."""
        visible = self._topology.everything if reader is None else self._topology.ancestors[reader]
        match path:
            case ("input", *_):
                return lambda scope: walk(scope.state.input, path, 1)
            case ("trigger", *_):
                return lambda scope: walk(scope.state.trigger, path, 1)
            case ("run",) | ("run", "id"):
                return lambda scope: walk({"id": scope.run_id}, path, 1)
            case ("steps",):
                return self._bind_all_steps(visible)
            case ("steps", str(key), *_):
                return self._bind_step(path, key, reader)
            case ("vars",):
                return self._bind_all_variables(visible)
            case ("vars", str(name), *_):
                return self._bind_variable(path, name, reader, visible)
            case ("secrets", str(name)) if secrets:
                return lambda scope: scope.secret and scope.secret(name)
            case ("secrets", str()):
                fix = "secrets are never stored in a run, so they work only in url, headers, body and params"
            case ("secrets", *_):
                fix = "name one secret, as in {{secrets.API_KEY}}"
            case ("run", *_):
                fix = "the one field of run is run.id"
            case ("steps" | "vars", *_):
                fix = f"write a name after {path[0]}, not an index"
            case _:
                fix = f"a path starts with one of {', '.join(_ROOTS)}{self._guess_root(path)}"
        raise _unreadable(path, fix)

    def _guess_root(self, path: Path) -> str:
        if path[0] in self._indexes or path[0] in self._setters:
            root = "vars" if path[0] in self._setters else "steps"
            return f"; did you mean {{{{{spell((root, *path))}}}}}?"
        guess = self._findings.suggest(str(path[0]), _ROOTS, "")
        return guess and f"; {guess}"

    def _refuse_order(self, path: Path, key: str, reader: int, does: str) -> InvalidError:
        """Never advise a dependency that would make a cycle."""
        step = self._indexes[key]
        if step == reader:
            return _unreadable(path, "a step cannot read its own results; read them in a later step")
        if self._topology.is_ancestor(reader, of=step):
            return _unreadable(path, f"step '{key}'{does} runs after this one; read it in a later step")
        return _unreadable(
            path, f"step '{key}'{does} may not have run yet; add \"{key}\" to this step's dependsOn"
        )

    def _bind_step(self, path: Path, key: str, reader: int | None) -> Render:
        if key not in self._indexes:
            fix = self._findings.suggest(key, self._indexes, f"the steps are {list_some(self._indexes)}")
            raise _unreadable(path, f"there is no step '{key[:64]}'; {fix}")
        if reader is not None and not self._topology.is_ancestor(self._indexes[key], of=reader):
            raise self._refuse_order(path, key, reader, "")
        if len(path) > 2 and path[2] not in _STEP_FIELDS:
            output = spell((*path[:2], "output", *path[2:]))
            fix = self._findings.suggest(str(path[2]), _STEP_FIELDS, f"did you mean {{{{{output}}}}}?")
            raise _unreadable(path, f"a step has output, status and error; {fix}")
        if path[2:3] != ("output",):
            return lambda scope: walk(_fields(scope.state.steps[key]), path, 2)

        def read_output(scope: Scope) -> Json:
            step = scope.state.steps[key]
            if step.status is not StepStatus.COMPLETED:
                raise MissingPathError(path, f"step '{key}' has no output ({step.status})", unreached=True)
            return walk(step.output, path, 3)

        return read_output

    def _bind_variable(self, path: Path, name: str, reader: int | None, visible: int) -> Render:
        if name not in self._setters:
            fix = self._findings.suggest(name, self._setters, "add it to the values of a set step")
            raise _unreadable(path, f"no step sets '{name[:64]}'; {fix}")
        setters = self._setters[name]
        if reader is not None and not setters & visible:
            earliest = next(self._latest_first(setters & -setters))
            raise self._refuse_order(path, earliest, reader, ", which sets it,")

        def read_variable(scope: Scope) -> Json:
            for output in self._outputs(scope, setters & visible):
                return walk(output[name], path, 2)
            raise MissingPathError(path, "no step that sets it has completed", unreached=True)

        return read_variable

    def _bind_all_steps(self, visible: int) -> Render:
        return lambda scope: {
            key: _fields(scope.state.steps[key]) for key in reversed(list(self._latest_first(visible)))
        }

    def _bind_all_variables(self, visible: int) -> Render:
        def read_variables(scope: Scope) -> Json:
            outputs = reversed(list(self._outputs(scope, self._all_setters & visible)))
            return {name: value for output in outputs for name, value in output.items()}

        return read_variables

    def _outputs(self, scope: Scope, steps: int) -> Iterator[Json]:
        for key in self._latest_first(steps):
            if (step := scope.state.steps[key]).status is StepStatus.COMPLETED:
                yield step.output

    def _latest_first(self, steps: int) -> Iterator[str]:
        while steps:
            rank = steps.bit_length() - 1
            yield self._ranked[rank]
            steps ^= 1 << rank


def _fields(step: Step) -> Json:
    fields = {"status": step.status.value, "error": step.error}
    return {**fields, "output": step.output} if step.status is StepStatus.COMPLETED else fields


def _unreadable(path: Path, fix: str) -> InvalidError:
    return InvalidError(f"cannot read {{{{{spell(path)}}}}}: {fix}")
