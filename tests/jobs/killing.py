"""Runs a real node, and kills it when the test chooses."""

import contextlib

from stepwell import Engine
from tests.runtime.processes import Processes


@contextlib.asynccontextmanager
async def node_to_kill(db, folder):
    """Start a node, and yield an engine that only observes. The node is killed when the block ends."""
    with contextlib.closing(Processes(folder, db)) as processes:
        async with Engine(db, dispatch=False) as observer:
            node = processes.node()
            yield observer
            assert node.poll() is None, processes.output(node, "err")
            await processes.kill(node)
