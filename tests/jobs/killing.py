"""A real node that is killed at a moment of the test's choosing."""

import contextlib

from stepwell import Engine
from tests.runtime.processes import Processes


@contextlib.asynccontextmanager
async def doomed_node(db, folder):
    """Yields an engine that runs nothing itself. The node is killed as the block ends."""
    with contextlib.closing(Processes(folder, db)) as processes:
        async with Engine(db, dispatch=False) as observer:
            node = processes.node()
            yield observer
            assert node.poll() is None, processes.output(node, "err")
            await processes.kill(node)
