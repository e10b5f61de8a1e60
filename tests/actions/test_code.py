"""Which edits change a function's digest."""

import functools
import subprocess
import sys

import pytest

from stepwell.actions.signatures.code import code_digest
from stepwell.core.digests import is_same_code

SOURCE = """
def helper(n):
    return n in {"a", "b", "c"}

def function(n, scale=2):
    "It has a docstring."
    return [helper(each) * scale for each in n]

class Step:
    def run(self):
        return self.part()

    def part(self):
        return function("a")
"""


def digests(source):
    exec(compile(source, "steps.py", "exec"), names := {})
    return code_digest(names["function"]), code_digest(names["Step"]().run)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("def helper", "# A remark\n\n\ndef helper", (False, False)),
        ("It has a docstring", "It has another", (False, False)),
        ("* scale", "+ scale", (True, True)),
        ("scale=2", "scale=3", (True, True)),
        ('"c"}', '"d"}', (True, True)),
        ('function("a")', 'function("b")', (False, True)),
    ],
)
def test_a_digest_follows_a_functions_behaviour_and_not_its_formatting(old, new, changed):
    before, after = digests(SOURCE), digests(SOURCE.replace(old, new))

    assert (before[0] != after[0], before[1] != after[1]) == changed


def test_a_digest_is_the_same_in_every_process():
    script = "from tests.actions.test_code import *; print(*digests(SOURCE))"

    assert tuple(subprocess.check_output([sys.executable, "-c", script], text=True).split()) == digests(
        SOURCE
    )


def test_any_callable_has_a_digest():
    callables = [len, dict, functools.partial(digests, 1), "text".upper, pytest.raises(Exception).__class__]

    assert len({code_digest(each) for each in callables}) == len(callables)


@pytest.mark.parametrize(
    ("earlier", "is_same"),
    [
        ("abc.cpython-311", True),
        ("xyz.cpython-311", False),
        ("xyz.cpython-312", True),
        ("abc", True),
        ("xyz", False),
    ],
)
def test_digests_are_compared_unless_different_pythons_made_them(earlier, is_same):
    assert is_same_code(earlier, "abc.cpython-311") == is_same
