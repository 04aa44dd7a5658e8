"""uvicorn, with a time limit on a request's headers, which it lacks."""

from typing import Any

import uvicorn
from uvicorn.protocols.http.auto import AutoHTTPProtocol

_HEADER_SECONDS = 10
_SHUTDOWN_SECONDS = 5


class _Protocol(AutoHTTPProtocol):  # type: ignore[misc, valid-type]
    """uvicorn's own timer starts only after an answer, and any byte stops it for good."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._header_timer = self.loop.call_later(_HEADER_SECONDS, self._close_if_idle)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._header_timer.cancel()
        self._header_timer = self.loop.call_later(_HEADER_SECONDS, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()


def make_server(app: Any, **settings: Any) -> uvicorn.Server:
    settings |= {"log_level": "warning", "timeout_graceful_shutdown": _SHUTDOWN_SECONDS}
    return uvicorn.Server(uvicorn.Config(app, http=_Protocol, **settings))
