"""Random JSON pipelines, with every kind of step that needs no network, and the options that shape a run."""

import itertools

from stepwell import Plugin, StepContext
from tests.building import pipeline, step
from tests.simulation.effects import TIMEOUT_S, Act, random_script
from tests.simulation.workloads.base import TIMED_SIGNAL, UNTIMED_SIGNAL, succeeds
from tests.simulation.workloads.graph_results import Reference

_KINDS = {"plugin": 20, "set": 3, "delay": 3, "signal": 6, "approval": 5, "pipeline": 5, "fail": 2}
_GROUPS = {"map": 5, "loop": 3}
_RARE = "rare/perform"
_MAX_DEPTH = 2
_LIMITS = {"maxEvents": (5, 9, 14, 23), "executionTimeout": (200, 1000, 3000)}


class Graphs:
    def __init__(self, rng):
        self._rng = rng
        self._pipelines = {}
        self._ids = (f"s{number}" for number in itertools.count())
        self._rates = [
            {"key": key, "limit": rng.randint(1, 3), "per": rng.choice((0.1, 0.6, 2))} for key in "ab"
        ]
        self._undo_share, self._rate_share = rng.choice((0, 0.3, 0.8)), rng.choice((0, 0.2, 0.6))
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
        rng = self._rng
        name, input = rng.choice(list(self._pipelines)), {"flag": rng.random() < 0.7, "key": rng.choice("xy")}
        source = name if rng.random() < 0.8 else self._pipelines[name]
        return lambda engine, **options: engine.pipelines.run(source, input, **options)

    def new_retry(self, run, rng):
        start = {"from_step": rng.choice(run.definition["steps"])["id"]} if rng.random() < 0.2 else {}
        return start | ({"definition": _fixed(run.definition, rng)} if rng.random() < 0.7 else {})

    def needs_all_code(self, run):
        return _RARE in str(run.definition)

    def expected(self, run, history):
        return Reference(run, history).result()

    def _pipeline(self, name):
        """Return a random pipeline.

        It starts only pipelines that were defined earlier, so there is no cycle.
        """
        rng = self._rng
        options = {"concurrency": rng.choice((1, 2, 4)), "maxConcurrentRuns": rng.choice((1, 1, 2, 10))}
        if rng.random() < 0.3:
            options["concurrencyKey"] = "{{input.key ?? 'x'}}"
        else:
            options["holdTurn"] = rng.random() < 0.2
        options |= {limit: rng.choice(values) for limit, values in _LIMITS.items() if rng.random() < 0.08}
        definition = pipeline(*self._steps(0, [], []), name=name, options=options)
        if self._pipelines and rng.random() < 0.3:
            definition["onFailure"] = rng.choice(list(self._pipelines))
        return definition

    def _steps(self, depth, outside, names):
        """Return random steps, which may read the outer step ids in `outside` and variables such as `item` in
        `names`.
        """
        rng, steps = self._rng, []
        for _ in range(rng.randint(1, (5, 2, 2)[depth])):
            after = rng.sample(steps, min(len(steps), rng.choice((0, 1, 1, 2))))
            steps.append(self._step([each["id"] for each in after], depth, outside, names))
        return steps

    def _step(self, after, depth, outside, names):
        rng, step_id, readable = self._rng, next(self._ids), after + outside
        kinds = _KINDS | (_GROUPS if depth < _MAX_DEPTH else {})
        (kind,) = rng.choices(list(kinds), list(kinds.values()))
        if kind == "pipeline" and (not self._pipelines or depth == _MAX_DEPTH):
            kind = "plugin"
        fields = (
            self._group(kind, depth, readable, names)
            if kind in _GROUPS
            else self._leaf(kind, readable, names)
        )
        if after and rng.random() < 0.35:
            fields["join"] = rng.choice(("any", "any", "always"))
        conditions = [
            "{{input.flag}} == true",
            *(f"{{{{steps.{key}.status}}}} == 'completed'" for key in after),
        ]
        if rng.random() < (0.7 if kind == "fail" else 0.2):
            fields["condition"] = rng.choice(conditions + ["{{index}} == 1"] * 3 * bool(depth))
        if rng.random() < 0.25:
            fields["onError"] = "continue"
        if kind != "fail" and rng.random() < self._undo_share:
            fields["undo"] = {"type": "plugin", **self._call([step_id, *readable])}
        return step(step_id, kind, after, **fields)

    def _group(self, kind, depth, readable, names):
        rng = self._rng
        names = sorted({*names, "index", "item" if kind == "map" else "previous"})
        fields = {"steps": self._steps(depth + 1, readable, names)}
        if rng.random() < 0.5:
            fields["output"] = self._values([each["id"] for each in fields["steps"]], names)
        if kind == "loop":
            until = {"until": f"{{{{index}}}} == {rng.randint(0, 2)}"} if rng.random() < 0.5 else {}
            return fields | until | {"maxIterations": rng.randint(1, 3)}
        items = list("abc"[: rng.choice((0, 1, 2, 2, 3, 3))])
        return fields | {
            "items": items,
            "concurrency": rng.randint(1, 3),
            "maxFailures": rng.choice((0, 0, 1)),
        }

    def _leaf(self, kind, readable, names):
        rng = self._rng
        match kind:
            case "plugin":
                return self._call(readable)
            case "set":
                return {"values": self._values(readable, names)}
            case "delay":
                return {"duration": rng.choice(("1ms", "40ms", "500ms", "2s"))}
            case "fail":
                return {"message": "on purpose"}
            case "pipeline":
                input = {"flag": "{{input.flag ?? false}}", "key": "{{input.key ?? 'y'}}"}
                waits = {"wait": True, **self._wait_options(0.3)} if rng.random() < 0.7 else {}
                return {"name": rng.choice(list(self._pipelines)), "input": input, **waits}
            case "approval":
                return {"message": "Go on?", **self._wait_options(0.6)}
            case _ if rng.random() < 0.4:
                return {"name": UNTIMED_SIGNAL}
            case _:
                return {"name": TIMED_SIGNAL, **self._wait_options(1)}

    def _call(self, readable):
        rng, retries = self._rng, self._rng.choice((0, 1, 2))
        given = {key: f"{{{{steps.{key}.output ?? null}}}}" for key in readable}
        fields = {
            "target": _RARE if rng.random() < 0.1 else "common/perform",
            "params": {"script": random_script(rng, retries + 1), "given": given},
            "retries": retries,
            "timeout": TIMEOUT_S,
        }
        if rng.random() < 0.4:
            kind, delay = rng.choice(("linear", "exponential")), rng.choice((0, 0.05, 0.5))
            fields["backoff"] = {"type": kind, "delay": delay, "max": 0.8, "jitter": rng.choice((0, 0.5))}
        if rng.random() < self._rate_share:
            fields["rateLimit"] = rng.choice(self._rates)
        return fields

    def _wait_options(self, share_timed):
        rng = self._rng
        timeout = {"timeout": rng.choice((0.1, 0.5, 1, 1.5))} if rng.random() < share_timed else {}
        return {"retries": rng.choice((0, 0, 1)), **timeout}

    def _values(self, readable, names):
        firsts = "".join(f"steps.{key}.output ?? " for key in readable)
        return {"first": f"{{{{{firsts or 'input.nothing ?? '}'none'}}}}"} | {
            n: f"{{{{{n}}}}}" for n in names
        }


def _fixed(spec, rng):
    """Return a copy of a pipeline or step with most of its failures fixed, and a few other changes."""
    if "steps" in spec:
        return spec | {"steps": [_fixed(each, rng) for each in spec["steps"]]}
    if spec["type"] == "plugin":
        script = spec["params"]["script"]
        if rng.random() < (0.15 if succeeds(script) else 0.8):
            return spec | {"params": spec["params"] | {"script": [Act.SUCCEED, *script]}}
    elif spec["type"] == "fail" and rng.random() < 0.7:
        return spec | {"condition": "{{input.key}} == 'z'"}
    elif spec["type"] == "approval" and rng.random() < 0.15:
        return spec | {"message": f"{spec['message']} Really?"}
    return spec | {"description": "Changes nothing"} if rng.random() < 0.2 else spec
