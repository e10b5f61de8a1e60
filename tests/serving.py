"""Runs a real Stepwell server on loopback, in this process."""

import contextlib
import itertools
from types import SimpleNamespace

from stepwell import Client, create_app
from stepwell.server.listener import bind, serving


@contextlib.asynccontextmanager
async def served(engine, port=0, **options):
    """Yield the server's `url`, an admin `token`, a `client` with that token, the `app` and the `engine`."""
    taken = {token.name for token in await engine.tokens.list(limit=1000)}
    name = next(name for number in itertools.count() if (name := f"test{number or ''}") not in taken)
    app, token = create_app(engine, **options), (await engine.tokens.create(name, "admin")).token
    with bind("127.0.0.1", port) as listening:
        async with serving(app, listening) as url, Client(url, token) as client:
            yield SimpleNamespace(url=url, token=token, client=client, app=app, engine=engine)
