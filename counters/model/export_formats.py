"""The export formats, by name."""

from typing import NamedTuple


class ExportFormat(NamedTuple):
    media_type: str
    suffix: str


EXPORT_FORMATS = {
    "jsonl": ExportFormat("application/x-ndjson", ".jsonl"),
    "csv": ExportFormat("text/csv; charset=utf-8", ".csv"),
    "tsv": ExportFormat("text/tab-separated-values; charset=utf-8", ".tsv"),
    "sqlite": ExportFormat("application/vnd.sqlite3", ".sqlite"),
    "tei": ExportFormat("application/tei+xml", ".xml"),
}
