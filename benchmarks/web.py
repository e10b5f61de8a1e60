"""Times the web app in Chromium, on a large graph, a long log and a long list: to open, and to scroll.

python -m benchmarks.web [GRAPH.json]

The graph is a list of `{"id", "parents"}`. Without one, it makes a graph of like size and shape.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, NamedTuple

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.scratch import SCRATCH
from stepwell import Engine, Plugin, WorkflowContext, workflow
from stepwell.facades.screenshot.chromium import find_chromium

RUNS = 100_000
EVENTS = 50_000
TOKEN = os.urandom(24).hex()
# The gaps between frames, while each frame makes one move.
FRAMES = """async ([selector, move]) => {
    const [element, gaps] = [document.querySelector(selector), []];
    const box = element.getBoundingClientRect();
    const at = (x) => ({ bubbles: true, view: window, clientX: box.left + x, clientY: box.top + 8 });
    if (move === "pan") element.dispatchEvent(new MouseEvent("mousedown", at(600)));
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 120; frame++) {
        if (move === "pan") dispatchEvent(new MouseEvent("mousemove", at(600 - frame * 5)));
        else element.scrollBy(0, 120);
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    dispatchEvent(new MouseEvent("mouseup", at(0)));
    return gaps;
}"""

bench = Plugin("bench")


@bench.function
async def work() -> int:
    return 1


@workflow
async def long(ctx: WorkflowContext) -> None:
    for _ in range(EVENTS // 2 // 100):
        await asyncio.gather(*(ctx.step(work) for _ in range(100)))


class Case(NamedTuple):
    name: str
    path: str
    opened: Callable[[Page], Awaitable[object]]
    move: tuple[str, str]


def made_graph() -> list[dict[str, Any]]:
    tiles = [{"id": f"tile{n}", "parents": []} for n in range(120)]
    pairs = [{"id": f"pair{n}", "parents": [f"tile{n % 120}", f"tile{n // 16}"]} for n in range(1880)]
    fit = {"id": "fit", "parents": [pair["id"] for pair in pairs]}
    return [*tiles, *pairs, fit, *({"id": f"fix{n}", "parents": ["fit", f"tile{n}"]} for n in range(120))]


async def fill(db: Path, graph: list[dict[str, Any]]) -> None:
    call = {"type": "plugin", "target": "bench/work"}
    steps = [{"id": task["id"], "dependsOn": sorted(set(task["parents"])), **call} for task in graph]
    each = {
        "id": "each",
        "type": "map",
        "items": "{{input}}",
        "steps": [{"id": "a", **call}],
        "concurrency": 64,
    }
    async with Engine(db, plugins=[bench, long]) as engine:
        await engine.pipelines.create({"name": "graph", "steps": steps})
        await engine.pipelines.run("graph", run_id="graph")
        await engine.pipelines.run({"name": "map", "steps": [each]}, [0] * (EVENTS // 3), run_id="map")
        await engine.workflow.start("long", run_id="long")
        small = {"name": "small", "steps": [{"id": "a", **call}], "options": {"maxConcurrentRuns": 500}}
        await engine.pipelines.create(small)
        for _ in range(RUNS // 500):
            await asyncio.gather(*(engine.pipelines.run("small") for _ in range(500)))
        await engine.idle()


def cases(last_step: str) -> list[Case]:
    async def sketched(page: Page) -> None:
        await page.locator(".sketch, .react-flow__node").first.wait_for()

    async def zoomed(page: Page) -> None:
        await page.get_by_label("Find a step").fill(last_step)
        await page.locator(".react-flow__node.selected").wait_for()

    async def whole_log(page: Page) -> None:
        await page.locator(".list[data-ended=true]").wait_for()

    def then(view: str, opened: Callable[[Page], Awaitable[None]]) -> Callable[[Page], Awaitable[None]]:
        async def choose(page: Page) -> None:
            await whole_log(page)
            await page.get_by_role("button", name=view).first.click()
            await opened(page)

        return choose

    async def rows(page: Page) -> None:
        await page.locator(".rows li").first.wait_for()

    pan, scroll = (".react-flow__pane", "pan"), (".rows", "scroll")
    return [
        Case("the graph, in the builder", "/pipelines/graph", sketched, pan),
        Case("the same, zoomed to a step", "/pipelines/graph", zoomed, pan),
        Case("its run's graph", "/workflows/graph", then("Graph", sketched), pan),
        Case(f"a workflow of {EVENTS:,} events: timeline", "/workflows/long", whole_log, scroll),
        Case(f"a map of {EVENTS:,} events: log", "/workflows/map", then("Events", rows), scroll),
        Case(f"a list of {RUNS:,} runs", "/workflows", rows, scroll),
    ]


async def measure(browser: Browser, url: str, case: Case) -> str:
    """Measure a case three times, each in a new browser profile with nothing cached."""
    opens_s, gaps_ms = [], []
    for _ in range(3):
        page = await browser.new_page(viewport={"width": 1360, "height": 800})
        start = time.perf_counter()
        await page.goto(f"{url}{case.path}#token={TOKEN}")
        await case.opened(page)
        opens_s.append(time.perf_counter() - start)
        await asyncio.sleep(1)
        gaps_ms += await page.evaluate(FRAMES, case.move)
        await page.close()
    rate, slow_ms = 1000 / statistics.mean(gaps_ms), statistics.quantiles(gaps_ms, n=20)[-1]
    return f"| {case.name} | {statistics.median(opens_s):.2f} | {rate:.0f} | {slow_ms:.0f} |"


async def main(db: Path, graph: list[dict[str, Any]]) -> None:
    await fill(db, graph)
    command = [sys.executable, "-m", "stepwell", "serve", "--db", str(db), "--port=0", "--log-level=error"]
    env = os.environ | {"STEPWELL_ADMIN_TOKEN": TOKEN}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        url = server.stderr.readline().split()[-1]
        try:
            async with async_playwright() as playwright:
                browser = await playwright.chromium.launch(executable_path=find_chromium())
                print(f"| Graph of {len(graph):,} | Opens (s) | Frames a second | 95th percentile (ms) |")
                for case in cases(graph[len(graph) // 2]["id"]):
                    print(await measure(browser, url, case), flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as scratch:
        given = json.loads(Path(sys.argv[1]).read_bytes()) if sys.argv[1:] else made_graph()
        asyncio.run(main(Path(scratch, "web.db"), given))
