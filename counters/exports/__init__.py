"""Write the lexicon to a file."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from counters.exports import jsonl, sqlite, tables, tei
from counters.exports.contents import MAX_EXAMPLES, ExportContents
from counters.lexicon.reader import Lexicon
from counters.model.entry_filter import EntryFilter
from framelex.errors import FramelexError

_WRITERS: dict[str, Callable[[ExportContents, BinaryIO], None]] = {
    "jsonl": jsonl.write_jsonl,
    "csv": partial(tables.write_table, delimiter=","),
    "tsv": partial(tables.write_table, delimiter="\t"),
    "sqlite": sqlite.write_database,
    "tei": tei.write_tei,
}


def export_lexicon(
    lexicon: Lexicon,
    output: BinaryIO,
    format: str,
    *,
    include_candidates: bool = False,
    include_examples: bool = True,
    entry_filter: EntryFilter | None = None,
) -> str:
    """Write one snapshot of `lexicon` to `output`, and return its cursor."""
    if format not in _WRITERS:
        raise FramelexError(f"No format {format!r}. Choose from: {', '.join(_WRITERS)}.")
    entry_filter = entry_filter or EntryFilter()
    snapshot = lexicon.read_snapshot()
    results = lexicon.read_all_results(snapshot) if include_candidates else snapshot.results
    entries = lexicon.iter_detailed_entries(
        (pair for pair in results if entry_filter.matches_lemma(pair[0].lemma)),
        max_examples=MAX_EXAMPLES if include_examples else 0,
    )
    entries = (entry for entry in entries if entry_filter.matches_frame(entry.frame))
    contents = ExportContents(snapshot.cursor, lexicon.method, lexicon.list_languages(), entries)
    _WRITERS[format](contents, output)
    return snapshot.cursor
