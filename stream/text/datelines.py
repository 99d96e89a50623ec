"""Remove what differs between copies of a sentence: datelines, credits and unpaired quotes."""

import re
from collections.abc import Iterator
from functools import cache

from stream.text.conventions import Conventions

TEASER_END = r"(?:\.\.\.[\])]?|\[\+\d+ chars\])(?: ?[\w\[][\w \[\]]{2,24}[ \"'>→]*)?$"
"""An ellipsis and an optional link text: "[...] Read more"."""

_BULLETS = "•⦁·▪■►▶*+>–-#| "
_LEADING_ELLIPSIS = re.compile(r"^\[?\.\.\.\]? ?")
_CREDIT = re.compile(r"""(?<=[.!?"]) \([\w./,& -]{2,50}\)\.?$""")
_TRAILING_ELLIPSIS = re.compile(r"""(?<=[^.][.!?"])(?: [\[(]?|(?=\.\.\.))""" + TEASER_END)
_MAX_SUFFIX_LENGTH = 55


def trim_sentences(sentences: list[str], conventions: Conventions) -> Iterator[str]:
    match_dateline = _compile_dateline(conventions).match
    for sentence in sentences:
        if not sentence[:1].isalpha():
            sentence = _LEADING_ELLIPSIS.sub("", sentence.lstrip(_BULLETS))
        if match := match_dateline(sentence):
            sentence = _remove_dateline(match, conventions)
            if match := match_dateline(sentence):  # "SPACE.com – TORONTO, Canada – A second team"
                sentence = _remove_dateline(match, conventions)
        if sentence[-1:] != "." or sentence[-2:-1] in ".)":
            sentence = _remove_suffix(sentence)
        yield _balance_quotes(sentence) if '"' in sentence else sentence


def _remove_suffix(sentence: str) -> str:
    """Remove a credit or teaser after the final punctuation: "(dpa)", "[...] Read more"."""
    start = max(len(sentence) - _MAX_SUFFIX_LENGTH, 0)
    suffix = _TRAILING_ELLIPSIS.search(sentence, start) if "..." in sentence else None
    if not suffix and ")" in sentence[-2:]:
        suffix = _CREDIT.search(sentence, start)
    return sentence[: suffix.start()] if suffix else sentence


@cache
def _compile_dateline(conventions: Conventions) -> re.Pattern[str]:
    """Compile the pattern of candidates: "BAGHDAD (Reuters) – ", "Wien – ", "LONDON: "."""
    place_words = "|".join(map(re.escape, sorted(conventions.place_words)))
    word = r'[^ a-zß-ÿ():"–][^ ():"–]{0,30}+'
    return re.compile(
        rf"""(?P<location> (?: {word}\ ?+ (?:(?:{place_words})\ ){{0,2}}+ ){{0,7}}+ )
        (?: \( (?P<agency>[\w./&+' -]{{2,30}}) \)\ ? (?P<separator>[–:.-]\ ?)?
          | (?<=\ )–\ ?
          | (?P<colon>:\ ) )
        (?=["'$]?(?P<word>\w{{1,40}}))""",
        re.VERBOSE,
    )


def _remove_dateline(match: re.Match[str], conventions: Conventions) -> str:
    location, rest = match["location"], match.string[match.end() :]
    is_uppercase = location.partition(",")[0].isupper()
    is_certain = is_uppercase or match["word"] in conventions.sentence_starters
    if match["word"][0].islower():
        is_dateline = False
    elif match["agency"]:  # Not "Angela Merkel (CDU) Fehler vorzuwerfen".
        is_known_agency = match["agency"].partition("/")[0] in conventions.agencies
        is_dateline = is_certain or is_known_agency or bool(match["separator"]) or not location
    elif match["colon"]:
        is_dateline = is_uppercase
    else:  # Not "Peter Maier – Chef der Firma – sagte".
        may_be_name = " " in location.strip() and "," not in location
        is_dateline = is_certain or not (may_be_name and " – " in rest)
    return rest if is_dateline else match.string


def _balance_quotes(sentence: str) -> str:
    """Make the quotes of `sentence` independent of its position in a longer quotation.

    >>> _balance_quotes('It is wrong," she said.')
    '"It is wrong," she said.'
    >>> _balance_quotes('"We will appeal.')
    'We will appeal.'
    """
    quote_count = sentence.count('"')
    if quote_count % 2:
        index = sentence.index('"')
        if index and sentence[index - 1].isdigit() and quote_count == 1:  # Inches.
            return sentence
        is_closing = index > 0 and sentence[index - 1] not in " (["
        sentence = f'"{sentence}' if is_closing else f'{sentence}"'
    if quote_count <= 2 and sentence[0] == '"' == sentence[-1]:
        return sentence[1:-1].strip()
    return sentence
