"""Convert exceptions to an HTTP status and `{"error": "..."}`."""

from collections.abc import Mapping
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from framelex.errors import BacklogFullError, BrokerUnavailableError, FramelexError, StoreFullError
from stream.app.queries.lookup import LemmaNotFoundError
from stream.app.queries.threads import StoreUnavailableError
from stream.app.submission import format_error
from stream.text.limits import TooLargeError

# The first match applies. A fixed message replaces one that could name internal addresses.
_ERROR_RESPONSES: tuple[tuple[type[Exception], int, str], ...] = (
    (LemmaNotFoundError, 404, ""),
    (BacklogFullError, 429, ""),
    (StoreFullError, 507, ""),
    (TooLargeError, 413, ""),
    (StoreUnavailableError, 503, ""),
    (BrokerUnavailableError, 503, "The broker is unavailable. Retry later."),
    (ClientDisconnect, 400, "The client disconnected before the request was complete."),
    (FramelexError, 400, ""),
)
_RETRY_AFTER_SECONDS = {429: 1, 503: 2}


def create_error_response(
    status: int, message: str, headers: Mapping[str, str] | None = None, **fields: Any
) -> Response:
    response = JSONResponse({"error": format_error(message), **fields}, status, headers)
    if status in _RETRY_AFTER_SECONDS:
        response.headers["Retry-After"] = str(_RETRY_AFTER_SECONDS[status])
    return response


async def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return create_error_response(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return create_error_response(422, " ".join(map(_format_violation, error.errors()[:5])))
    _, status, message = next(row for row in _ERROR_RESPONSES if isinstance(error, row[0]))
    return create_error_response(status, message or str(error))


def _format_violation(violation: Mapping[str, Any]) -> str:
    name = next(part for part in reversed(violation["loc"]) if isinstance(part, str))
    value = "" if violation["type"] == "missing" else f" is {str(violation['input'])[:50]!r}"
    return f"`{name}`{value}: {violation['msg'].removeprefix('Value error, ')}."


ERROR_HANDLERS: dict[Any, Any] = dict.fromkeys(
    (HTTPException, RequestValidationError, ClientDisconnect, FramelexError), _handle_error
)
