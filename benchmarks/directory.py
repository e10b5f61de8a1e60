"""Precision and recall of `stepwell directory generate`, with a real model, Chromium and git.

    python -m benchmarks.directory software.jsonl http://127.0.0.1:8080/v1 MODEL --out /tmp/directory

Each line of the data is a product that people have filed: {name, description, licenses, tags}. A site on
loopback is built from it, and none of its own addresses is used. The model's server speaks OpenAI's protocol.
"""

import argparse
import asyncio
import json
import os
import random
import re
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from aiohttp import web

from stepwell.directory.repository import slugify

OTHER_TOPICS = ("Games", "Money, Budgeting & Management", "Document Management - E-books", "Photo Galleries")
_MENU = '<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/shop">Shop</a></nav>'
_FOOTER = '<footer><a href="/privacy">Privacy</a> <a href="/hosting">Cheap Hosting</a></footer>'
_BLURB = (
    "<p>You can run it on your own server. Install it with Docker, or from a release archive. Questions are "
    "welcome in the issue tracker, and so are translations and patches from anyone who wants to help.</p>"
)


class Product(NamedTuple):
    name: str
    description: str
    licenses: list[str]
    tags: list[str]

    @property
    def path(self) -> str:
        return f"/p/{slugify(self.name)}"


class Site:
    """A test site: lists in three layouts with duplicates and dead links, product pages, and other topics."""

    def __init__(self, products: list[Product], topics: list[str], size: int, seed: int) -> None:
        def some(topic: str, count: int) -> list[Product]:
            filed = [each for each in products if topic in each.tags and each not in self.shown]
            self.shown += (chosen := chance.sample(filed, min(count, len(filed))))
            return chosen

        chance = random.Random(seed)
        self.shown: list[Product] = []
        self.pages: dict[str, str] = {}
        wanted = {topic: some(topic, size) for topic in topics}
        others = {topic: some(topic, 5) for topic in OTHER_TOPICS}
        strays = [each for group in others.values() for each in group]
        for each in self.shown:
            licence = f"<p>Licence: {escape(' or '.join(each.licenses))}.</p>"
            self._add(each.path, each.name, f"<p>{escape(each.description)}</p>{_BLURB}{licence}")
        for number, (topic, group) in enumerate(wanted.items()):
            # The last product is on no list, so it can be found only by its own page. The first has a dead
            # link.
            listed, half = group[:-1], len(group) // 2
            del self.pages[group[0].path]
            self._add(f"/list/{number}", f"Self-hosted {topic}", _bullets(topic, listed[: half + 1]))
            ranking = _ranking(listed[half - 1 :]) + _bullets("Other things we run", [strays[number]])
            self._add(f"/best/{number}", f"The best self-hosted {topic.lower()}", ranking)
            essay = f"<p>People have argued about {escape(topic.lower())} for many years.</p>{_BLURB}"
            self._add(f"/blog/{number}", f"A short history of {topic.lower()}", essay)
        tables = (_table(topic, group[1:4]) for topic, group in (wanted | others).items())
        self._add("/awesome", "Awesome self-hosted software", "".join(tables))
        for number, (topic, group) in enumerate(others.items()):
            self._add(f"/other/{number}", f"Self-hosted {topic}", _bullets(topic, group))
        self.truth = [each for each in self.shown if set(each.tags) & set(topics) and each.path in self.pages]

    def _add(self, path: str, title: str, body: str) -> None:
        head = f"<head><meta charset=utf-8><title>{escape(title)}</title></head>"
        self.pages[path] = f"<html>{head}<body>{_MENU}<h1>{escape(title)}</h1>{body}{_FOOTER}</body></html>"

    async def serve(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/search":
            return web.json_response({"results": self._search(request)})
        if request.path not in self.pages:
            return web.Response(status=404)
        return web.Response(text=self.pages[request.path], content_type="text/html")

    def _search(self, request: web.BaseRequest) -> list[dict[str, str]]:
        """Answer a query as SearXNG does. Any word matches, so pages on other topics come back too."""
        words = [word.removesuffix("s") for word in re.findall(r"\w{4,}", request.query["q"].lower())]
        scores = {
            path: sum(page.lower().count(word) ** 0.5 for word in words) for path, page in self.pages.items()
        }
        ranked = sorted(filter(scores.__getitem__, scores), key=lambda path: -scores[path])
        is_first_page = request.query.get("pageno", "1") == "1"
        return [{"url": f"http://{request.host}{path}", "title": path} for path in ranked if is_first_page]


def _link(product: Product) -> str:
    return f'<a href="{product.path}">{escape(product.name)}</a>'


def _bullets(heading: str, products: list[Product]) -> str:
    lines = (f"<li>{_link(each)} - {escape(each.description)}</li>" for each in products)
    return f"<h2>{escape(heading)}</h2><ul>{''.join(lines)}</ul>"


def _ranking(products: list[Product]) -> str:
    return "".join(
        f"<h2>{rank}. {escape(each.name)}</h2><p>{escape(each.description)}</p>"
        f'<p><a href="{each.path}?utm_source=best">Visit website</a></p>'
        for rank, each in enumerate(products, 1)
    )


def _table(heading: str, products: list[Product]) -> str:
    rows = (f"<tr><td>{_link(each)}</td><td>{escape(each.description)}</td></tr>" for each in products)
    return f"<h2>{escape(heading)}</h2><table>{''.join(rows)}</table>"


async def stepwell(args: argparse.Namespace, db: Path, *arguments: str) -> dict[str, Any]:
    environment = os.environ | {
        "STEPWELL_AI_BASE_URL": args.model_url,
        "STEPWELL_ALLOW_NETWORKS": "127.0.0.1/32",
        "STEPWELL_DIRECTORY_MODEL_CONCURRENCY": "1",
    }
    options = ["--model", f"openai-compatible:{args.model}", "--db", str(db), "--json"]
    command = [sys.executable, "-m", "stepwell", "directory", *arguments, *options]
    process = await asyncio.create_subprocess_exec(*command, env=environment, stdout=asyncio.subprocess.PIPE)
    output, _ = await process.communicate()
    if process.returncode:
        raise SystemExit(f"stepwell directory {arguments[0]} exited with {process.returncode}")
    result: dict[str, Any] = json.loads(output)["output"]
    return result


def score(site: Site, out: Path, topics: list[str]) -> None:
    items = [yaml.safe_load(path.read_bytes()) for path in sorted(out.glob("data/*/*.yml"))]
    by_link = {(each.name, each.path): each for each in site.shown}
    found = [
        by_link.get((item["name"], re.sub(r"^http://[^/]+|\?.*", "", item["source_url"]))) for item in items
    ]
    right = {each.name: item for each, item in zip(found, items, strict=True) if each and each in site.truth}
    filed = sum(
        right[each.name].get("category") in map(slugify, each.tags)
        for each in site.truth
        if each.name in right
    )
    print(f"precision    {len(right) / len(items):.2f}  ({len(right)} of {len(items)} published)")
    print(f"recall       {len(right) / len(site.truth):.2f}  ({len(right)} of {len(site.truth)} alive)")
    print(f"invented     {[item['name'] for each, item in zip(found, items, strict=True) if each is None]}")
    print(f"wrong        {[each.name for each in found if each and each not in site.truth]}")
    print(f"missed       {[each.name for each in site.truth if each.name not in right]}")
    print(f"categories   {filed} of {len(right)} as people filed them, under {' or '.join(topics)}")
    print(f"screenshots  {len(list(out.glob('data/*/*.png')))}")


async def main(args: argparse.Namespace) -> None:
    rows = map(json.loads, args.data.read_text().splitlines())
    products = [Product(*(row[field] for field in Product._fields)) for row in rows]
    site = Site(products, args.topics, args.size, args.seed)
    runner = web.ServerRunner(web.Server(site.serve))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    search = f"--search=searxng:http://127.0.0.1:{runner.addresses[0][1]}"
    prompt = f"Self-hosted {' and '.join(args.topics).lower()}"
    options = [search, "--max-queries=3", "--max-results=20", "--max-pages=20", "--badges", "--screenshots"]
    try:
        with tempfile.TemporaryDirectory() as folder:
            started_s = time.monotonic()
            result = await stepwell(
                args, Path(folder, "db"), "generate", prompt, f"--out={args.out}", *options
            )
            elapsed_s = time.monotonic() - started_s
    finally:
        await runner.cleanup()
    cost = result["cost"]
    print(f"model        {args.model}\nprompt       {prompt}")
    print(f"run          {elapsed_s:.0f} s, {cost['calls']} model calls")
    print(f"tokens       {cost['inputTokens']:,} in, {cost['outputTokens']:,} out")
    score(site, args.out, args.topics)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("model_url")
    parser.add_argument("model")
    parser.add_argument("--out", type=Path, required=True, help="a new folder, for the directory")
    parser.add_argument("--topics", nargs="+", default=["Wikis", "Feed Readers"], help="tags in the data")
    parser.add_argument("--size", type=int, default=12, help="products for each topic")
    parser.add_argument("--seed", type=int, default=1)
    if (arguments := parser.parse_args()).out.exists():
        parser.error(f"{arguments.out} exists; name a new folder")
    asyncio.run(main(arguments))
