"""Reports on a whole store: status, sources and exports."""

from typing import BinaryIO, NamedTuple

from counters import exports
from counters.jobs import status
from counters.jobs.status import get_status as get_status
from counters.model.entry_filter import EntryFilter
from counters.store.connection import Store
from framelex.errors import FramelexError
from stream.app.queries.arguments import open_lexicon
from stream.app.queries.paging import Page, PageRequest


class Source(NamedTuple):
    source: str
    documents: int


def list_sources(store: Store, paging: PageRequest) -> Page[Source]:
    sources = map(Source._make, status.get_sources(store, paging.offset, paging.limit))
    return paging.create_page(list(sources), status.count_sources(store))


def export_lexicon(
    store: Store, /, output: BinaryIO, format: str, entry_filter: EntryFilter, **options: bool
) -> str:
    """Write a snapshot, and return its cursor. `options` are those of `counters.exports`."""
    method, *other_methods = entry_filter.methods
    if other_methods:
        raise FramelexError("An export holds one method. Request each separately.")
    lexicon = open_lexicon(store, method)
    return exports.export_lexicon(lexicon, output, format, entry_filter=entry_filter, **options)
