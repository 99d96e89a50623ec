"""A batch of documents under construction, and the interface of a job's input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from stream.brokers.messages import BATCH_CHARACTERS
from stream.text.document import Document

_MAX_DOCUMENTS = 2000


@dataclass(slots=True)
class Batch:
    documents: list[Document] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    methods: tuple[str, ...] = ()  # If empty, the command's methods apply.
    is_archived: bool = False
    digests: list[int] = field(default_factory=list)  # Of the archive records that were read.
    text_length: int = 0

    def __bool__(self) -> bool:
        return bool(self.documents or self.skipped)

    def add_document(self, document: Document) -> None:
        self.documents.append(document)
        self.text_length += len(document.text)

    def is_full(self) -> bool:
        return self.text_length >= BATCH_CHARACTERS or len(self.documents) >= _MAX_DOCUMENTS


class BatchSource(Protocol):
    total_bytes: int | None
    read_bytes: int
    problem_count: int

    def iter_batches(self) -> Iterator[Batch]:
        """Yield the input. While it waits, empty batches let the job check its workers."""
