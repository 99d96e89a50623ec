"""Run the HTTP server and its background tasks."""

import asyncio
import gc
import resource
import socket
from collections.abc import Sequence
from contextlib import suppress

import uvicorn
import uvloop

from stream.app.service import BackgroundTask, Service
from stream.web.app import create_app
from stream.web.protocol import HeaderTimeoutProtocol
from stream.web.state import ServerState

_SHUTDOWN_GRACE_SECONDS = 1.5
_MAX_OPEN_FILES = 16_384


class _Server(uvicorn.Server):
    def __init__(self, state: ServerState, token: str) -> None:
        config = uvicorn.Config(
            create_app(state, token),
            http=HeaderTimeoutProtocol,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._state = state

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._state.shutdown_started.set()
        asyncio.get_running_loop().call_later(_SHUTDOWN_GRACE_SECONDS, self._abort_connections)
        await super().shutdown(sockets)

    def _abort_connections(self) -> None:
        """Drop the clients that have stopped reading, whose connections would never close."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def run_server(
    service: Service, listener: socket.socket, token: str, tasks: Sequence[BackgroundTask]
) -> None:
    """Serve until a signal arrives or a task fails, then raise that signal or exception."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # Each subscriber needs a descriptor; 256 is a usual limit.
        limit = _MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(_MAX_OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
    server = _Server(ServerState(service), token)
    gc.freeze()  # Imported objects are permanent, so the collector need not scan them again.
    uvloop.run(_serve_with_tasks(server, listener, [*service.background_tasks, *tasks]))


async def _serve_with_tasks(
    server: _Server, listener: socket.socket, tasks: Sequence[BackgroundTask]
) -> None:
    async def run_task(task: BackgroundTask) -> None:
        try:
            await task()
        except Exception as error:
            errors.append(error)
            server.should_exit = True

    errors: list[Exception] = []
    running_tasks = [asyncio.create_task(run_task(task)) for task in tasks]
    try:
        await server.serve([listener])
    finally:
        for running_task in running_tasks:
            running_task.cancel()
        await asyncio.wait(running_tasks)
    if errors:
        raise errors[0]
