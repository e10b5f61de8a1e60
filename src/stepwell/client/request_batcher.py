"""The request batcher, which sends a worker's exchanges. Small ones made together share a request.

No exchange waits for a timer or for another request. If a shared request fails for any reason, each of its
exchanges is sent again alone, so that an error reaches only the run that caused it.
"""

import asyncio
import contextlib

from stepwell.client.transport import Transport
from stepwell.engine.jobs import Jobs
from stepwell.errors import StepwellError
from stepwell.workflows.protocol import EXCHANGES_PER_REQUEST, Exchange, News

SHARED_BYTES = 2**13
"""The largest size of a batched exchange's commands, which keeps a full request under a megabyte."""


class _Batch:
    def __init__(self, transport: Transport) -> None:
        self.exchanges: list[Exchange] = []
        self.is_open = True
        self.waiters = 0
        self.answers = asyncio.create_task(self._send(transport))

    async def _send(self, transport: Transport) -> list[News | None]:
        self.is_open = False
        answers: list[News | None] = [None] * len(self.exchanges)
        if len(self.exchanges) > 1:
            with contextlib.suppress(StepwellError):
                answers = await transport.call(Jobs.exchange_all, self.exchanges)
        return answers


class RequestBatcher:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._batch: _Batch | None = None

    async def exchange(self, exchange: Exchange, *, may_share: bool) -> News:
        news: News = (may_share and await self._share(exchange)) or await self._transport.call(
            Jobs.exchange,
            exchange.lease,
            exchange.workflow,
            exchange.seen,
            exchange.commands,
            hold=exchange.hold,
        )
        return news

    async def _share(self, exchange: Exchange) -> News | None:
        batch = self._batch
        if batch is None or not batch.is_open or len(batch.exchanges) == EXCHANGES_PER_REQUEST:
            batch = self._batch = _Batch(self._transport)
        position = len(batch.exchanges)
        batch.exchanges.append(exchange)
        batch.waiters += 1
        try:
            return (await asyncio.shield(batch.answers))[position]
        finally:
            batch.waiters -= 1
            if not batch.waiters:
                batch.is_open = False
                batch.answers.cancel()
