"""Split a document into the sentences to tag."""

import re
from dataclasses import dataclass

from stream.text.boundaries import split_at_boundaries
from stream.text.cleaning import clean_text
from stream.text.conventions import Conventions, get_conventions
from stream.text.datelines import TEASER_END, trim_sentences
from stream.text.document import Document
from stream.text.language import detect_languages, identify_language
from stream.text.limits import MAX_SENTENCE_CHARACTERS
from stream.text.paragraphs import unwrap_lines

EMPTY = "empty"
OTHER_LANGUAGE = "other language"
CAPITALS = "headline in capitals"
FRAGMENT = "fragment"
OVERLONG = "overlong sentence"

_LETTER = re.compile(r"[^\W\d_]")
_TEASER_END = re.compile(TEASER_END)
_MAX_TEASER_END_LENGTH = 40


@dataclass(frozen=True, slots=True)
class SplitResult:
    lang: str  # Empty if the whole document is skipped.
    sentences: list[str]
    skipped: dict[str, int]  # The number of skipped sentences by reason, or 1 for a document.


def split_document(document: Document) -> SplitResult:
    """Clean `document`, identify its language and split it into sentences.

    >>> result = split_document(Document("OSLO (AP) - Towns rely on volunteers. TOWNS RELY ON US."))
    >>> result.lang, result.sentences, result.skipped
    ('en', ['Towns rely on volunteers.'], {'headline in capitals': 1})
    """
    text = clean_text(document.text)
    if not _LETTER.search(text):
        return SplitResult("", [], {EMPTY: 1})
    detection = detect_languages(text, document.lang)
    if not (lang := detection.lang):
        return SplitResult("", [], {OTHER_LANGUAGE: 1})
    sentences, skipped = _split_cleaned_text(text, get_conventions(lang))
    if not detection.is_uniform:
        total_count = len(sentences)
        sentences = [
            sentence
            for sentence in sentences
            if not detection.may_be_foreign(sentence) or identify_language(sentence, lang) == lang
        ]
        if foreign_count := total_count - len(sentences):
            skipped[OTHER_LANGUAGE] = foreign_count
    return SplitResult(lang, sentences, skipped)


def split_sentences(text: str, lang: str) -> list[str]:
    """Return the sentences of `text` like `split_document`, without language identification."""
    return _split_cleaned_text(clean_text(text), get_conventions(lang))[0]


def _split_cleaned_text(text: str, conventions: Conventions) -> tuple[list[str], dict[str, int]]:
    sentences = []
    skipped: dict[str, int] = {}
    candidates = split_at_boundaries(unwrap_lines(text, conventions), conventions)
    for sentence in trim_sentences(candidates, conventions):
        if reason := _get_skip_reason(sentence, conventions):
            skipped[reason] = skipped.get(reason, 0) + 1
        else:
            sentences.append(sentence)
    return sentences, skipped


def _get_skip_reason(sentence: str, conventions: Conventions) -> str:
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return OVERLONG
    if " " not in sentence or conventions.boilerplate.match(sentence):
        return FRAGMENT
    if (sentence[-1] != "." or sentence[-2] == ".") and _is_truncated(sentence, conventions):
        return FRAGMENT  # Its verb would get a frame with a missing slot.
    if not conventions.lowercase_word.search(sentence):
        # The tagger would label the verbs as proper nouns, which yields false frames.
        return CAPITALS if _LETTER.search(sentence) else FRAGMENT
    return ""


def _is_truncated(sentence: str, conventions: Conventions) -> bool:
    tail = sentence[-_MAX_TEASER_END_LENGTH:]
    return bool(_TEASER_END.search(tail)) or tail.rpartition(" ")[2] in conventions.non_final_words
