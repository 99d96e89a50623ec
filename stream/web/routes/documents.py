"""Submit text for counting, or analyze it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse, Response

from framelex.errors import FramelexError
from stream.app.submission import format_error
from stream.text.document import Document
from stream.text.limits import MAX_REQUEST_BYTES, MEBIBYTE, TooLargeError
from stream.web import models
from stream.web.errors import create_error_response
from stream.web.parameters import MethodDep
from stream.web.state import StateDep

MAX_ANALYSIS_BYTES = MEBIBYTE
_DOCUMENT = models.Document.model_json_schema()

router = APIRouter(tags=["Text"])


def _describe_body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


@router.post(
    "/v1/documents",
    name="add_documents",
    status_code=202,
    response_model=models.SubmissionResult,
    openapi_extra=_describe_body({"anyOf": [_DOCUMENT, {"type": "array", "items": _DOCUMENT}]}),
)
async def add_documents(
    request: Request,
    state: StateDep,
    backfill: Annotated[
        bool, Query(description="Queue behind live text, and leave undated documents undated.")
    ] = False,
) -> Response:
    """Count one document or a list of them. The answer comes once they are durable.

    After 429 or 503, send the same request again: a sentence counts only once.
    """
    async with state.body_reader.read_body(request, MAX_REQUEST_BYTES) as body:
        results = await state.service.submit_json(body, "backfill" if backfill else "live")
    accepted_count = sum(isinstance(result, Document) for result in results)
    content = {"accepted": accepted_count, "items": list(map(_format_result, results))}
    if accepted_count:
        return JSONResponse(content, 202)
    error = results[0] if results else "The list is empty."
    status = 413 if isinstance(error, TooLargeError) else 422
    return create_error_response(status, str(error), None, **content)


def _format_result(result: Document | FramelexError) -> dict[str, str]:
    if isinstance(result, FramelexError):
        return {"error": format_error(result)}
    return {"id": result.id} if result.id else {}


@router.post(
    "/v1/analyze",
    name="analyze",
    response_model=models.Analysis,
    openapi_extra=_describe_body(models.AnalysisRequest.model_json_schema()),
)
async def analyze_text(request: Request, state: StateDep, method: MethodDep) -> Any:
    """Find the cues in some text, and store nothing. Frames hold every attached preposition."""
    async with state.body_reader.read_body(request, MAX_ANALYSIS_BYTES) as body:
        return await state.service.analyze_json(body, method)
