"""Export the lexicon as a file."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from counters.model.export_formats import EXPORT_FORMATS
from stream.app.queries import reports
from stream.web.parameters import Candidates, ExportFormat, FilterDep
from stream.web.state import ServiceDep

router = APIRouter(tags=["Lexicon"])


@router.get(
    "/v1/export",
    name="export",
    response_class=StreamingResponse,
    responses={200: {"content": {each.media_type: {} for each in EXPORT_FORMATS.values()}}},
)
async def export_lexicon(
    service: ServiceDep,
    entry_filter: FilterDep,
    format: ExportFormat = "jsonl",
    candidates: Candidates = False,
    examples: Annotated[bool, Query(description="Include example sentences.")] = True,
) -> StreamingResponse:
    """One snapshot of one method's lexicon. The header `Framelex-Cursor` holds its cursor."""
    # The file is complete before the response starts, so a failure cannot truncate an export.
    file = TemporaryFile()  # noqa: SIM115
    options = {"include_candidates": candidates, "include_examples": examples}
    cursor = await service.run_scan(reports.export_lexicon, file, format, entry_filter, **options)
    [method], (media_type, suffix) = entry_filter.methods, EXPORT_FORMATS[format]
    headers = {
        "Content-Length": str(file.seek(0, 2)),
        "Content-Disposition": f'attachment; filename="framelex-{method}-{cursor}{suffix}"',
        "Framelex-Cursor": cursor,
    }
    return StreamingResponse(_read_blocks(file), headers=headers, media_type=media_type)


def _read_blocks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 18):
            yield block
