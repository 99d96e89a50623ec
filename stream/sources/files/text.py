"""Read plain text, and the sentence files of the Leipzig Corpora Collection."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, pairwise

from stream.lang.registry import LANGUAGES
from stream.sources.files.source import BROKEN_LINE, Results, Source
from stream.sources.pages import has_markup, strip_markup
from stream.text.boundaries import is_sentence_end
from stream.text.cleaning import clean_text
from stream.text.conventions import get_conventions
from stream.text.document import Document, Problem
from stream.text.language import detect_languages, identify_language, parse_language_code

_BLOCK_LENGTH = 50_000  # Longer text is split into documents, which are processed in parallel.
_SPACE_VARIANTS = ("\xa0", "\u2009", "\u202f", "\t", "&nbsp;")

_END = r"""(?P<terminator>[.!?])["”“'’»«)]?"""
_NEXT = r"""(?![a-zß-ÿ])(?=["„“]?(?P<word>\w{0,40}))"""
_PASSAGE_END = re.compile(rf"{_END}[ \t]*+\n{_NEXT}|\n[ \t]*+\n")
_SENTENCE_END = re.compile(rf"{_END}(?:\s++|\Z){_NEXT}|\n\n")
_BLOCK_ENDS = (_PASSAGE_END, re.compile(rf"{_END} {_NEXT}"), re.compile(r"\s"))  # By preference.


def read_text(source: Source) -> Results:
    texts = _read_blocks(source) if source.pipe_fd is None else _read_pipe(source)
    return (Document(text, source=source.name) for text in texts if text.strip())


def read_leipzig(source: Source) -> Results:
    code = parse_language_code(source.name)  # deu_news_2020_10K-sentences.txt
    lang = source.options.lang or (code if code in LANGUAGES else "")
    for line in source.iter_lines():
        if isinstance(line, Problem):
            yield line
        elif "\t" in line.rstrip():
            number, _, sentence = line.partition("\t")
            if sentence.startswith('"') and '""' in sentence:  # A spreadsheet has saved the file.
                sentence = sentence.strip()[1:-1].replace('""', '"')
            if has_markup(sentence):
                sentence = strip_markup(sentence)
            yield Document(sentence, id=number.strip(), lang=lang, source=source.name)
        elif line.strip():
            yield source.create_problem(BROKEN_LINE, "Expected a number, a tab and a sentence.")


def remove_incomplete_sentence(text: str) -> str:
    """Return truncated `text` up to its last sentence or paragraph boundary.

    >>> remove_incomplete_sentence("It rained. Many towns rely on Dr. L")
    'It rained.'
    """
    return text[: max(_filter_boundaries(_SENTENCE_END.finditer(text)), default=0)].rstrip()


def _read_blocks(source: Source) -> Iterator[str]:
    rest = ""
    for chunk in source.iter_chunks():
        *blocks, rest = _split_blocks(rest + chunk)
        for block in blocks:
            yield from _split_by_language(block)
    if source.read_error:
        rest = "".join(_split_passages(rest)[:-1])
    yield from _split_by_language(rest)


def _split_by_language(text: str) -> list[str]:
    """Split `text` where its language changes, since a document has one language."""
    detection = detect_languages(_normalize_spaces(text))
    if detection.is_uniform:
        return [text]

    def identify_passage(passage: str) -> str:
        if detection.may_be_foreign(_normalize_spaces(passage)):
            return identify_language(clean_text(passage), detection.lang)
        return detection.lang

    return ["".join(group) for _, group in groupby(_split_passages(text), identify_passage)]


def _normalize_spaces(text: str) -> str:
    """Make marker words detectable, at a fraction of the cost of `clean_text`."""
    for space in _SPACE_VARIANTS:
        if space[0] in text:
            text = text.replace(space, " ")
    return text


def _read_pipe(source: Source) -> Iterator[str]:
    """Yield each line on arrival, unless its last sentence continues in the next line."""
    rest = ""
    for chunk in source.iter_chunks():
        *passages, rest = _split_passages(rest + chunk)
        *blocks, rest = _split_blocks(rest)
        yield from passages + blocks
        if rest.endswith("\n") and source.is_idle():
            yield rest
            rest = ""
    yield rest


def _split_passages(text: str) -> list[str]:
    """Split where a line and a sentence end together. The last item is the unterminated rest."""
    offsets = [0, *_filter_boundaries(_PASSAGE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(offsets)]


def _split_blocks(text: str) -> Iterator[str]:
    """Yield blocks of one to two times `_BLOCK_LENGTH` characters, and then the rest."""
    while len(text) > 2 * _BLOCK_LENGTH:
        matches = (end.finditer(text, _BLOCK_LENGTH, 2 * _BLOCK_LENGTH) for end in _BLOCK_ENDS)
        offset = next(_filter_boundaries(chain.from_iterable(matches)), _BLOCK_LENGTH)
        yield text[:offset]
        text = text[offset:]
    yield text


def _filter_boundaries(matches: Iterable[re.Match[str]]) -> Iterator[int]:
    """Yield the end of each match that follows no abbreviation or ordinal of any language."""
    for match in matches:
        if match.groupdict().get("terminator") != "." or all(
            is_sentence_end(match.string, match.start(), match["word"], get_conventions(lang))
            for lang in LANGUAGES
        ):
            yield match.end()
