"""Size limits for input. Most files are streamed, so a file as a whole has no limit."""

from framelex.errors import FramelexError

MEBIBYTE = 1 << 20

MAX_REQUEST_BYTES = 64 * MEBIBYTE
MAX_DOCUMENT_CHARACTERS = 10_000_000  # Plain text files are split into smaller documents instead.
MAX_SENTENCE_CHARACTERS = 1000
MAX_BUFFER_BYTES = 128 * MEBIBYTE  # A decompressed line, JSON value or feed, held in memory.
MAX_ARCHIVE_DEPTH = 5  # A gzipped file in a .tar.gz has depth 3.

MAX_PAGE_BYTES = 20 * MEBIBYTE
MAX_HTML_ELEMENTS = 250_000
MAX_HTML_BLOCKS = 50_000  # trafilatura's time is quadratic in the number of block elements.
MAX_HTML_DEPTH = 5000

MAX_JSON_DEPTH = 100
MAX_JSON_VALUES = 2_000_000  # Per request, message, line or top-level value; about 100 bytes each.

MAX_ROW_SEPARATORS = 500_000  # Delimiters and line breaks in a CSV row, quoted or not.
MAX_TABLE_COLUMNS = 16_384
MAX_WORKBOOK_BYTES = 256 * MEBIBYTE  # Decompressed, without images.
MAX_WORKBOOK_TAGS_PER_BYTE = 10  # XML tags per byte of the compressed file.


class TooLargeError(FramelexError):
    """The input exceeds a limit."""
