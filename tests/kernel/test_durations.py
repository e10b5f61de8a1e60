import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stepwell.core.durations import MAX_DURATION_MS, format_duration, parse_duration_ms
from stepwell.errors import InvalidError


@pytest.mark.parametrize(
    ("duration", "expected_ms"),
    [
        (0, 0),
        (90, 90_000),
        (1.1, 1100),
        (1e-9, 1),
        ("90", 90_000),
        ("250ms", 250),
        ("0.1ms", 1),
        (".5s", 500),
        ("5m", 300_000),
        ("1.5h", 5_400_000),
        ("1h30m", 5_400_000),
        (" 1 h 30 m ", 5_400_000),
        ("1d1h1m1s1ms", 90_061_001),
        ("36500d", MAX_DURATION_MS),
    ],
)
def test_a_duration_is_read_in_milliseconds_and_never_rounded_down(duration, expected_ms):
    assert parse_duration_ms(duration) == expected_ms


@pytest.mark.parametrize(
    "duration",
    [-1, math.nan, True, "", "s", "-1s", "1h30", "1w", "1S", "1e3", "1,5s", "\u0661s", "5 minutes"],
)
def test_anything_else_is_refused_with_an_example(duration):
    with pytest.raises(InvalidError, match=r'is not a duration.*"30s"'):
        parse_duration_ms(duration)


@pytest.mark.parametrize("duration", ["36500d1ms", math.inf, 10**100])
def test_more_than_a_century_is_refused(duration):
    with pytest.raises(InvalidError, match="more than 100 years"):
        parse_duration_ms(duration)


def test_a_long_mistake_is_not_repeated_in_full():
    with pytest.raises(InvalidError) as caught:
        parse_duration_ms("x" * 100_000)

    assert len(str(caught.value)) < 200


@given(st.text("0123456789. dhms-e\n", max_size=12) | st.floats())
def test_parsing_gives_a_duration_in_range_or_a_refusal(duration):
    with contextlib.suppress(InvalidError):
        assert 0 <= parse_duration_ms(duration) <= MAX_DURATION_MS


@pytest.mark.parametrize(
    ("duration_ms", "text"),
    [(0, "0ms"), (999.7, "1.0s"), (59_999, "59.9s"), (60_000, "1m"), (5_430_000, "1h30m"), (9e7, "1d1h")],
)
def test_a_duration_is_shown_in_its_two_largest_units(duration_ms, text):
    assert format_duration(duration_ms) == text
