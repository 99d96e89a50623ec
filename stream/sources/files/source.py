"""A byte stream whose head can be inspected before it is read."""

import codecs
import io
import select
from collections.abc import Buffer, Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from stream.sources.decoding import CP1252_FALLBACK, SAMPLE_BYTES, detect_encoding
from stream.sources.files.options import ReadOptions
from stream.text import limits
from stream.text.document import Document, Problem
from stream.text.limits import TooLargeError

type Results = Iterator[Document | Problem]
type ReadFunction = Callable[[int], bytes]  # Returns as soon as any bytes are available.

CHUNK_BYTES = 1 << 16
_IDLE_TIMEOUT_SECONDS = 0.25

BROKEN_LINE = "broken line"
UNREADABLE = "unreadable file"
UNKNOWN_FORMAT = "unknown format"
TOO_LARGE = "too large"


@dataclass
class Source:
    location: str  # For messages: `crawl/2024.zip/may.csv`.
    name: str  # The file name, without the suffixes of the decompressed layers.
    read_raw: ReadFunction
    options: ReadOptions
    pipe_fd: int | None = None  # Set if a read can block indefinitely.
    line_number: int = 0  # Of the last line read.
    read_error: Exception | None = None  # Deferred until the preceding data has been processed.

    def __post_init__(self) -> None:
        self.head = b""
        self.is_head_complete = False  # Whether `head` is the whole stream.
        while len(self.head) < SAMPLE_BYTES and not self.is_head_complete:
            if b"\n" in self.head.lstrip() and self.is_idle():
                break
            data = self._try_read(SAMPLE_BYTES - len(self.head))
            self.head += data
            self.is_head_complete = not data
        self._unread = self.head

    @cached_property
    def encoding(self) -> str | None:
        """None if the data is binary."""
        return self.options.encoding or detect_encoding(self.head)

    @cached_property
    def sample(self) -> str:
        text = self.head.decode(self.encoding or "utf_8", CP1252_FALLBACK).removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def is_idle(self) -> bool:
        """Return whether this is a pipe that receives no data within the idle timeout."""
        fd = self.pipe_fd
        return fd is not None and not select.select([fd], [], [], _IDLE_TIMEOUT_SECONDS)[0]

    def read_bytes(self, size: int) -> bytes:
        if not self._unread:
            return b"" if self.is_head_complete else self._try_read(size)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _try_read(self, size: int) -> bytes:
        try:
            return b"" if self.read_error else self.read_raw(size)
        except Exception as error:  # Each decompressor has its own exception types.
            self.read_error = error
            return b""

    def raise_read_error(self) -> None:
        if self.read_error:
            raise self.read_error

    def open_stream(self) -> io.BufferedReader:
        return io.BufferedReader(_RawStream(self.read_bytes), CHUNK_BYTES)

    def read_all(self, max_bytes: int) -> bytes:
        buffer = io.BytesIO()
        while buffer.write(self.read_bytes(CHUNK_BYTES)):
            if buffer.tell() > max_bytes:
                raise create_size_error("The file", max_bytes)
        self.raise_read_error()
        return buffer.getvalue()

    def iter_chunks(self) -> Iterator[str]:
        """Yield the text as it arrives, with universal newlines."""
        byte_decoder = codecs.getincrementaldecoder(self.encoding or "utf_8")(CP1252_FALLBACK)
        decoder = io.IncrementalNewlineDecoder(byte_decoder, translate=True)
        while data := self.read_bytes(CHUNK_BYTES):
            yield decoder.decode(data).replace("\ufeff", "")  # Concatenated files repeat the BOM.
        yield decoder.decode(b"", final=True)

    def iter_lines(self) -> Iterator[str | Problem]:
        """Yield each line without its newline, or a problem for a line that is too long."""
        parts: list[str] = []
        length = 0
        for chunk in self.iter_chunks():
            *line_ends, rest = chunk.split("\n")
            for line_end in line_ends:
                yield self._finish_line([*parts, line_end], length + len(line_end))
                parts, length = [], 0
            length += len(rest)
            if length <= limits.MAX_BUFFER_BYTES:
                parts.append(rest)
        if length and not self.read_error:
            yield self._finish_line(parts, length)

    def _finish_line(self, parts: list[str], length: int) -> str | Problem:
        self.line_number += 1
        if length > limits.MAX_BUFFER_BYTES:
            return self.convert_error(create_size_error("The line", limits.MAX_BUFFER_BYTES))
        return "".join(parts)

    def create_problem(self, reason: str, detail: str, line_number: int | None = None) -> Problem:
        number = self.line_number if line_number is None else line_number
        return Problem(f"{self.location}:{number}" if number else self.location, reason, detail)

    def convert_error(self, error: Exception, line_number: int | None = None) -> Problem:
        reason = TOO_LARGE if isinstance(error, TooLargeError) else BROKEN_LINE
        return self.create_problem(reason, str(error), line_number)


def create_size_error(subject: str, max_bytes: int) -> TooLargeError:
    limit = f"{max_bytes / limits.MEBIBYTE:g} MiB"
    return TooLargeError(f"{subject} is larger than the limit of {limit}. Save it in parts.")


@dataclass(eq=False)
class _RawStream(io.RawIOBase):
    read_bytes: ReadFunction

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        data = self.read_bytes(len(view))
        view[: len(data)] = data
        return len(data)
