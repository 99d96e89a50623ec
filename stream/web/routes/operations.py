"""Health checks, status, sources, feeds and metrics."""

from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response
from prometheus_client import CONTENT_TYPE_LATEST

from stream.app import feeds
from stream.app.queries import reports
from stream.app.queries.threads import StoreUnavailableError
from stream.web import models
from stream.web.parameters import MethodDep, PagingDep
from stream.web.state import ServiceDep, StateDep

router = APIRouter(tags=["Operations"])
_NO_SECURITY: dict[str, Any] = {"security": []}


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", name="health", response_model=models.Health, openapi_extra=_NO_SECURITY)
async def check_liveness() -> Any:
    """Succeeds while the server answers. Needs no token."""
    return {"status": "ok"}


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", name="readiness", response_model=models.Health, openapi_extra=_NO_SECURITY)
async def check_readiness(service: ServiceDep) -> Any:
    """Fails while Redis is away, no worker is up, or the backlog stands still. Needs no token."""
    if error := (await service.monitor.get_status())["trouble"]:
        raise HTTPException(503, error)
    return {"status": "ok"}


@router.get("/v1/status", name="status", response_model=models.Status)
async def get_status(state: StateDep, method: MethodDep) -> Any:
    """What has been counted, and what is still to do."""
    return await state.service.monitor.get_status(method) | {"subscribers": state.subscriber_count}


@router.get("/v1/activity", name="activity", response_model=list[models.ActivitySample])
async def list_activity(
    service: ServiceDep,
    method: MethodDep,
    since: Annotated[float, Query(description="Only after this `time`.")] = 0,
) -> Any:
    """The main figures for each second of the last ten minutes."""
    return service.monitor.list_activity(method, since)


@router.get("/v1/sources", name="sources", response_model=models.Page[models.Source])
async def list_sources(service: ServiceDep, paging: PagingDep) -> Any:
    """Where the documents came from, the largest source first."""
    return await service.run_query(reports.list_sources, paging)


@router.get("/v1/feeds", name="feeds", response_model=models.Page[models.Feed])
async def list_feeds(service: ServiceDep, paging: PagingDep) -> Any:
    """The feeds and their health, failing ones first."""
    return paging.select_page(await service.run_query(feeds.list_feeds, failing_first=True))


@router.get(
    "/metrics",
    name="metrics",
    response_class=Response,
    responses={200: {"content": {"text/plain": {}}}},
)
async def get_metrics(state: StateDep) -> Response:
    """Figures for Prometheus."""
    try:
        status = await get_status(state, "")
        feed_counts = Counter(f.state for f in await state.service.run_query(feeds.list_feeds))
    except StoreUnavailableError:
        status, feed_counts = None, Counter()
    return Response(state.metrics.render_text(status, feed_counts), media_type=CONTENT_TYPE_LATEST)
