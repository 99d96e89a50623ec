"""The format of an archive file: one checksummed zstd frame for each message of documents."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from compression import zstd
from pathlib import Path
from typing import NamedTuple

import msgpack
from xxhash import xxh3_64_digest, xxh3_64_intdigest

from stream.text.document import Document

COMPRESSION_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
HASH_BYTES = 8
_HEADER = (1, "Documents")
_DOCUMENT_FIELDS = ("text", "id", "lang", "published", "source", "url")
_FRAME_MAGIC = b"\x28\xb5\x2f\xfd"


class Record(NamedTuple):
    digest: int
    """Equal for records that differ only in their message id."""
    methods: tuple[str, ...]
    documents: list[Document]
    message_id: str
    start: int
    end: int
    """`start` and `end` are the byte offsets of its frame."""


def encode_record(
    message_id: str,
    priority: str,
    methods: Sequence[str],
    documents: Sequence[Document],
    stats: dict[str, int],
) -> tuple[bytes, int]:
    """Return the frame that stores a message, and its digest."""
    rows = [[getattr(document, name) for name in _DOCUMENT_FIELDS] for document in documents]
    fields = (message_id, priority, methods, rows, stats, False)
    payload = msgpack.packb((*_HEADER, fields), unicode_errors="replace")
    frame = zstd.compress(msgpack.packb(payload), options=COMPRESSION_OPTIONS)
    return frame, _compute_digest(payload, message_id)


def _compute_digest(payload: bytes, message_id: str) -> int:
    return xxh3_64_intdigest(payload.partition(message_id.encode())[2]) - 2**63


def hash_documents(documents: Iterable[Document]) -> bytes:
    """Return the concatenated hashes of the documents' texts, `HASH_BYTES` each."""
    return b"".join(xxh3_64_digest(d.text.encode(errors="replace")) for d in documents)


def read_records(path: Path, offset: int = 0) -> Iterator[Record]:
    """Yield every intact record from `offset` on, and skip damaged or incomplete frames."""
    if not path.is_file() or path.stat().st_size <= offset:
        return
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        while (offset := content.find(_FRAME_MAGIC, offset)) >= 0:
            try:
                with memoryview(content)[offset:] as remainder:
                    end = offset + zstd.get_frame_size(remainder)
                record = _decode_record(content[offset:end], offset)
            except zstd.ZstdError, ValueError, TypeError:
                offset += 1
            else:
                yield record
                offset = end


def _decode_record(frame: bytes, offset: int) -> Record:
    payload = msgpack.unpackb(zstd.decompress(frame))
    *_, (message_id, _, methods, rows, *_) = msgpack.unpackb(payload)
    documents = [Document(**dict(zip(_DOCUMENT_FIELDS, row, strict=True))) for row in rows]
    digest = _compute_digest(payload, message_id)
    return Record(digest, tuple(methods), documents, message_id, offset, offset + len(frame))
