"""Computes the expected result of a random pipeline recursively, independently of the engine's driver."""

import contextlib
from collections import ChainMap

from stepwell.kernel.events import ApprovalDecided, ChildStarted, SignalReceived
from tests.simulation.workloads.base import Result, given_up, succeeds

_FAILS = object()


class Reference:
    """The reference implementation.

    A `scope` holds the values that templates read, by step ids, which are unique.
    """

    def __init__(self, run, history):
        self._run, self._history = run, history
        self._statuses = {}

    def result(self):
        input = self._run.state.input
        scope = ChainMap(
            {"input.flag": input.get("flag"), "input.key": input.get("key"), "input.nothing": None}
        )
        has_failed, output = self._block(self._run.definition, "", scope)
        return Result("failed" if has_failed else "completed", output, self._statuses)

    def _block(self, block, prefix, scope):
        passed, tainted, has_failed = set(), set(), False
        for step in block["steps"]:
            id, after, join = step["id"], step.get("dependsOn", ()), step.get("join", "all")
            is_tainted = join != "always" and not tainted.isdisjoint(after)
            joins = {
                "all": passed.issuperset(after),
                "any": not is_tainted and any(scope[f"steps.{key}.status"] == "completed" for key in after),
                "always": True,
            }
            status, output = "skipped", None
            if joins[join] and _holds(step.get("condition"), scope):
                output = self._output(step, prefix + id, scope)
                status, output = ("failed", None) if output is _FAILS else ("completed", output)
            self._statuses[prefix + id] = scope[f"steps.{id}.status"] = status
            scope[f"steps.{id}.output"] = output
            if status == "completed" or (status == "failed" and "onError" in step):
                passed.add(id)
            elif status == "failed" or is_tainted:
                tainted.add(id)
                has_failed = True
        if "output" in block:
            return has_failed, _render(block["output"], scope)
        needed = {key for step in block["steps"] for key in step.get("dependsOn", ())}
        ends = [step["id"] for step in block["steps"] if step["id"] not in needed]
        done = [key for key in ends if scope[f"steps.{key}.status"] == "completed"]
        return has_failed, {key: scope[f"steps.{key}.output"] for key in done}

    def _output(self, step, key, scope):
        match step["type"]:
            case "map":
                return self._map(step, key, scope)
            case "loop":
                return self._loop(step, key, scope)
            case "set":
                return _render(step["values"], scope)
        logged = self._run.state.steps.get(key)
        return logged.output if logged and not given_up(logged) and self._succeeds(step, key) else _FAILS

    def _map(self, step, key, scope):
        """Evaluate a map.

        After too many failures, timing decides which later items began, so the log is consulted.
        """
        outputs, failures = [], 0
        for index, item in enumerate(step["items"]):
            prefix = f"{key}[{index}]."
            if not any(begun.startswith(prefix) for begun in self._run.state.steps):
                continue
            has_failed, output = self._block(step, prefix, scope.new_child({"item": item, "index": index}))
            outputs.append(None if has_failed else output)
            failures += has_failed
        if failures > step["maxFailures"]:
            return _FAILS
        return outputs if len(outputs) == len(step["items"]) else "an output for every item"

    def _loop(self, step, key, scope):
        output = None
        for index in range(step["maxIterations"]):
            inner = scope.new_child({"index": index, "previous": output})
            has_failed, output = self._block(step, f"{key}[{index}].", inner)
            if has_failed:
                return _FAILS
            if "until" in step and _holds(step["until"], inner):
                return output
        return _FAILS if "until" in step else output

    def _succeeds(self, step, key):
        run = self._run
        match step["type"]:
            case _ if run.state.steps[key].is_reused:
                return True
            case "plugin":
                return succeeds(step["params"]["script"])
            case "signal" if "timeout" in step:
                return any(logged.event.key == key for logged in run.logged(SignalReceived))
            case "approval":
                answers = [each.message for each in run.inbox if isinstance(each.message, ApprovalDecided)]
                return any(answer.key == key and answer.approved for answer in answers)
            case "pipeline" if "wait" in step:
                children = [each.event.run_id for each in run.logged(ChildStarted) if each.event.key == key]
                has_completed = children and self._history.runs[children[-1]].state.outcome == "completed"
                return has_completed and not run.state.steps[key].timed_out
        return step["type"] != "fail"


def _holds(condition, scope):
    if condition is None:
        return True
    left, right = condition.split(" == ")
    return _read(left.strip("{}"), scope) == _read(right, scope)


def _render(values, scope):
    operands = {name: template.strip("{}").split(" ?? ") for name, template in values.items()}
    found = {name: [_read(each, scope) for each in several] for name, several in operands.items()}
    return {
        name: next((each for each in several if each is not None), None) for name, several in found.items()
    }


def _read(operand, scope):
    with contextlib.suppress(KeyError):
        return scope[operand]
    return True if operand == "true" else int(operand) if operand.isdigit() else operand.strip("'")
