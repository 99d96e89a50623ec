"""Query parameters that several routes share."""

# ruff: noqa: B006 (FastAPI copies a default before it passes it on.)

from collections.abc import Collection
from typing import Annotated

from fastapi import Depends, Query
from pydantic import AfterValidator, StringConstraints, WithJsonSchema

from counters.model.cue import WORD_CLASSES
from counters.model.entry_filter import CHANGE_KINDS, EntryFilter
from counters.model.export_formats import EXPORT_FORMATS
from counters.model.methods import METHODS
from stream.app.queries.arguments import create_filter
from stream.app.queries.paging import PageRequest
from stream.lang.registry import LANGUAGES
from stream.web.state import ServiceDep


def _restrict_to(choices: Collection[str]) -> tuple[AfterValidator, WithJsonSchema]:
    def validate_choice(value: str) -> str:
        if value not in choices:
            raise ValueError(f"Choose from: {', '.join(choices)}")
        return value

    schema = WithJsonSchema({"type": "string", "enum": list(choices)})
    return AfterValidator(validate_choice), schema


Language = Annotated[str, *_restrict_to(LANGUAGES)]
MethodName = Annotated[str, *_restrict_to(METHODS)]
WordClass = Annotated[str, *_restrict_to(WORD_CLASSES)]
ChangeKind = Annotated[str, *_restrict_to(CHANGE_KINDS)]
ExportFormat = Annotated[str, *_restrict_to(EXPORT_FORMATS)]
Word = Annotated[str, StringConstraints(max_length=200)]
Langs = Annotated[list[Language], Query(description="Only this language; repeatable.")]
WordClasses = Annotated[list[WordClass], Query(description="Only this word class; repeatable.")]
Methods = Annotated[list[MethodName], Query(description="A method; repeatable.")]
Candidates = Annotated[bool, Query(description="Also give the frames that fall short, and why.")]


async def _get_method(
    service: ServiceDep,
    method: Annotated[MethodName | None, Query(description="By default, the server's.")] = None,
) -> str:
    return method or service.default_method


async def _get_filter(
    service: ServiceDep,
    method: Methods = [],
    lang: Langs = [],
    lemma: Annotated[list[Word], Query(description="Only this lemma; repeatable.")] = [],
    pos: WordClasses = [],
    frame: Annotated[
        list[Word], Query(description="Only this frame, or frames with this slot; repeatable.")
    ] = [],
) -> EntryFilter:
    return create_filter(method or [service.default_method], lang, lemma, pos, frame)


async def _get_paging(
    offset: Annotated[int, Query(ge=0, le=10**9, description="`next` of the page before.")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most items to give.")] = 50,
) -> PageRequest:
    return PageRequest(offset, limit)


MethodDep = Annotated[str, Depends(_get_method)]
FilterDep = Annotated[EntryFilter, Depends(_get_filter)]
PagingDep = Annotated[PageRequest, Depends(_get_paging)]
