"""Rule-based sentence boundary detection."""

import re
from functools import cache

from stream.text.conventions import Conventions

_MAX_WORD_LENGTH = 40
# If the match is a boundary, the group `word` starts the next sentence.
_TERMINATOR = re.compile(
    r"""[.!?]["')\]]{0,3}+(?=\ ?(?:–\ |\[?\.\.\.\]?\ )?["'(\[¿$€£#@]{0,3}(?P<word>\w{1,40}))"""
)
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)*[^\W\d]|Ph\.D")
_ORDINAL = re.compile(r"(?:\d{1,2}\.[-–/]?)?\d{1,3}|[IVX]{1,5}")


def split_at_boundaries(text: str, conventions: Conventions) -> list[str]:
    """Return the sentences of single-spaced `text` that has one paragraph per line."""
    text = _compile_unambiguous_boundary(conventions).sub(".\n", text)
    is_lowercase = text.islower()

    def insert_break(match: re.Match[str]) -> str:
        word = match["word"].capitalize() if is_lowercase else match["word"]
        is_boundary = not word[0].islower() and _is_boundary(text, match, word, conventions)
        return match[0] + "\n" if is_boundary else match[0]

    return _TERMINATOR.sub(insert_break, text).split("\n") if text else []


@cache
def _compile_unambiguous_boundary(conventions: Conventions) -> re.Pattern[str]:
    """Compile the fast path for a period that cannot follow an abbreviation: "...ed. The"."""
    words = {*conventions.titles, *conventions.abbreviations, *conventions.abbreviated_endings}
    endings = sorted({word[-3:] for word in words if re.search("[a-zß-ÿ]{3}$", word)})
    return re.compile(rf'\.(?<=[a-zß-ÿ]{{3}}\.) (?="?[A-ZÄÖÜ])(?<!(?:{"|".join(endings)})\. )')


def is_sentence_end(text: str, index: int, next_word: str, conventions: Conventions) -> bool:
    """Return whether the period at `text[index]` ends a sentence."""
    word = _get_word_before(text, index)
    if word in conventions.titles:
        return False
    if next_word in conventions.sentence_starters:
        return True
    last_part = word.rpartition("-")[2]
    if last_part in conventions.abbreviations or word.endswith(conventions.abbreviated_endings):
        return False
    if len(word) > 3 and word.isalpha() and not word.isupper():
        return True
    if conventions.has_dotted_ordinals and _ORDINAL.fullmatch(word):
        return _is_cardinal(text, index - len(word), next_word, conventions)
    return not (word.endswith("..") or _INITIALS.fullmatch(last_part))


def _is_boundary(text: str, match: re.Match[str], next_word: str, conventions: Conventions) -> bool:
    start, end = match.span()
    if text[end] != " ":
        return _is_unspaced_boundary(text, match, conventions)
    if end == start + 1:
        if text[start] == ".":
            return is_sentence_end(text, start, next_word, conventions)
        return text[end + 1] != "–"
    if next_word in conventions.sentence_starters:
        return True
    if text[start] != ".":  # No boundary in '"Why?" Smith asked.' or 'zehn (!) Tage'.
        return not (text[end - 1] in ")]" or conventions.speech_attribution.match(text, end + 1))
    # No boundary in "(R-Ky.) Tuesday" or "[...] Read more".
    return text[start + 1] not in ")]" or (
        text[start - 2 : start].isalpha() and is_sentence_end(text, start, next_word, conventions)
    )


def _is_unspaced_boundary(text: str, match: re.Match[str], conventions: Conventions) -> bool:
    """Detect paragraphs that a scraper has concatenated: "on Monday.The council"."""
    start = match.start()
    return (
        match["word"] in conventions.sentence_starters
        and text.startswith(" ", match.end("word"))
        and text[max(start - 2, 0) : start].islower()
        and is_sentence_end(text, start, match["word"], conventions)
    )


def _is_cardinal(text: str, start: int, next_word: str, conventions: Conventions) -> bool:
    """Return whether the number at `start` follows a noun: "auf Platz 3. Bayern führt"."""
    previous_word = _get_word_before(text, max(start - 1, 0))
    return (
        text[start].isdigit()
        and next_word not in conventions.ordinal_nouns
        and previous_word.istitle()
        and previous_word.isalpha()
        and previous_word not in conventions.sentence_starters
    )


def _get_word_before(text: str, end: int) -> str:
    start = end - _MAX_WORD_LENGTH if end > _MAX_WORD_LENGTH else 0
    word = text[text.rfind(" ", start, end) + 1 or start : end]
    return word.rpartition("\n")[2].lstrip("\"'([")
