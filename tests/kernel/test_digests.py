"""A digest is the same in every process, and differs where the data does."""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import pydantic

from stepwell.core.digests import digest


@dataclass(frozen=True)
class Key:
    name: str


class Model(pydantic.BaseModel):
    tags: set[str]


def awkward(word):
    words = {f"{word}{n}" for n in range(20)}
    return [
        words,
        dict.fromkeys(words, 1),
        {1: words},
        {(word, 1): 2},
        {Key(each) for each in words},
        Model(tags=words),
        {1, *words},
        [threading.Lock(), word],
        f"{word}\udc59",
        [10**5000, word],
        Path(word),
    ]


def test_sets_and_odd_keys_have_one_digest_whatever_the_order_of_hashes():
    program = "from tests.kernel.test_digests import *; print(*map(digest, awkward('a')))"
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": seed},
            text=True,
        )
        for seed in "123"
    }

    assert [line.split() for line in printed] == [list(map(digest, awkward("a")))]


def test_other_data_has_another_digest():
    values = [*awkward("a"), *awkward("b"), 1, 1.5, "1", True, None, [], {}]

    assert len(set(map(digest, values))) == len(values)
