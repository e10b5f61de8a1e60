"""Writes a benchmark run's figures as Markdown."""

import statistics
from collections.abc import Iterable

from benchmarks.benchmark_run import COLUMNS, BenchmarkRun, Column
from benchmarks.setups import SETUPS, Setup

SIZES = (100, 1000, 10_000)
SHAPES = ("chain", "fan")


def show(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 20 else f"{figure:.2f}"


def peers_table(benchmark_run: BenchmarkRun) -> str:
    """A row for each setup, then our advantage over whichever peer is best in each column."""
    columns = {column: figures for column in COLUMNS if (figures := benchmark_run.column(column))}
    setups = [setup for setup in SETUPS if any(setup in figures for figures in columns.values())]
    rows = [
        [
            setup.title,
            *(_cell(figures.get(setup)) for figures in columns.values()),
            _cell(benchmark_run.syncs_per_step(setup)),
        ]
        for setup in setups
    ]
    for setup in setups:
        ratios = [_advantage(setup, column, figures) for column, figures in columns.items()]
        if setup.is_ours and any(ratios):
            rival = "the best peer on it" if setup.on_postgres else "the best peer"
            rows.append([f"**{setup.title}, against {rival}**", *ratios, ""])
    titles = ["", *(column.title for column in columns), "disk syncs per step in w3"]
    return _markdown(titles, rows) + _postgres_share(benchmark_run)


def per_step_table(benchmark_run: BenchmarkRun) -> str:
    rows = []
    for shape in SHAPES:
        columns = [benchmark_run.column(Column("", f"{shape}:{size}", scale=1e6 / size)) for size in SIZES]
        for setup in columns[0]:
            rows.append([f"{shape}: {setup.title}", *(_cell(figures.get(setup)) for figures in columns)])
    return _markdown(["Microseconds per step", *(f"{size:,} steps" for size in SIZES)], rows)


def _advantage(ours: Setup, column: Column, figures: dict[Setup, float]) -> str:
    rivals = [
        figure
        for setup, figure in figures.items()
        if not setup.is_ours and (setup.on_postgres or not ours.on_postgres)
    ]
    if ours not in figures or not rivals:
        return ""
    ratio = figures[ours] / max(rivals) if column.higher_is_better else min(rivals) / figures[ours]
    return f"**{ratio:.1f}x**"


def _postgres_share(benchmark_run: BenchmarkRun) -> str:
    shares = [record.figures for record in benchmark_run.records if "postgres_s" in record.figures]
    if not shares:
        return ""
    start_ms = statistics.median(share["postgres_s"] for share in shares) * 1000
    memory_mb = statistics.median(share["postgres_mb"] for share in shares)
    return f"\n\nPostgreSQL itself is about {show(start_ms)} ms of w6 and {show(memory_mb)} MB of the memory."


def _cell(figure: float | None) -> str:
    return "" if figure is None else show(figure)


def _markdown(titles: list[str], rows: Iterable[list[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in [titles, *rows])
    return "\n".join([head, f"|---{'|--:' * (len(titles) - 1)}|", *body])
