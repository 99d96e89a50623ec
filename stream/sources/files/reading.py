"""Read documents from a path. An error skips only the line or file that contains it."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from framelex.errors import FramelexError
from stream.sources.files import archives
from stream.sources.files.formats import read_content
from stream.sources.files.options import ReadOptions, UnsupportedOptionError
from stream.sources.files.signatures import STORE_FILE, is_store_path
from stream.sources.files.source import TOO_LARGE, UNREADABLE, Results, Source
from stream.sources.files.workbooks import is_workbook, read_workbook
from stream.text import limits
from stream.text.cleaning import replace_surrogates
from stream.text.document import Document, Problem
from stream.text.limits import TooLargeError

type ProgressCallback = Callable[[int], None] | None

STDIN = "-"
UNSUPPORTED_OPTION = "unsupported option"
_SKIPPED_STORE_FILE = Problem("", STORE_FILE)  # A sentinel, reported only if nothing else is read.
_DATA_DIRECTORY_DETAIL = (
    "The path contains only the files of a framelex data directory. To count their text again, "
    "run `framelex rebuild` with that directory as --data."
)


def read_documents(
    path: str, options: ReadOptions, on_progress: ProgressCallback = None
) -> Results:
    """Yield the documents in a file, a directory or "-", and a problem for unreadable input.

    `on_progress` receives increments in bytes, which add up to `get_total_size`.
    """
    has_results = has_store_files = False
    for file in [None] if path == STDIN else _walk_files(Path(path)):
        results = [file] if isinstance(file, Problem) else _read_file(file, options, on_progress)
        for result in results:
            if result is _SKIPPED_STORE_FILE:
                has_store_files = True
            else:
                has_results = True
                yield result
    if has_store_files and not has_results:
        location = "stdin" if path == STDIN else replace_surrogates(path)
        yield Problem(location, STORE_FILE, _DATA_DIRECTORY_DETAIL)


def get_total_size(paths: Iterable[str]) -> int | None:
    """Return the number of bytes that `read_documents` will read, or None if a path is a pipe."""
    total_bytes = 0
    for path in paths:
        if path == STDIN:
            return None
        for file in _walk_files(Path(path)):
            if isinstance(file, Path):
                if not file.is_file():
                    return None
                total_bytes += file.stat().st_size
    return total_bytes


def _walk_files(path: Path, ancestor_inodes: tuple[int, ...] = ()) -> Iterator[Path | Problem]:
    """Yield the files at or under `path` by name. `ancestor_inodes` detects symlink cycles."""
    try:
        status = path.stat()
        children = sorted(path.iterdir()) if stat.S_ISDIR(status.st_mode) else None
    except (OSError, ValueError) as error:
        yield _convert_error(replace_surrogates(str(path)), error)
        return
    if children is None:
        # A named pipe might never end, so it is read only if the user names it.
        if not ancestor_inodes or stat.S_ISREG(status.st_mode):
            yield path
    elif path.name == "redis" and path / "users" in children:
        yield _SKIPPED_STORE_FILE
    elif status.st_ino not in ancestor_inodes:
        for child in children:
            if is_store_path(child):
                yield _SKIPPED_STORE_FILE
            elif not archives.is_ignored_path(child.name):
                yield from _walk_files(child, (*ancestor_inodes, status.st_ino))


def _read_file(path: Path | None, options: ReadOptions, on_progress: ProgressCallback) -> Results:
    """Read `path`, or standard input if it is None."""
    location = replace_surrogates(str(path or "stdin"))
    try:
        with open(path or sys.stdin.fileno(), "rb", buffering=0, closefd=bool(path)) as file:
            status = os.fstat(file.fileno())
            is_regular = stat.S_ISREG(status.st_mode)
            reader = _ProgressReader(file, on_progress)
            pipe_fd = None if is_regular else file.fileno()
            source = Source(location, Path(location).name, reader.read_bytes, options, pipe_fd)
            try:
                for result in _read_source(source, file if is_regular else None):
                    yield result
                    if is_regular:  # zipfile seeks and reads `file` directly.
                        reader.advance_position(file.tell())
            except Exception as error:  # Each decompressor and parser has its own exception types.
                yield _convert_error(location, error)
            reader.advance_position(status.st_size)
    except Exception as error:
        yield _convert_error(location, error)


def _read_source(source: Source, seekable_file: IO[bytes] | None = None, depth: int = 0) -> Results:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise TooLargeError(f"Compression exceeds {limits.MAX_ARCHIVE_DEPTH} layers. Extract it.")
    if source.head.startswith(archives.ZIP_SIGNATURES):
        file = seekable_file or io.BytesIO(source.read_all(limits.MAX_BUFFER_BYTES))
        if is_workbook(file):
            source.options.check_format("xlsx")
            yield from _apply_defaults(read_workbook(source, file), source)
        else:
            yield from _read_members(source, archives.iter_zip_members(file), depth + 1)
    elif decompressed := archives.decompress_source(source):
        yield from _read_source(decompressed, depth=depth + 1)
    elif archives.is_tar_archive(source):
        yield from _read_members(source, archives.iter_tar_members(source), depth + 1)
    else:
        yield from _apply_defaults(read_content(source), source)
    source.raise_read_error()


def _read_members(archive: Source, members: Iterable[archives.Member], depth: int) -> Results:
    for path, open_member in members:
        if is_store_path(PurePosixPath(path)):
            yield _SKIPPED_STORE_FILE
            continue
        location = f"{archive.location}/{replace_surrogates(path)}"
        try:
            member = Source(location, Path(location).name, open_member().read, archive.options)
            yield from _read_source(member, depth=depth)
        except Exception as error:
            yield _convert_error(location, error)


def _apply_defaults(results: Results, source: Source) -> Results:
    lang, is_empty = source.options.lang, True
    for result in results:
        is_empty = False
        if isinstance(result, Document) and (not result.source or (lang and not result.lang)):
            result = replace(result, lang=result.lang or lang, source=result.source or source.name)
        yield result
    if is_empty and source.pipe_fd is None and not source.read_error:
        # An empty document is counted as skipped, so that the user notices a failed export.
        yield Document("", lang=lang, source=source.name)


def _convert_error(location: str, error: Exception) -> Problem:
    match error:
        case UnsupportedOptionError():
            return Problem(location, UNSUPPORTED_OPTION, str(error))
        case TooLargeError():
            return Problem(location, TOO_LARGE, str(error))
        case FramelexError():
            return Problem(location, UNREADABLE, str(error))
        case OSError() if error.strerror:
            return Problem(location, UNREADABLE, f"{error.strerror}.")
    cause = replace_surrogates(str(error))[:200] or type(error).__name__
    return Problem(location, UNREADABLE, f"The file is damaged, and only partly read: {cause}")


@dataclass
class _ProgressReader:
    file: IO[bytes]
    on_progress: ProgressCallback
    position: int = 0

    def read_bytes(self, size: int) -> bytes:
        data = self.file.read(size)
        self.advance_position(self.position + len(data))
        return data

    def advance_position(self, position: int) -> None:
        if self.on_progress and position > self.position:
            self.on_progress(position - self.position)
            self.position = position
