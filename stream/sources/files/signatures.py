"""Recognize the files that contain no news: binary documents, and the files of a framelex store."""

import re
from pathlib import PurePath

STORE_FILE = "framelex file"
ARCHIVE_DETAIL = (
    "This is a framelex archive file. To count its text again, run `framelex rebuild` on its "
    "data directory."
)
_BACKUP_DETAIL = "This is a framelex backup. Load it with `framelex restore`."

# In msgpack: a bin that holds [version, "Documents", ...], and ["framelex backup", version].
_ARCHIVE_SIGNATURE = re.compile(rb"(?:\xc4.|\xc5..|\xc6....)\x93.\xa9Documents", re.S)
_BACKUP_SIGNATURE = b"\x92\xafframelex backup"
_STORE_PATH = re.compile(
    r"(?:^|/)(?:archive/\.?[0-9a-f.]{8,13}-\d{4}-\d\d-\d\d-[^/]+\.zst[^/]*"
    r"|\.?[0-9a-f.]{8,13}\.manifest[^/]*|redis/damaged-\d+(?:/.*)?"
    r"|redis/(?:users|server|redis\.log|dump\.rdb)|appendonlydir(?:/.*)?)$"
)
DOCUMENT_SIGNATURES = (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"PAR1", b"SQLite format 3\0")
"""Formats that contain enough plain text to be mistaken for it."""


def is_store_path(path: PurePath) -> bool:
    """Return whether `path` is one that framelex writes in a data directory."""
    return _STORE_PATH.search(path.as_posix()) is not None


def get_store_file_detail(head: bytes) -> str:
    """Return the error message for a decompressed archive file or backup, or else ""."""
    if _ARCHIVE_SIGNATURE.match(head):
        return ARCHIVE_DETAIL
    return _BACKUP_DETAIL if head.startswith(_BACKUP_SIGNATURE) else ""


def describe_format(head: bytes) -> str:
    """Return the name of the format that starts with `head`, or "" if it is unknown.

    >>> describe_format(b"%PDF-1.7")
    'PDF (Adobe Portable Document Format file)'
    """
    from puremagic import magic_string

    # A run of zeros is the signature of several obscure formats.
    matches = [match for match in magic_string(head) if any(match.byte_match) and match.extension]
    return f"{matches[0].extension[1:].upper()} ({matches[0].name})" if matches else ""
