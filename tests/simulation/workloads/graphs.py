"""Random JSON pipelines of plugin, set, delay, signal and child steps."""

from stepwell import Plugin, StepContext
from tests.building import pipeline, step
from tests.simulation.effects import TIMEOUT_S, random_script
from tests.simulation.workloads.base import TIMED_SIGNAL, UNTIMED_SIGNAL
from tests.simulation.workloads.graph_results import expected_result

_KINDS = {"plugin": 10, "set": 2, "delay": 2, "signal": 4, "pipeline": 2}
_RARE = "rare/perform"


class Graphs:
    def __init__(self, rng):
        self._rng = rng
        self._pipelines = {}
        for number in range(rng.randint(1, 3)):
            self._pipelines[f"p{number}"] = self._pipeline(f"p{number}")

    def code(self, perform, *, complete):
        async def call(ctx: StepContext, script, given):
            return await perform(ctx, script, given)

        plugins = [Plugin("common"), Plugin("rare")] if complete else [Plugin("common")]
        for plugin in plugins:
            plugin.function(call, name="perform")
        return {"plugins": plugins}

    async def install(self, engine):
        for definition in self._pipelines.values():
            await engine.pipelines.apply(definition)

    def new_start(self):
        name, input = self._rng.choice(list(self._pipelines)), {"flag": self._rng.random() < 0.7}
        source = name if self._rng.random() < 0.85 else self._pipelines[name]
        return lambda engine, **identity: engine.pipelines.run(source, input, **identity)

    def needs_all_code(self, run):
        return any(each.get("target") == _RARE for each in self._definition(run)["steps"])

    def expected(self, run):
        return expected_result(self._definition(run), run)

    def _definition(self, run):
        return self._pipelines[run.row["workflow_name"].removeprefix("pipeline.")]

    def _pipeline(self, name):
        rng, steps = self._rng, []
        for number in range(rng.randint(1, 6)):
            after = rng.sample(steps, min(len(steps), rng.choice((0, 1, 1, 1, 2))))
            steps.append(self._step(f"s{number}", after))
        options = {
            "concurrency": rng.choice((1, 2, 4)),
            "maxConcurrentRuns": rng.choice((1, 1, 2, 10)),
            "holdTurn": rng.random() < 0.2,
        }
        return pipeline(*steps, name=name, options=options)

    def _step(self, key, after):
        rng = self._rng
        (kind,) = rng.choices(list(_KINDS), list(_KINDS.values()))
        if kind == "pipeline" and not self._pipelines:  # Only earlier ones are started, so there is no cycle.
            kind = "plugin"
        fields = self._fields(kind, [each["id"] for each in after if "onError" not in each])
        if rng.random() < 0.15:
            fields["condition"] = "{{input.flag}}"
        elif after and rng.random() < 0.15:
            fields["condition"] = f"{{{{steps.{after[0]['id']}.status}}}} == 'completed'"
        if kind in ("plugin", "signal") and rng.random() < 0.3:
            fields["onError"] = "continue"
        return step(key, kind, [each["id"] for each in after], **fields)

    def _fields(self, kind, completed):
        rng = self._rng
        outputs, retries = {key: f"{{{{steps.{key}.output}}}}" for key in completed}, rng.choice((0, 1, 2))
        match kind:
            case "plugin":
                target = _RARE if rng.random() < 0.15 else "common/perform"
                params = {"script": random_script(rng, retries + 1), "given": outputs}
                return {"target": target, "params": params, "retries": retries, "timeout": TIMEOUT_S}
            case "set":
                return {"values": outputs}
            case "delay":
                return {"duration": rng.choice(("1ms", "40ms", "500ms", "2s"))}
            case "pipeline":
                return {"name": rng.choice(list(self._pipelines)), "input": {"flag": "{{input.flag}}"}}
            case _ if rng.random() < 0.4:
                return {"name": UNTIMED_SIGNAL}
            case _:
                return {"name": TIMED_SIGNAL, "timeout": rng.choice((0.1, 0.5, 1.5)), "retries": retries // 2}
