"""The state that the routes of one server share."""

import asyncio
from dataclasses import dataclass, field
from typing import Annotated, cast

from fastapi import Depends, Request

from stream.app.service import Service
from stream.web.bodies import BodyReader
from stream.web.metrics import Metrics


@dataclass(slots=True)
class ServerState:
    service: Service
    metrics: Metrics = field(default_factory=Metrics)
    body_reader: BodyReader = field(default_factory=BodyReader)
    shutdown_started: asyncio.Event = field(default_factory=asyncio.Event)
    subscriber_count: int = 0


async def _get_state(request: Request) -> ServerState:
    return cast("ServerState", request.app.state.server)


async def _get_service(request: Request) -> Service:
    return (await _get_state(request)).service


StateDep = Annotated[ServerState, Depends(_get_state)]
ServiceDep = Annotated[Service, Depends(_get_service)]
