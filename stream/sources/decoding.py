"""Encoding detection and decoding."""

import codecs

CP1252_FALLBACK = "framelex-cp1252-fallback"
"""The name of a codec error handler that decodes invalid bytes as Windows-1252."""
SAMPLE_BYTES = 1 << 16

# The encodings of English and German. Other languages are skipped, however they are decoded.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso-8859-1", "mac-roman", "cp850"),
)


def decode_bytes(data: bytes, encoding: str = "") -> str:
    """Decode `data` with `encoding`, or else with the declared or detected encoding.

    >>> decode_bytes("Bürger hoffen auf Hilfe für die Brücke.".encode("cp1252"))
    'Bürger hoffen auf Hilfe für die Brücke.'
    """
    encoding = encoding or detect_encoding(data[:SAMPLE_BYTES]) or "utf_8"
    return data.decode(encoding, CP1252_FALLBACK).removeprefix("\ufeff")


def detect_encoding(head: bytes) -> str | None:
    """Return the encoding of a file that starts with `head`, or None if it is binary."""
    # chardet rejects UTF-8 for one invalid byte, and for an ASCII head that UTF-8 may follow.
    text = head.decode(errors="replace")
    non_ascii_count = len(text) - len(text.encode("ascii", "ignore"))
    if b"\0" not in head[:4] and 2 * text.count("\ufffd") <= non_ascii_count:
        return "utf-8"
    import chardet

    return chardet.detect(head, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "ignore"), error.end


codecs.register_error(CP1252_FALLBACK, _decode_as_cp1252)
