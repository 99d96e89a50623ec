"""Append records to archive files. Each worker writes files of its own, one a day."""

import os
import secrets
import time
import zlib
from collections.abc import Sequence
from pathlib import Path

from redis.exceptions import ResponseError

from counters.store.connection import Store
from counters.store.ledger import FileEntry, Ledger
from framelex.errors import FramelexError
from stream.archive.files import create_archive_directory, get_archive_directory, sync_path
from stream.archive.records import hash_documents
from stream.text.document import Document


class ArchiveWriter:
    def __init__(self, store: Store, store_id: str, data_directory: Path) -> None:
        self._store, self._store_id, self._data_directory = store, store_id, data_directory
        self._ledger = Ledger(store)
        self._path: Path | None = None
        self._entry = FileEntry()

    def write_record(self, frame: bytes, digest: int, documents: Sequence[Document]) -> None:
        """Return once a record is on disk and in the ledger. A repeated one is not written."""
        if self._ledger.is_archived(digest):
            return
        try:
            while not self._append_frame(frame, documents):
                self._path = None
        except PermissionError as error:
            raise FramelexError(
                f"Cannot write to {get_archive_directory(self._data_directory)}: "
                f"{error.strerror}. Name another directory with --data, or give --no-archive."
            ) from error

    def _append_frame(self, frame: bytes, documents: Sequence[Document]) -> bool:
        """Return False if the ledger's entry for the file was changed by another process."""
        path = self._select_file()
        previous = self._entry
        with path.open("ab") as file:
            file.write(frame)
            file.flush()
            os.fsync(file.fileno())
        if not previous.length:
            sync_path(path.parent)
        self._entry = FileEntry(
            previous.length + len(frame),
            zlib.crc32(frame, previous.crc32),
            previous.document_count + len(documents),
        )
        index = hash_documents(documents)
        try:
            return self._ledger.extend_entry(
                path.name, previous, self._entry, index, self._store_id
            )
        except ResponseError:
            if not previous.length and self._store.get_id() not in ("", self._store_id):
                path.unlink(missing_ok=True)  # A concurrent reset did not see this file.
            raise

    def _select_file(self) -> Path:
        """Start a new file on a new day, and if the current one was deleted or truncated."""
        name_prefix = f"{self._store_id}-{time.strftime('%Y-%m-%d')}"
        path = self._path
        if not (
            path
            and path.name.startswith(name_prefix)
            and path.is_file()
            and path.stat().st_size == self._entry.length
        ):
            name = f"{name_prefix}-{time.strftime('%H%M%S')}-{secrets.token_hex(4)}.zst"
            path = self._path = create_archive_directory(self._data_directory) / name
            self._entry = FileEntry()
        return path
