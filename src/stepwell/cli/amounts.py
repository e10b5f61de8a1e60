"""Parses amounts as people write them, such as $1.50 and 10,000."""

import re
from argparse import ArgumentTypeError

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def dollars(text: str) -> float:
    try:
        return float(_ungrouped(text.removeprefix("$")))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an amount of dollars, such as 2.50") from None


def tokens(text: str) -> int:
    try:
        return int(_ungrouped(text))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a whole number, such as 10,000") from None


def _ungrouped(text: str) -> str:
    """Only commas between thousands are dropped, so that 1,5 is never taken for 15."""
    return text.replace(",", "") if _GROUPED.fullmatch(text) else text
