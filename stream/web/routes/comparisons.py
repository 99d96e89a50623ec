"""Compare two lemmas, the methods, or two periods."""

# ruff: noqa: B006 (FastAPI copies a default before it passes it on.)

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from stream.app.queries import evaluation, lookup, trends
from stream.text.limits import MEBIBYTE
from stream.web import models
from stream.web.parameters import Langs, Language, MethodDep, Methods, PagingDep, Word, WordClasses
from stream.web.routes import SparseRoute
from stream.web.state import ServiceDep, StateDep

MAX_GOLD_BYTES = 16 * MEBIBYTE

router = APIRouter(tags=["Comparing"], route_class=SparseRoute)
Period = Annotated[str, Query(description="As in 2024, 2024-03 or 2024-03-01..2024-04-15.")]


@router.get("/v1/compare", name="compare_lemmas", response_model=models.Comparison)
async def compare_lemmas(
    service: ServiceDep, lang: Language, a: Word, b: Word, method: MethodDep, pos: WordClasses = []
) -> Any:
    """The frames of the lemmas `a` and `b`, in a word class that they share if there is one."""
    first = lookup.LookupRequest(a, method, [lang], pos, include_candidates=True)
    return await service.run_query(lookup.compare_lemmas, first, first._replace(word=b))


@router.get("/v1/methods/compare", name="compare_methods", response_model=models.MethodComparison)
async def compare_methods(
    service: ServiceDep, lemma: Word, lang: Langs = [], method: Methods = []
) -> Any:
    """What each method makes of a lemma. By default, all the methods that have counted text."""
    return await service.run_query(evaluation.compare_methods, method, lemma, lang)


@router.post(
    "/v1/methods/evaluate",
    name="evaluate_methods",
    response_model=models.Scores,
    openapi_extra={"requestBody": {"required": True, "content": {"text/csv": {}}}},
)
async def evaluate_methods(request: Request, state: StateDep, method: Methods = []) -> Any:
    """Score the methods against the body: a table with the columns lemma and frame."""
    async with state.body_reader.read_body(request, MAX_GOLD_BYTES) as body:
        return await state.service.run_scan(evaluation.score_methods, method, body)


@router.get("/v1/trends", name="trends", response_model=models.Trends)
async def list_trends(
    service: ServiceDep,
    lang: Language,
    method: MethodDep,
    paging: PagingDep,
    earlier: Period = "",
    later: Period = "",
) -> Any:
    """New, rising and falling frames, the most significant first.

    By default, the newest quarter of the dated text is compared with all before it.
    """
    [report] = await service.run_scan(trends.find_trends, method, [lang], earlier, later)
    return paging.select_page(report.pop("trends"))._asdict() | report
