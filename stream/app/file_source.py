"""Read a command's input in a thread of its own, and hand it over in batches."""

import logging
import queue
import threading
from collections.abc import Iterator, Sequence

from stream.brokers.batch import Batch
from stream.sources.files.options import ReadOptions
from stream.sources.files.reading import get_total_size, read_documents
from stream.text.document import Document, Problem

__all__ = ["FileSource", "ReadOptions"]

_IDLE_SECONDS = 0.1
_MAX_LOGGED_PROBLEMS = 100

log = logging.getLogger(__name__)


class FileSource:
    def __init__(self, paths: Sequence[str], options: ReadOptions) -> None:
        self._paths, self._options = paths, options
        self.total_bytes = get_total_size(paths)
        self.read_bytes = self.problem_count = 0
        self._batch, self._lock = Batch(), threading.Lock()
        self._full_batches: queue.Queue[Batch | BaseException | None] = queue.Queue(2)

    def iter_batches(self) -> Iterator[Batch]:
        """Yield a batch when it is full or the input pauses, and empty ones while it is idle."""
        threading.Thread(target=self._read_files, daemon=True).start()
        while True:
            try:
                item = self._full_batches.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                # Only a pipe pauses for long. A slow file is better sent in full batches.
                yield self._take_batch() if self.total_bytes is None else Batch()
                continue
            if isinstance(item, BaseException):
                raise item
            yield self._take_batch() if item is None else item
            if item is None:
                return

    def _take_batch(self) -> Batch:
        with self._lock:
            batch, self._batch = self._batch, Batch()
        return batch

    def _read_files(self) -> None:
        try:
            for path in self._paths:
                for item in read_documents(path, self._options, self._add_read_bytes):
                    if self._add_item(item):
                        self._full_batches.put(self._take_batch())
            self._full_batches.put(None)
        except BaseException as error:
            self._full_batches.put(error)

    def _add_read_bytes(self, size: int) -> None:
        self.read_bytes += size

    def _add_item(self, item: Document | Problem) -> bool:
        """Add to the batch, and return whether it is full."""
        if isinstance(item, Problem):
            self.problem_count += 1
            if self.problem_count <= _MAX_LOGGED_PROBLEMS:
                log.warning("%s", f"{item.location}: {item.reason}. {item.detail}".rstrip())
            elif self.problem_count == _MAX_LOGGED_PROBLEMS + 1:
                log.warning("Further problems are only counted.")
        with self._lock:
            if isinstance(item, Problem):
                self._batch.skipped[item.reason] += 1
            else:
                self._batch.add_document(item)
            return self._batch.is_full()
