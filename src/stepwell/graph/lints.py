"""Warnings: what a definition may say, but probably does not mean."""

from collections.abc import Collection, Mapping, Sequence

from stepwell.graph.definition import Options
from stepwell.graph.fields import tag_of
from stepwell.graph.findings import Place
from stepwell.graph.steps.base import StepSpec
from stepwell.graph.steps.plugin import MAX_TIMEOUT_S, PluginStep, clamp_timeout_s
from stepwell.graph.steps.signal import SignalStep
from stepwell.graph.topology import Topology


def lint_options(options: Options, place: Place) -> None:
    if options.execution_timeout < 1000:
        (place / "executionTimeout").warn(
            f"is in milliseconds, so a run gets under a second; for {options.execution_timeout} s, "
            f"write {options.execution_timeout * 1000}"
        )


def lint_steps(
    steps: Sequence[StepSpec],
    places: Sequence[Place],
    variables: Sequence[Sequence[str]],
    topology: Topology,
    max_timeouts_s: Mapping[str, float],
) -> None:
    signal_steps: dict[str, str] = {}
    last_setters: dict[str, int] = {}
    for index in topology.order:
        step, place = steps[index], places[index]
        for field in ("retries", "timeout") if not step.can_retry else ():
            if getattr(step, field):
                (place / field).warn(f"is ignored on a {tag_of(type(step))} step; remove it")
        if isinstance(step, PluginStep) and step.timeout is not None:
            _lint_timeout(step.timeout, max_timeouts_s.get(step.target, MAX_TIMEOUT_S), place / "timeout")
        if isinstance(step, PluginStep) and max_timeouts_s and step.target not in max_timeouts_s:
            _lint_unknown_target(step.target, max_timeouts_s, place / "target")
        if isinstance(step, SignalStep):
            _lint_signal_name(step, signal_steps, place / "name")
        for name in variables[index]:
            other = last_setters.get(name)
            if other is not None and not topology.is_ancestor(other, of=index):
                (place / "values" / name).warn(
                    f"step '{steps[other].id}' sets it in parallel, and where both complete this value wins; "
                    "order them with dependsOn, or use two names"
                )
            last_setters[name] = index


def _lint_unknown_target(target: str, known: Collection[str], place: Place) -> None:
    if not place.is_refused:
        fix = place.findings.suggest(target, known, "the run will wait for a node that has it")
        place.warn(f"no plugin here has '{target[:200]}'; {fix}")


def _lint_signal_name(step: SignalStep, first_waiters: dict[str, str], place: Place) -> None:
    if not place.is_refused and (first := first_waiters.setdefault(step.name, step.id)) != step.id:
        place.warn(
            f"step '{first}' also waits for '{step.name}', so a signal sent twice passes both; "
            "give each step its own name"
        )


def _lint_timeout(timeout_s: float, max_timeout_s: float, place: Place) -> None:
    clamped_s = clamp_timeout_s(timeout_s, max_timeout_s)
    if clamped_s > timeout_s:
        place.warn(f"is raised to {clamped_s:g} s, the least for a plugin step; write that")
    elif clamped_s < timeout_s:
        place.warn(f"is cut to {clamped_s:g} s, unless the function declares a higher max_timeout")
