"""What a run of a random pipeline should come to, worked out apart from the engine's driver."""

from stepwell.kernel.events import SignalReceived
from tests.simulation.workloads.base import Result, given_up, succeeds


def expected_result(definition, run):
    steps, statuses, outputs, passed = definition["steps"], {}, {}, set()
    for step in steps:
        key, logged = step["id"], run.state.steps.get(step["id"])
        if not passed.issuperset(step.get("dependsOn", ())) or not _holds(step, run, statuses):
            statuses[key] = "skipped"
        elif (logged and given_up(logged)) or not _succeeds(step, run):
            statuses[key] = "failed"
        else:
            statuses[key] = "completed"
            outputs[key] = logged and logged.output
            if step["type"] == "set":
                outputs[key] = {source: outputs[source] for source in step["values"]}
        if statuses[key] == "completed" or (statuses[key] == "failed" and "onError" in step):
            passed.add(key)
    has_failed = any(status == "failed" and key not in passed for key, status in statuses.items())
    needed = {key for step in steps for key in step.get("dependsOn", ())}
    output = {key: value for key, value in outputs.items() if key not in needed}
    return Result("failed" if has_failed else "completed", output, statuses)


def _holds(step, run, statuses):
    if "condition" not in step:
        return True
    if "input.flag" in step["condition"]:
        return run.state.input["flag"]
    return statuses[step["dependsOn"][0]] == "completed"


def _succeeds(step, run):
    if step["type"] == "plugin":
        return succeeds(step["params"]["script"])
    if step["type"] == "signal" and "timeout" in step:
        return any(logged.event.key == step["id"] for logged in run.logged(SignalReceived))
    return True
