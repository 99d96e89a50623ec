"""Lookup and search."""

# ruff: noqa: B006 (FastAPI copies a default before it passes it on.)

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query

from stream.app.queries import lookup
from stream.app.queries.arguments import create_filter
from stream.app.queries.index import EntryOrder
from stream.app.queries.lookup import MAX_EXAMPLES, LookupRequest
from stream.web import models
from stream.web.models import Page
from stream.web.parameters import (
    Candidates,
    FilterDep,
    Langs,
    Language,
    MethodDep,
    PagingDep,
    Word,
    WordClasses,
)
from stream.web.routes import SparseRoute
from stream.web.state import ServiceDep

router = APIRouter(tags=["Lexicon"], route_class=SparseRoute)
Headword = Annotated[Word, Path(description="A lemma, or an inflected form of one.")]


@router.get("/v1/lexicon/{lang}/{lemma}", name="look_up", response_model=models.LookupResult)
async def lookup_lemma(
    service: ServiceDep,
    lang: Language,
    lemma: Headword,
    method: MethodDep,
    pos: WordClasses = [],
    candidates: Candidates = False,
    examples: Annotated[int, Query(ge=0, le=MAX_EXAMPLES, description="For each frame.")] = 3,
    history: Annotated[bool, Query(description="Also give counts by date of publication.")] = False,
) -> Any:
    """A lemma's entries, with fillers and examples."""
    request = LookupRequest(lemma, method, [lang], pos, candidates)
    entries = await service.run_query(
        lookup.lookup_word, request, examples, max_lemmas=1, include_history=history
    )
    return {"lang": lang, "lemma": entries[0].lemma, "method": method, "entries": entries}


@router.get(
    "/v1/lexicon/{lang}/{lemma}/examples",
    name="examples",
    response_model=Page[models.FramedExample],
)
async def list_examples(
    service: ServiceDep,
    lang: Language,
    lemma: Headword,
    method: MethodDep,
    paging: PagingDep,
    pos: WordClasses = [],
    frame: Annotated[Word, Query(description="Only this frame, which may be a candidate.")] = "",
) -> Any:
    """All the sentences that are kept for a lemma, the best of each frame first."""
    request = LookupRequest(lemma, method, [lang], pos)
    pairs = await service.run_query(lookup.list_examples, request, frame)
    items = [each._asdict() | {"pos": entry.pos, "frame": entry.frame} for entry, each in pairs]
    return paging.select_page(items)


@router.get("/v1/search", name="search", response_model=Page[models.Match])
async def search_lemmas(
    service: ServiceDep,
    method: MethodDep,
    paging: PagingDep,
    q: Annotated[Word, Query(description="The start of a lemma, or an inflected form.")] = "",
    lang: Langs = [],
    pos: WordClasses = [],
) -> Any:
    """Find lemmas: whole words first, then the commonest. Prefixes ignore case and accents."""
    return await service.search_lemmas(q, create_filter([method], lang, word_classes=pos), paging)


@router.get("/v1/entries", name="entries", response_model=Page[models.Entry])
async def list_entries(
    service: ServiceDep,
    entry_filter: FilterDep,
    paging: PagingDep,
    exact: Annotated[bool, Query(description="Take `frame` as a whole frame only.")] = False,
    order: EntryOrder = "count",
) -> Any:
    """Search by frame: `pos=verb&frame=pp:auf:acc` gives all verbs with auf + Akk."""
    index = await service.change_log.sync_index()
    return index.list_entries(entry_filter, order, paging, exact=exact)


@router.get("/v1/frames", name="frames", response_model=Page[models.FrameSummary])
async def list_frames(service: ServiceDep, entry_filter: FilterDep, paging: PagingDep) -> Any:
    """The frames in the lexicon, those with the most lemmas first."""
    return (await service.change_log.sync_index()).list_frames(entry_filter, paging)
