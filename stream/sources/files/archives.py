"""Open compressed files and archives layer by layer, without extracting them to disk."""

import bz2
import gzip
import lzma
import re
import tarfile
from collections.abc import Callable, Iterator
from compression import zstd
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZipFile

from framelex.errors import FramelexError
from stream.sources.files.source import Source

type Member = tuple[str, Callable[[], Any]]  # A path in an archive, and a function that opens it.

ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18": zstd.open,
}
_COMPRESSION_SUFFIX = re.compile(r"\.(?:gz|gzip|bz2|xz|zst|zstd)$", re.I)
_OFFICE_PARTS = frozenset(["[Content_Types].xml", "mimetype"])
_IGNORED_NAME = re.compile(
    r"\..*|__MACOSX|Thumbs\.db|desktop\.ini"
    r"|[a-z]{3}\S*_\d+[KM]-(?:words|words_pos_base|sources|co_[ns]|inv_so|inv_w|meta|import)\.\w+"
)


def is_ignored_path(path: str) -> bool:
    """Return whether `path` is hidden, or a word list or index of a Leipzig corpus."""
    return any(_IGNORED_NAME.fullmatch(part) for part in PurePosixPath(path).parts if part != "..")


def decompress_source(source: Source) -> Source | None:
    """Return the decompressed content of `source`, or None if it is not compressed."""
    for signature, open_file in _DECOMPRESSORS.items():
        if re.match(signature, source.head):
            name, file = _COMPRESSION_SUFFIX.sub("", source.name), open_file(source.open_stream())
            return Source(source.location, name, file.read1, source.options)
    return None


def is_tar_archive(source: Source) -> bool:
    return source.head[257:263] in (b"ustar\0", b"ustar ")


def iter_zip_members(file: IO[bytes]) -> Iterator[Member]:
    with ZipFile(file) as archive:
        if not _OFFICE_PARTS.isdisjoint(archive.namelist()):
            raise FramelexError("This office format is unsupported. Save it as .xlsx, CSV or text.")
        for entry in archive.infolist():
            if not entry.is_dir() and not is_ignored_path(entry.filename):
                yield entry.filename, partial(archive.open, entry)


def iter_tar_members(source: Source) -> Iterator[Member]:
    with tarfile.open(fileobj=source.open_stream(), mode="r|") as archive:
        while entry := archive.next():
            if entry.isfile() and not is_ignored_path(entry.name):
                yield entry.name, partial(archive.extractfile, entry)
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every entry.
