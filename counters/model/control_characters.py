"""Keep control characters in stored text from reaching a terminal or an exported file."""

import re

# C0, DEL and C1; bidirectional controls; line separators; what UTF-8 or XML cannot encode.
_CONTROL = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\u2028\u2029"
    "\ud800-\udfff\ufffe\uffff]"
)
_WHITESPACE = "\t\n\r\u2028\u2029"
# The same characters in UTF-8, without C0 and surrogates, which JSON never holds unescaped.
_JSON_CONTROL = re.compile(
    rb"\x7f|\xc2[\x80-\x9f]|\xd8\x9c|\xe2\x80[\x8e\x8f\xa8-\xae]|\xe2\x81[\xa6-\xa9]"
    rb"|\xef\xbf[\xbe\xbf]"
)


def replace_controls(text: str) -> str:
    r"""Replace tabs and line breaks by a space, and other controls by U+FFFD. Offsets stay valid.

    >>> replace_controls("red\x1b[31m\nalert\u202e")
    'red�[31m alert�'
    """
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda match: " " if match[0] in _WHITESPACE else "\ufffd", text)


def dump_json_line(value: object) -> bytes:
    r"""Return `value` as one line of JSON, with every control character escaped.

    >>> dump_json_line("\x1b\x9b\u202e")
    b'"\\u001b\\u009b\\u202e"\n'
    """
    import orjson

    line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)
    return _JSON_CONTROL.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), line)
