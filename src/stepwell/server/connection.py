"""One connection. uvicorn's protocol bounds neither a request's head nor a silent peer, so this one does."""

import asyncio

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from stepwell.api.refusals import Refusal, status_of
from stepwell.core.values import encode
from stepwell.errors import InvalidError, StepwellError, TooLargeError
from stepwell.store.forks import withhold_from_children

IDLE_S = 75  # Longer than most proxies and clients keep a connection, so that they close it first.
_LOOKS_PER_IDLE = 5
_MAX_HEAD_BYTES = 2**16
_MAX_HEADERS = 100
_MAX_PIPELINED = 16
_LARGE_HEAD = f"a request's URL and headers may take {_MAX_HEAD_BYTES:,} bytes, in {_MAX_HEADERS} headers"


class Connection(HttpToolsProtocol):
    """It is dropped after `IDLE_S` without a whole request in hand, or with an answer that is not read."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._fault: StepwellError | None = None
        self._head_bytes = self._unsent_bytes = self._idle_looks = 0
        self._closes = False
        self._timer = self.loop.call_later(IDLE_S / _LOOKS_PER_IDLE, self._look)
        withhold_from_children(self)  # Or its peer would not see it close while a step's child lived.

    def fileno(self) -> int:
        connected = self.transport.get_extra_info("socket")
        return -1 if connected is None or self.transport.is_closing() else int(connected.fileno())

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._fault:
            return
        self._head_bytes += len(data)  # The parser gathers a header without a word until it is whole.
        super().data_received(data)
        if self._head_bytes > _MAX_HEAD_BYTES and not self._fault:
            self._fault = TooLargeError(_LARGE_HEAD)
            self.send_400_response("")

    def on_header(self, name: bytes, value: bytes) -> None:
        self._require(len(self.headers) < _MAX_HEADERS, _LARGE_HEAD)
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if self._head_bytes > _MAX_HEAD_BYTES:  # Part of that may be its body.
            size_bytes = len(self.url) + sum(len(name) + len(value) for name, value in self.headers)
            self._require(size_bytes <= _MAX_HEAD_BYTES, _LARGE_HEAD)
        self._require(len(self.pipeline) < _MAX_PIPELINED, "too many requests were sent ahead of answers")
        self._head_bytes = self._idle_looks = 0
        super().on_headers_complete()
        # Closing while a refused body still arrives would reset the connection, and lose the refusal.
        self._closes, self.cycle.keep_alive = not self.cycle.keep_alive, True

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        if self._closes:
            self.cycle.keep_alive = False
            if self.cycle.response_complete:
                self.transport.close()

    def on_response_complete(self) -> None:
        self._idle_looks = 0
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        """In the API's own form. The peer closes, for the same reason as above."""
        self._fault = self._fault or InvalidError("the request is not valid HTTP/1.1")
        if self._is_answering:
            self.transport.abort()
            return
        body = encode(Refusal.of(self._fault))
        head = b"content-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n"
        self.transport.write(STATUS_LINE[status_of(self._fault)] + head % len(body) + body)
        try:
            self.transport.write_eof()
        except OSError:  # It has gone already.
            self.transport.abort()

    @property
    def _is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _require(self, condition: bool, otherwise: str) -> None:
        """What a parser's callback raises stops the parser, and leads to `send_400_response`."""
        if not condition:
            self._fault = TooLargeError(otherwise)
            raise self._fault

    def _look(self) -> None:
        unsent_bytes = self.transport.get_write_buffer_size()
        is_moving = unsent_bytes != self._unsent_bytes or (self._is_answering and not unsent_bytes)
        self._unsent_bytes, self._idle_looks = unsent_bytes, 0 if is_moving else self._idle_looks + 1
        if self._idle_looks > _LOOKS_PER_IDLE:
            self.transport.abort()  # `close` would wait for ever to send what is left.
        else:
            self._timer = self.loop.call_later(IDLE_S / _LOOKS_PER_IDLE, self._look)
