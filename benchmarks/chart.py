"""Draws a benchmark run as SVG: a panel of bars for each column, best first, on a linear scale from zero.

The chart has its own background, because an image cannot tell whether the page is light or dark.
"""

from html import escape

from benchmarks.benchmark_run import COLUMNS, BenchmarkRun, Column
from benchmarks.setups import SETUPS, Setup
from benchmarks.table import show

ACROSS = 2
MARGIN_PX = 20
LABEL_PX, BAR_PX, FIGURE_PX = 195, 175, 70
ROW_PX, HEAD_PX = 19, 40
PANEL_WIDTH_PX = LABEL_PX + BAR_PX + FIGURE_PX
PANEL_HEIGHT_PX = HEAD_PX + ROW_PX * len(SETUPS) + MARGIN_PX
STYLE = """
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 13px; font-weight: 600 } .hint { fill: #59636e } text.ours { font-weight: 600 }
.page { fill: #ffffff } rect.ours { fill: #0969da } rect.peer { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .hint { fill: #9198a1 }
  .page { fill: #0d1117 } rect.ours { fill: #4493f8 } rect.peer { fill: #6e7681 }
}
"""


def chart(benchmark_run: BenchmarkRun) -> str:
    panels = [_panel(column, figures) for column in COLUMNS if (figures := benchmark_run.column(column))]
    width = 2 * MARGIN_PX + ACROSS * PANEL_WIDTH_PX
    height = MARGIN_PX + -(-len(panels) // ACROSS) * PANEL_HEIGHT_PX
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}" role="img">',
        "<title>Stepwell beside its peers, on each workload</title>",
        f"<style>{STYLE}</style>",
        f'<rect class="page" width="{width}" height="{height}" rx="8"/>',
    ]
    for index, panel in enumerate(panels):
        down, across = divmod(index, ACROSS)
        x, y = MARGIN_PX + across * PANEL_WIDTH_PX, MARGIN_PX + down * PANEL_HEIGHT_PX
        lines += [f'<g transform="translate({x} {y})">', *panel, "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _panel(column: Column, figures: dict[Setup, float]) -> list[str]:
    lines = [
        f'<text class="title" y="12">{escape(column.title)}</text>',
        f'<text class="hint" y="28">{"Longer" if column.higher_is_better else "Shorter"} is better</text>',
    ]
    for row, setup in enumerate(sorted(figures, key=figures.__getitem__, reverse=column.higher_is_better)):
        side = "ours" if setup.is_ours else "peer"
        y, length = HEAD_PX + row * ROW_PX, max(1, round(BAR_PX * figures[setup] / max(figures.values())))
        lines += [
            f'<text class="{side}" y="{y + 11}">{escape(setup.title)}</text>',
            f'<rect class="{side}" x="{LABEL_PX}" y="{y}" width="{length}" height="13"/>',
            f'<text class="{side}" x="{LABEL_PX + length + 5}" y="{y + 11}">{show(figures[setup])}</text>',
        ]
    return lines
