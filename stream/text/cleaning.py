"""Repair and normalize text, so that copies of a sentence are equal strings.

Most text needs few repairs, so each is guarded by a check of `rare`, the uncommon characters.
"""

import html
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from string import ascii_letters, digits

_REPLACEMENTS = {
    **dict.fromkeys("“”„‟«»″＂", '"'),
    **dict.fromkeys("‘’‚‛‹›′´ʼ", "'"),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("—―", " – "),
    "‒": "–",
    "…": "...",
    "\ufe0f": "",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
_ASCII_REPLACEMENTS = {"``": '"', "''": '"', "`": "'", " - ": " – ", " -\n": " –\n"}
_BACKSLASH_REPLACEMENTS = {'\\"': '"', "\\'": "'", "\\$": "$", "\\": " "}
_LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"

_MOJIBAKE = re.compile("[ÂÃ√][^a-zA-Z]|â[€\x80]|‚Ä|ï»¿")
_MOJIBAKE_START = re.compile("[ÂÃ√âï‚]")
_CHUNK = re.compile(r".{1,1000}[^ \n]{0,100}|\n")
_COMMON_BYTES = f'{ascii_letters}{digits} \n.,:"()'.encode()
_NOT_PLAIN = re.compile(r"[^\n -~¡-¬®-ɏ]")
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_BARE_ENTITY = re.compile(r" (#\d{2,4}|quot|amp|lt|gt|nbsp);")
_ESCAPED_LINE_BREAK = re.compile(r"(?:\\r)?\\n(?![a-zß-ÿ])")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{1,300}+)\]\((?:https?://|/)[^ ()\n]{0,500}+\)")
_ANSI_COLOR = re.compile(r"\x1b\[[\d;]{0,20}m")
_DOUBLE_HYPHEN = re.compile(r"--+")
_SPACES = re.compile(r"  +")
_SINGLE_QUOTATION = re.compile(
    r"'(?<![^\s(]')(\w(?:[^'\"\n]|\n(?<![.\n]\n)|(?<=\w)'(?=\w)){0,1000}+)'(?!\w)"
)


def clean_text(text: str) -> str:
    """Return `text` in NFC, with plain quotes, single spaces and no invisible characters.

    >>> clean_text("„Wir war\\u00adten\\u00a0auf  den Zug“ &amp; kÃ¼mmern uns")
    '"Wir warten auf den Zug" & kümmern uns'
    """
    rare = _get_rare_characters(text)
    for repair in (_unescape_text, _fix_mojibake):
        if (repaired := repair(text, rare)) != text:
            text, rare = repaired, _get_rare_characters(repaired)
    if not rare.isprintable():
        text = _remove_unprintable(text)
        rare = _get_rare_characters(text)
    if not rare.isascii():
        text = _replace_all(_normalize_nfc(text, rare), _REPLACEMENTS, rare)
        rare += "-'"
    text = _replace_all(text, _ASCII_REPLACEMENTS, rare)
    if "-" in rare and "--" in text:
        text = _DOUBLE_HYPHEN.sub(" – ", text)
    if "'" in rare:
        text = _SINGLE_QUOTATION.sub(r'"\1"', text)
    text = text.replace(". . .", "...")
    return _SPACES.sub(" ", text) if "  " in text else text


def replace_surrogates(text: str) -> str:
    """Return `text` without lone surrogates, which UTF-8 cannot encode."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return text


def _get_rare_characters(text: str) -> str:
    data = text.encode(errors="surrogatepass")
    return data.translate(None, _COMMON_BYTES).decode(errors="surrogatepass")


def _unescape_text(text: str, rare: str) -> str:
    if ";" in rare and "&" in rare:  # "&amp;" and "&amp;quot;"
        text = _ENTITY.sub(_decode_entity, text)
    if ";" in rare and ("#" in rare or " quot;" in text or " amp;" in text):
        text = _BARE_ENTITY.sub(_decode_entity, text)  # " #39;", with a space for the ampersand.
    if "\\" in rare:  # Exports escape line breaks and quotes; prose has no backslashes.
        text = _replace_all(_ESCAPED_LINE_BREAK.sub("\n", text), _BACKSLASH_REPLACEMENTS, "\\")
    if "*" in rare or "]" in rare:
        text = _MARKDOWN_LINK.sub(r"\1", text).replace("**", "")
    return text


def _decode_entity(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]};")


def _fix_mojibake(text: str, rare: str) -> str:
    if not (_MOJIBAKE_START.search(rare) and _MOJIBAKE.search(text)):
        return text
    import ftfy

    return _repair_in_chunks(ftfy.fix_encoding, text)


def _normalize_nfc(text: str, rare: str) -> str:
    if unicodedata.is_normalized("NFC", rare) and not any(map(unicodedata.combining, set(rare))):
        return text
    return _repair_in_chunks(partial(unicodedata.normalize, "NFC"), text)


def _repair_in_chunks(repair: Callable[[str], str], text: str) -> str:
    """Apply `repair`, whose running time can be superlinear, to chunks of bounded length."""
    return "".join(map(repair, _CHUNK.findall(text)))


def _replace_all(text: str, replacements: dict[str, str], rare: str) -> str:
    for old, new in replacements.items():
        if old.lstrip()[0] in rare:
            text = text.replace(old, new)
    return text


def _remove_unprintable(text: str) -> str:
    text = re.sub(r"\r\r?\n", "\n", text).replace("\xad\n", "")
    return _NOT_PLAIN.sub(_replace_unprintable, _ANSI_COLOR.sub("", replace_surrogates(text)))


def _replace_unprintable(match: re.Match[str]) -> str:
    character = match[0]
    if character.isprintable():
        return character
    if character.isspace():
        return "\n" if character in _LINE_BREAKS else " "
    if "\x80" <= character <= "\x9f":  # Windows-1252 punctuation that was decoded as Latin-1.
        return character.encode("latin-1").decode("cp1252", "ignore")
    return ""
