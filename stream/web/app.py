"""Assemble the routes, the dashboard and the middleware."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles

from stream.web import models
from stream.web.auth import AuthMiddleware
from stream.web.errors import ERROR_HANDLERS
from stream.web.metrics import LatencyMiddleware
from stream.web.query import check_query_parameters
from stream.web.routes import comparisons, documents, events, exports, lexicon, operations
from stream.web.state import ServerState

_DASHBOARD = Path(__file__).with_name("dashboard")


def create_app(state: ServerState, token: str) -> FastAPI:
    # This only documents the token. AuthMiddleware checks it, for static files too.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    app = FastAPI(
        title="framelex",
        summary="A lexicon of subcategorization frames, kept current from the news.",
        version=version("framelex"),
        docs_url=None,  # FastAPI's own pages load their scripts from another site.
        redoc_url=None,
        responses={"default": {"model": models.ErrorResponse, "description": "A refusal"}},
        dependencies=[Depends(check_query_parameters), *security],
        exception_handlers=ERROR_HANDLERS,
        # A route's `name` is its operation id and its summary, which generated clients depend on.
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.server = state
    for module in (documents, lexicon, exports, events, comparisons, operations):
        app.include_router(module.router)
    app.add_route("/", lambda _: FileResponse(_DASHBOARD / "index.html"), include_in_schema=False)
    app.add_route("/docs", lambda _: RedirectResponse("./#/api"), include_in_schema=False)
    app.mount("/dashboard", StaticFiles(directory=_DASHBOARD))
    app.add_middleware(AuthMiddleware, token=token)
    app.add_middleware(LatencyMiddleware, metrics=state.metrics)
    return app
