"""`stepwell pipelines ...`"""

from argparse import Namespace

from stepwell.cli.options import existing_engine, make_engine, note_next_page
from stepwell.cli.terminal import Terminal, local_time, pretty
from stepwell.cli.validate import load_definition
from stepwell.errors import InvalidError


async def list_pipelines(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        page = await engine.pipelines.list(limit=args.limit, cursor=args.cursor)
    rows = [
        (p.name, str(p.version), "yes" if p.enabled else "no", local_time(p.updated_at), p.description or "")
        for p in page
    ]
    header = ("NAME", "VERSION", "ENABLED", "UPDATED", "DESCRIPTION")
    empty = ["No pipelines. Store one with: stepwell pipelines apply FILE"]
    terminal.result(page, terminal.table(header, rows) if rows else empty)
    note_next_page(page, terminal)
    return 0


async def show(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        pipeline = await engine.pipelines.get(args.name, version=args.version)
    terminal.note(
        f"{pipeline.name}, version {pipeline.version}, {'enabled' if pipeline.enabled else 'disabled'}"
    )
    terminal.result(pipeline, [pretty(pipeline.definition)])
    return 0


async def apply(args: Namespace, terminal: Terminal) -> int:
    """Nothing is stored unless every file is valid."""
    engine = make_engine(args)
    loaded = [await load_definition(engine, file) for file in args.files]
    files: dict[str, str] = {}
    for file, (definition, _) in zip(args.files, loaded, strict=True):
        if (first := files.setdefault(definition["name"], file)) != file:
            raise InvalidError(f"{first} and {file} both define '{definition['name']}'; rename one")
    async with engine:
        pipelines = [await engine.pipelines.apply(definition) for definition, _ in loaded]
    for _, warnings in loaded:
        for warning in warnings:
            terminal.note(warning)
    lines = [f"{pipeline.name} is at version {pipeline.version}" for pipeline in pipelines]
    terminal.result(pipelines[0] if len(pipelines) == 1 else pipelines, lines)
    return 0


async def delete(args: Namespace, terminal: Terminal) -> int:
    async with existing_engine(args, terminal) as engine:
        await engine.pipelines.delete(args.name)
    terminal.result({"name": args.name, "deleted": True}, [f"{args.name} is deleted"])
    return 0


async def enable(args: Namespace, terminal: Terminal, enabled: bool = True) -> int:
    async with existing_engine(args, terminal) as engine:
        pipeline = await engine.pipelines.update(args.name, enabled=enabled)
    terminal.result(pipeline, [f"{pipeline.name} is {'enabled' if enabled else 'disabled'}"])
    return 0


async def disable(args: Namespace, terminal: Terminal) -> int:
    return await enable(args, terminal, enabled=False)
