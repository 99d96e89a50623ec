"""The files of a data directory's archive. Their names start with the id of their store."""

import fcntl
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CHUNK_BYTES = 2**22


def get_archive_directory(data_directory: Path) -> Path:
    return data_directory / "archive"


def create_archive_directory(data_directory: Path) -> Path:
    directory = get_archive_directory(data_directory)
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory


def list_files(data_directory: Path, store_id: str = "*") -> list[Path]:
    return sorted(get_archive_directory(data_directory).glob(f"{store_id}-*.zst"))


def get_store_id(file_name: str) -> str:
    return file_name.partition("-")[0]


def replace_store_id(file_name: str, store_id: str) -> str:
    """Return the name that a file has in the store `store_id`.

    >>> replace_store_id("0a1b-2027-01-08-77.zst", "9f8e")
    '9f8e-2027-01-08-77.zst'
    """
    return f"{store_id}-{Path(file_name).name.partition('-')[2]}"


def read_chunks(path: Path, start: int, end: int) -> Iterator[bytes]:
    """Yield the bytes from `start` to `end`, or to the end of a shorter file."""
    with path.open("rb") as file:
        file.seek(start)
        while chunk := file.read(min(_CHUNK_BYTES, end - file.tell())):
            yield chunk


def compute_crc32(path: Path, start: int, end: int, crc32: int = 0) -> int:
    """Continue `crc32`, the checksum of the bytes before `start`, to `end`."""
    for chunk in read_chunks(path, start, end):
        crc32 = zlib.crc32(chunk, crc32)
    return crc32


def sync_path(path: Path) -> None:
    """Flush a file, or the entries of a directory, to disk."""
    with _open_descriptor(path) as descriptor:
        os.fsync(descriptor)


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    with _open_descriptor(directory) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _open_descriptor(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
