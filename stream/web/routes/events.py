"""A snapshot, and the changes that keep it current."""

# ruff: noqa: B006 (FastAPI copies a default before it passes it on.)

from dataclasses import replace
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Header, Query, Response
from fastapi.concurrency import run_in_threadpool

from counters.model.entry_filter import EntryFilter
from framelex import Entry
from framelex.errors import BacklogFullError
from stream.web import models
from stream.web.event_stream import EventStream
from stream.web.parameters import ChangeKind, FilterDep
from stream.web.routes import SparseRoute
from stream.web.state import ServiceDep, StateDep

MAX_SUBSCRIBERS = 10_000

router = APIRouter(tags=["Subscribing"], route_class=SparseRoute)
Kinds = Annotated[list[ChangeKind], Query(description="Only this kind of change; repeatable.")]


async def _get_change_filter(entry_filter: FilterDep, kind: Kinds = []) -> EntryFilter:
    return replace(entry_filter, kinds=tuple(kind))


ChangeFilterDep = Annotated[EntryFilter, Depends(_get_change_filter)]


@router.get("/v1/events", name="events", response_class=EventStream)
async def stream_events(
    state: StateDep,
    entry_filter: ChangeFilterDep,
    since: Annotated[
        str, Query(description="Start after this cursor; 0 is the oldest change kept.")
    ] = "",
    snapshot: Annotated[
        bool, Query(description="At the start and after a `reset`, send every entry as `added`.")
    ] = False,
    last_event_id: Annotated[str, Header(description="Like `since`, which it overrules.")] = "",
) -> EventStream:
    """Server-sent events named `added`, `changed` and `removed`, with the entry as data.

    A client whose cursor is no longer in the log gets `reset`, and needs a new snapshot.
    """
    if state.subscriber_count >= MAX_SUBSCRIBERS:
        raise BacklogFullError(f"This server has its maximum of {MAX_SUBSCRIBERS:,} subscribers.")
    since = last_event_id or since
    updates = await state.service.subscribe_to_changes(entry_filter, since, snapshot=snapshot)
    return EventStream(state, updates)


@router.get("/v1/snapshot", name="snapshot", response_model=models.Snapshot)
async def get_snapshot(service: ServiceDep, entry_filter: FilterDep) -> Response:
    """The established entries at one instant, with the cursor to subscribe from."""
    content = (await service.change_log.take_snapshot(entry_filter))._asdict()
    option = orjson.OPT_PASSTHROUGH_DATACLASS
    body = await run_in_threadpool(orjson.dumps, content, Entry.to_dict, option)
    return Response(body, media_type="application/json")


@router.get("/v1/changes", name="latest_changes", response_model=models.Changes)
async def list_changes(
    service: ServiceDep,
    entry_filter: ChangeFilterDep,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most changes to give.")] = 50,
) -> Any:
    """The last changes, the newest first, with the cursor to subscribe from."""
    batch = await service.change_log.list_recent_changes(entry_filter, limit)
    return {"cursor": batch.cursor, "items": batch.changes}
