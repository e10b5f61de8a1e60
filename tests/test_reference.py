"""The manual's generated pages match the code."""

import pytest

from scripts import reference


@pytest.mark.parametrize("columns", ["20", "200"])
@pytest.mark.parametrize("page", reference.PAGES)
def test_a_generated_page_is_current_at_any_terminal_width(page, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", columns)

    committed = (reference.FOLDER / page).read_text("utf-8")

    assert committed == reference.render(page), "run: python -m scripts.reference"
