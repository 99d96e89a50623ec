"""HTTP/1.1 with a timeout for request headers, which uvicorn lacks."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

HEADER_TIMEOUT_SECONDS = 10


class HeaderTimeoutProtocol(H11Protocol):
    """Closes a connection that completes no request header within the timeout.

    The timer starts on connecting and after each response. Unlike uvicorn's keep-alive timer,
    incoming bytes do not cancel it. h11, unlike httptools, also limits the size of headers.
    """

    _header_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_timer()

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._restart_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_timer()
        super().connection_lost(exc)

    def _restart_timer(self) -> None:
        self._cancel_timer()
        self._header_timer = self.loop.call_later(HEADER_TIMEOUT_SECONDS, self._close_if_idle)

    def _cancel_timer(self) -> None:
        if self._header_timer:
            self._header_timer.cancel()

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
