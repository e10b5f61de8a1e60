import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stepwell.errors import InvalidError
from stepwell.graph.expressions.conditions import compile_condition
from tests.building import step
from tests.kernel.harness import compiled, start, work
from tests.kernel.strategies import json_values


def holds(condition, **input):
    return start(work("a", condition=condition), input=input).running == ["a"]


@pytest.mark.parametrize(
    "condition",
    [
        "1 == 1.0",
        "'1' != 1",
        "true != 1",
        "null != false",
        "-1.5e2 < -149",
        "2 >= 2 and 2 <= 2",
        "'10' < '9'",
        "9007199254740993 > 9007199254740992",
        "\"it's\\n\" != 'it'",
        "'a or b' == \"a or b\"",
        "not 1 == 2",
        "true or false and false",
        "not (not false and false)",
        "(1 or 2) == true",
        "{{input.absent.deep[0]}} == null",
        "{{trigger.type}}=='manual'",
    ],
)
def test_a_true_condition_runs_its_step_and_its_negation_does_not(condition):
    assert holds(condition)
    assert not holds(f"not ({condition})")


@pytest.mark.parametrize("value", [None, False, 0, 0.0, "", [], {}])
def test_empty_values_are_false(value):
    assert not holds("{{input.v}}", v=value)


@pytest.mark.parametrize("value", ["false", "0", -1, [None], {"": None}])
def test_all_other_values_are_true(value):
    assert holds("{{input.v}}", v=value)


@pytest.mark.parametrize(("a", "b"), [(None, 1), ("a", None), (None, None), ([1], None)])
@pytest.mark.parametrize("sign", ["<", "<=", ">", ">="])
def test_ordering_a_null_gives_false(a, sign, b):
    run = start(work("a", condition=f"{{{{input.a}}}} {sign} {{{{input.b}}}}"), input={"a": a, "b": b})

    assert run.skip_reasons == {"a": "condition"}


@pytest.mark.parametrize(("a", "b"), [("1", 2), (False, True), (True, 2), ([1], [2]), (1, {})])
@pytest.mark.parametrize("sign", ["<", "<=", ">", ">="])
def test_ordering_any_other_pair_fails_the_step_with_no_retry(a, sign, b):
    compares = work("a", condition=f"{{{{input.a}}}} {sign} {{{{input.b}}}}", retries=3)
    run = start(compares, work("b", ["a"]), input={"a": a, "b": b})

    assert run.statuses == run.recovered().statuses == {"a": "failed", "b": "skipped"}
    assert "({{input.a}}) and" in run.state.steps["a"].error


def test_a_failed_condition_can_be_continued():
    run = start(
        work("a", condition="{{input.n}} > 1", onError="continue"), work("b", ["a"]), input={"n": "2"}
    )

    assert run.running == ["b"]
    assert "add | number" in run.state.steps["a"].error


def test_an_until_that_cannot_be_evaluated_fails_its_loop():
    loop = step("l", "loop", until="{{input.n}} > 1", steps=[step("s", "set", values={})])
    run = start(loop, input={"n": "2"})

    assert run.statuses == {"l": "failed"}
    assert "until failed after 'l[0]': > cannot order a string" in run.state.steps["l"].error


def test_an_undo_whose_condition_fails_is_reported_and_the_others_still_run():
    undo = {"type": "plugin", "target": "tests/work"}
    steps = [work("a", undo=undo), work("b", ["a"], undo=undo | {"condition": "{{input.n}} > 1"})]
    run = start(*steps, work("c", ["b"]), input={"n": "2"}).complete("a").complete("b").fail("c")

    assert run.statuses["b:undo"] == "failed"
    assert run.running == ["a:undo"]


@pytest.mark.parametrize(
    ("given", "number"),
    [("5", 5), (" -0.50 ", -0.5), ("+007", 7), (".5", 0.5), ("1e3", 1000), (2.5, 2.5), (None, None)]
    + [(text, 2**64 + 1) for text in ("18446744073709551617", "18446744073709551617.00")],
)
def test_the_number_filter_reads_text_exactly(given, number):
    assert holds("{{ input.a|number }} == {{input.b}}", a=given, b=number)


@pytest.mark.parametrize("given", ["", "1,000", "1_000", "0x10", "nan", "inf", "1e999", "\u0665", True, [1]])
def test_the_number_filter_fails_the_step_for_anything_else(given):
    run = start(work("a", condition="{{input.a | number ?? 0}} > 1"), input={"a": given})

    assert "| number cannot read {{input.a}}" in run.state.steps["a"].error


@pytest.mark.parametrize(
    "condition",
    [
        "{{input.absent | number}} == null",
        "{{input.absent | number ?? 3}} == 3",
        "{{input.a ?? 3 | number}} == 5",
        "{{input.absent ?? input.a | number}} == 5",
        "{{input.absent ?? 'a|b'}} == 'a|b'",
    ],
)
def test_a_filter_applies_to_everything_before_it(condition):
    assert holds(condition, a="5")


@settings(max_examples=50)
@given(json_values())
def test_any_value_equals_itself_and_not_a_list_of_itself(value):
    assert holds("{{input.a}} == {{input.a}} and {{input.a}} != {{input.b}}", a=value, b=[value])


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        (" ", "is empty"),
        ("{{input.a}} == admin", "write {{admin}} for a path, or 'admin' for text"),
        ("input.a > 1", "write {{input.a}} for a path"),
        ("'{{input.a}}' == 'x'", "remove the quotes"),
        ("{{input.a > 1}}", "braces hold one path"),
        ("{{input.a}} | number > 1", "inside the braces"),
        ("{{input.a | int}}", "there is no filter 'int'"),
        ("{{input.a || 1}}", "write {{input.limit ?? 50}}"),
        ("{{secrets.A | number}}", "a secret cannot be used with ?? or a filter"),
        ("1 < 2 < 3", "cannot be chained"),
        ("1 = 1", "write =="),
        ("1 !== 1", "write !="),
        ("true && true", "write 'and'"),
        ("true OR true", "write 'or'"),
        ("!true", "write 'not'"),
        ("{{input.a}} == True", "write 'true'"),
        ("{{input.a}} == None", "write 'null'"),
        ("{input.a} == 1", "opens with {{"),
        ("'a == 1", "close the quote"),
        ("(true", "add the )"),
        ("(1 + 1)", "unexpected '+'"),
        ("true)", "unexpected ')'"),
        ("true and", "ends too soon"),
        ("and true", "unexpected 'and'"),
        ("1e999 > 1", "unexpected '1e999'"),
        pytest.param("1" * 5000, "unexpected '111", id="long number"),
        pytest.param("(" * 5000, "nested more than 32", id="parentheses"),
        pytest.param("not " * 5000, "nested more than 32", id="negations"),
    ],
)
def test_a_malformed_condition_is_invalid_and_the_error_gives_a_fix(condition, advice):
    [issue] = compiled(work("a", condition=condition)).issues

    assert (issue.step, issue.path) == ("a", "steps[0].condition")
    assert advice in issue.message


def test_a_long_flat_condition_is_not_too_deep():
    assert holds(" or ".join(["false"] * 5000 + ["true"]))


EXPRESSIONS = st.recursive(
    st.sampled_from(["true", "false", "1 < 2", "1 == 2"]),
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_precedence_is_that_of_python(text):
    assert compile_condition(text, None, [].append)(None) == eval(text, {"true": True, "false": False})


TOKENS = ["{{input}}", "{{", "}}", "not", "and", "or", "==", "null", "1e", "'a'", *"()<-.1'\"\\ é²"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(TOKENS), max_size=6).map("".join))
def test_any_text_is_refused_or_evaluates_to_a_scalar(text):
    with contextlib.suppress(InvalidError):
        assert isinstance(
            compile_condition(text, lambda _: lambda _: 1, [].append)(None), str | int | float | None
        )
