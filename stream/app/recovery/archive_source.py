"""The archive as the input of a job."""

from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path

from counters.jobs.recount_settings import RecountSettings
from counters.store.connection import Store
from counters.store.ledger import Ledger
from stream.archive.files import get_archive_directory
from stream.archive.records import Record, read_records
from stream.brokers.batch import Batch


class ArchiveSource:
    """Each pass yields the records that the passes before it have not."""

    problem_count = 0

    def __init__(
        self,
        store: Store,
        data_directory: Path,
        settings: RecountSettings,
        counted_digests: Set[int] = frozenset(),
        selected_digests: Set[int] | None = None,
    ) -> None:
        self._ledger, self._directory = Ledger(store), get_archive_directory(data_directory)
        self._settings, self._counted_digests = settings, counted_digests
        self._selected_digests = selected_digests
        self._offsets: Counter[str] = Counter()
        self.read_digests: set[int] = set()
        self.read_bytes = 0
        self.total_bytes: int | None = self.get_unread_bytes()

    def get_unread_bytes(self) -> int:
        entries = self._ledger.get_entries().items()
        return sum(max(entry.length - self._offsets[name], 0) for name, entry in entries)

    def read_new_records(self) -> Iterator[Record]:
        for name, entry in self._ledger.get_entries().items():
            for record in read_records(self._directory / name, self._offsets[name]):
                self._offsets[name] = record.end
                self.read_bytes += record.end - record.start
                if record.digest not in self.read_digests:
                    self.read_digests.add(record.digest)
                    yield record
            self._offsets[name] = max(self._offsets[name], entry.length)

    def iter_batches(self) -> Iterator[Batch]:
        """Yield full batches. The records of one have the same methods, and are all new or not."""
        batch, batch_kind = Batch(), None
        for record in self.read_new_records():
            if self._selected_digests is not None and record.digest not in self._selected_digests:
                continue
            kind = record.methods, record.digest in self._counted_digests
            if batch.is_full() or kind != batch_kind:
                yield batch
                batch, batch_kind = Batch(), kind
            self.add_record(batch, record)
        yield batch

    def add_record(self, batch: Batch, record: Record) -> None:
        batch.is_archived = True
        batch.methods = tuple(dict.fromkeys((*record.methods, *self._settings.added_methods)))
        batch.digests.append(record.digest)
        for document in record.documents:
            if document.source in self._settings.excluded_sources:
                batch.skipped["source left out"] += 1
            else:
                batch.add_document(document)
