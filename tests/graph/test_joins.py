"""Joins, defaults and the `fail` step."""

import pytest

from tests.building import step
from tests.kernel.harness import compiled, start, work


def branches(join, first="{{input.k}} == 1", second="{{input.k}} != 1"):
    return [
        step("a", "set", values={"x": 1}, condition=first),
        step("b", "delay", duration="1s", condition=second),
        step("j", "set", ["a", "b"], values={"x": "{{steps.a.output.x ?? 'none'}}"}, join=join),
    ]


@pytest.mark.parametrize(("k", "x"), [(1, 1), (2, "none")])
def test_a_join_after_if_else_runs_once_with_any_and_never_by_default(k, x):
    joined = start(*branches("any"), input={"k": k}).at(1000)

    assert joined.history("j") == ["step_started", "step_completed"]
    assert joined.state.output == {"j": {"x": x}}
    assert start(*branches("all"), input={"k": k}).at(1000).statuses["j"] == "skipped"


def test_join_any_waits_for_every_dependency():
    run = start(work("a"), work("b"), work("j", ["a", "b"], join="any"))

    assert run.complete("a").running == ["b"]
    assert run.complete("b").running == ["j"]


@pytest.mark.parametrize(
    ("other", "status"),
    [
        ([work("b", condition=False)], "running"),
        ([step("b", "fail", message="no", onError="continue")], "running"),
        ([step("b", "fail", message="no")], "skipped"),
        ([step("early", "fail", message="no"), work("mid", ["early"]), work("b", ["mid"])], "skipped"),
    ],
)
def test_join_any_runs_unless_a_failure_reached_it(other, status):
    run = start(step("a", "set", values={}), *other, work("j", ["a", "b"], join="any"))

    assert run.statuses["j"] == status
    assert run.recovered(events=len(run.log) - 2).statuses["j"] == status


def test_join_any_is_skipped_when_nothing_completed():
    run = start(work("a", condition=False), work("j", ["a"], join="any"))

    assert run.skip_reasons["j"] == "dependency_skipped"


def test_join_always_runs_after_a_failure_and_the_run_still_fails():
    run = start(work("a"), work("tidy", ["a"], join="always"), work("then", ["tidy"])).fail("a")

    assert run.complete("tidy").complete("then").state.error == "step 'a' failed: boom"


@pytest.mark.parametrize(
    ("first", "second", "is_dead"),
    [
        ("{{input.k}} == 1", "{{input.k}} != 1", True),
        ("{{input.k}} == 'a'", '{{ input.k }} == "b"', True),
        ("{{input.k}} > 5", "{{input.k}} <= 5", True),
        ("{{input.k}}", "not {{input.k}}", True),
        ("{{input.k}} == true", "not ({{input.k}} == true)", True),
        ("{{input.k}} == 1", "{{input.k}} == 1.0", False),
        ("{{input.k}} == 1", "{{input.other}} != 1", False),
        ("{{input.k}} != 1", "{{input.k}} != 2", False),
        ("{{input.k}} >= 5", "{{input.k}} <= 5", False),
        ("{{input.k}} == 1 or true", "{{input.k}} != 1", False),
    ],
)
def test_validation_warns_of_a_join_that_can_never_run(first, second, is_dead):
    steps = [*branches("all", first, second), work("later", ["j"])]

    assert [w.step for w in compiled(*steps).warnings if "can never run" in w.message] == ["j"] * is_dead
    assert compiled(*branches("any", first, second)).warnings == []


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{input.absent ?? 50}}", 50),
        ("{{input.null ?? input.absent.x ?? input.zero ?? 1}}", 0),
        ("{{input.no ?? true}}", False),
        ("{{input.absent??'a ?? b'}}!", "a ?? b!"),
        ("{{input.absent ?? []}}", []),
        ("{{input.absent ?? {}}}", {}),
        ("{{input.absent ?? null}}", None),
        ("{{input.absent ?? -1.5}}", -1.5),
        ('{{input["a??b"]}}', 3),
    ],
)
def test_a_default_is_the_first_operand_that_is_neither_missing_nor_null(template, expected):
    run = start(
        step("a", "set", values={"v": template}), input={"null": None, "zero": 0, "no": False, "a??b": 3}
    )

    assert repr(run.state.output["a"]["v"]) == repr(expected)


def test_when_every_operand_is_missing_the_last_one_is_named():
    assert (
        "{{input.b}} is missing"
        in start(step("a", "set", values={"v": "{{input.a ?? input.b}}"})).state.error
    )


def test_defaults_work_in_conditions():
    assert start(work("a", condition="{{input.n ?? 3}} > 2")).running == ["a"]


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{input.a ??}}", "something on each side"),
        ("{{input.a ?? fifty}}", "a path starts with"),
        ("{{secrets.A ?? 'x'}}", "a secret cannot be used with ??"),
    ],
)
def test_a_bad_default_is_invalid(template, message):
    (issue,) = compiled(work("a", params={"v": template})).issues

    assert message in issue.message


def test_a_fail_step_fails_with_its_message():
    run = start(
        step("stop", "fail", message="{{input.sku}} is out"), work("next", ["stop"]), input={"sku": "A1"}
    )

    assert (run.state.error, run.statuses["next"]) == ("step 'stop' failed: A1 is out", "skipped")


def test_the_two_sides_of_an_if_else_may_set_one_variable_with_no_warning():
    sides = [step(id, "set", values={"x": id}, condition=f"{{{{input.k}}}} == '{id}'") for id in "ab"]

    assert compiled(*sides).warnings == []
