"""The messages between the agents, their msgpack encoding, and the names of their topics."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

import msgpack

from counters.model.sentences import PRIORITIES, Origin, Priority, SentenceBatch
from framelex.errors import FramelexError
from stream.lang.tokens import TokenArrays
from stream.text.document import Document

VERSION = 1
STAGES = {"split": "documents", "tag": "sentences", "cue": "tagged"}  # Each role's input topic.
BATCH_CHARACTERS = 100_000  # Amortizes the cost of a message without delaying live text.

# A message is a msgpack array of version, kind and fields. Its first byte cannot start UTF-8
# text, which distinguishes it from a third-party producer's message.
_FIRST_BYTE = b"\x93"


@dataclass(frozen=True, slots=True)
class DocumentBatch:
    id: str
    priority: Priority
    methods: tuple[str, ...]
    documents: list[Document]
    stats: dict[str, int]  # The sender's own counts, such as unreadable lines.
    is_archived: bool = False  # The documents were read from the archive.
    digests: Sequence[int] = ()  # Of the archive records that they come from.
    no_archive: bool = False  # The sender was given `--no-archive`.

    def count_characters(self) -> int:
        return sum(len(document.text) for document in self.documents)


@dataclass(frozen=True, slots=True)
class TaggedBatch:
    sentences: SentenceBatch
    tagged: TokenArrays
    stats: dict[str, int]  # The numbers of sentences dropped before tagging, by cause.


_KINDS: dict[type, str] = {
    DocumentBatch: "Documents",
    SentenceBatch: "Sentences",
    TaggedBatch: "TaggedSentences",
}
"""Stored in every message, so these stay when a class is renamed."""


def get_topic_name(prefix: str, role: str, priority: Priority) -> str:
    """Return the input topic of `role`. Backfills have their own, so live text overtakes them.

    >>> get_topic_name("framelex", "split", "live"), get_topic_name("framelex", "cue", "backfill")
    ('framelex-documents', 'framelex-tagged-backfill')
    """
    return f"{prefix}-{STAGES[role]}" + ("" if priority == "live" else f"-{priority}")


def list_queue_topics(prefix: str) -> list[str]:
    return [get_topic_name(prefix, role, priority) for role in STAGES for priority in PRIORITIES]


def get_changes_topic(prefix: str) -> str:
    return f"{prefix}-changes"


def is_internal_message(raw: bytes) -> bool:
    return raw.startswith(_FIRST_BYTE)


def _get_field_values(record: Any) -> list[Any]:
    return [getattr(record, field.name) for field in fields(record)]


def pack_message(message: DocumentBatch | SentenceBatch | TaggedBatch) -> bytes:
    record = (VERSION, _KINDS[type(message)], message)
    return bytes(msgpack.packb(record, default=_get_field_values, unicode_errors="replace"))


def _unpack_fields(raw: bytes, message_type: type) -> Any:
    version, kind, values = msgpack.unpackb(raw)
    if (version, kind) != (VERSION, expected_kind := _KINDS[message_type]):
        raise FramelexError(
            f"Expected {expected_kind} in format {VERSION}, not {kind} in format {version}."
        )
    return values


def read_message_id(raw: bytes) -> str:
    """Return the id of an internal message, which is its first value in every format, or ""."""
    with suppress(ValueError, TypeError, LookupError):
        first = msgpack.unpackb(raw)[2] if is_internal_message(raw) else None
        while isinstance(first, list):
            first = first[0]
        return first if isinstance(first, str) else ""
    return ""


def unpack_documents(raw: bytes) -> DocumentBatch:
    id, priority, methods, documents, stats, *options = _unpack_fields(raw, DocumentBatch)
    documents = [Document(*values) for values in documents]
    return DocumentBatch(id, priority, tuple(methods), documents, stats, *options)


def unpack_sentences(raw: bytes) -> SentenceBatch:
    return _build_sentence_batch(_unpack_fields(raw, SentenceBatch))


def unpack_tagged(raw: bytes) -> TaggedBatch:
    sentences, tagged, stats = _unpack_fields(raw, TaggedBatch)
    return TaggedBatch(_build_sentence_batch(sentences), TokenArrays(*tagged), stats)


def _build_sentence_batch(values: list[Any]) -> SentenceBatch:
    values[-1] = list(map(Origin._make, values[-1]))
    return SentenceBatch(*values)
