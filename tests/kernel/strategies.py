"""Generators of JSON values."""

from hypothesis import strategies as st


def json_values(text=st.text(max_size=8)):  # noqa: B008
    scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
    return st.recursive(
        scalars | text,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(text, inner, max_size=4),
        max_leaves=10,
    )
