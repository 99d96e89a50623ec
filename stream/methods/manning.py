"""Manning (1993): a finite-state parser for the complements of verbs in tagged English."""

from typing import NamedTuple, cast

from counters.methods.classifier import Rates
from counters.model.cue import INTRANSITIVE, Cue, SentenceCues
from stream.lang.en.headwords import lemmatize_word
from stream.lang.en.words import PARTICLES, PREPOSITIONS
from stream.lang.tokens import Depth, Token
from stream.methods import CueExtractor
from stream.methods.chunks import Chunk, find_chunks
from stream.methods.cues import fill_preposition

LANGUAGES = ("en",)
DEPTH = Depth.TAGS
USES_RATES = False


class _FinalState(NamedTuple):
    frame: str
    """Empty if the use is not evidence."""
    consumes_chunk: bool = False
    """Whether the chunk that led to this state is the last complement."""


_DEFAULT = ""
_ABORT = _FinalState("")
_NO_EVIDENCE = _FinalState("", consumes_chunk=True)
_QUOTE = _FinalState("quote")


def _accept_chunk(frame: str) -> _FinalState:
    return _FinalState(frame, consumes_chunk=True)


_AFTER_OBJECT: dict[str, str | _FinalState] = {
    "noun": "two objects",
    "time": "two objects",
    "comma": "object, comma",
    "adjective": _accept_chunk("np ap"),
    "preposition": _accept_chunk("np pp"),
    "particle": _accept_chunk("np pp"),
    "that": _accept_chunk("np that"),
    "infinitive": _accept_chunk("np inf"),
    "gerund": _accept_chunk("np ing"),
    "bare": _NO_EVIDENCE,
    "conjunction": _ABORT,
    "relative": _ABORT,
    _DEFAULT: _FinalState("np"),
}
# Maps a state and the kind of the next chunk to the next state.
_TRANSITIONS: dict[str, dict[str, str | _FinalState]] = {
    "active": {
        "noun": "object",
        "time": "object",
        "comma": "comma",
        "open": "active",
        "adjective": _accept_chunk("ap"),
        "preposition": _accept_chunk("pp"),
        "particle": _accept_chunk("pp"),
        "that": _accept_chunk("that"),
        "wh": _accept_chunk("wh"),
        "infinitive": _accept_chunk("inf"),
        "gerund": _accept_chunk("ing"),
        "finite": _NO_EVIDENCE,
        "bare": _NO_EVIDENCE,
        "participle": _NO_EVIDENCE,
        "relative": _ABORT,
        "conjunction": _ABORT,
        _DEFAULT: _FinalState(INTRANSITIVE),
    },
    # A finite verb shows that the noun before it was the subject of a clause.
    "object": {
        **_AFTER_OBJECT,
        "open": "object",
        "close": "object",
        "finite": _accept_chunk("that"),
    },
    "passive": {**_AFTER_OBJECT, "open": "passive", "close": "passive"},
    "two objects": {
        "finite": _accept_chunk("np that"),
        "conjunction": _ABORT,
        "relative": _ABORT,
        _DEFAULT: _FinalState("np np"),
    },
    "comma": {"open": _accept_chunk("quote"), _DEFAULT: _FinalState(INTRANSITIVE)},
    "object, comma": {"open": _accept_chunk("np quote"), _DEFAULT: _FinalState("np")},
}
# States between verbs, which track direct speech that has just ended. Other chunks reset them.
_SEARCH_TRANSITIONS = {
    ("searching", "comma"): "pause",
    ("searching", "stop"): "pause",
    ("searching", "close"): "closed",
    ("pause", "close"): "speech",
    ("closed", "comma"): "speech",
    ("speech", "noun"): "speaker",
}
_RELIABLE_VERB_KINDS = frozenset(("finite", "infinitive", "bare"))


def create_extractor(lang: str, rates: Rates) -> CueExtractor:
    return _extract_cues


def _extract_cues(tokens: list[Token]) -> SentenceCues:
    chunks = find_chunks(tokens)
    cues = []
    state = "searching"
    for index, (kind, verb, _) in enumerate(chunks):
        if kind == "relative":
            break
        if kind in _RELIABLE_VERB_KINDS and verb.tag != "MD":
            is_reporting = kind == "finite" and state in ("speech", "speaker")
            result, markers = (_QUOTE, []) if is_reporting else _parse_complements(chunks, index)
            if result is _ABORT:
                break
            lemma = lemmatize_word(verb.text.lower(), verb.lemma, verb.tag)
            if lemma and result is not _NO_EVIDENCE:
                cues.append(_create_cue(lemma, chunks[index], result.frame, markers))
        state = _SEARCH_TRANSITIONS.get((state, kind), "searching")
    return SentenceCues(cues)


def _parse_complements(chunks: list[Chunk], verb_index: int) -> tuple[_FinalState, list[Token]]:
    """Run the automaton from a verb. Return its final state and the heads of the complements."""
    transitions = _TRANSITIONS["passive" if chunks[verb_index].is_passive else "active"]
    markers: list[Token] = []
    for kind, head, _ in chunks[verb_index + 1 :]:
        state = transitions.get(kind) or transitions[_DEFAULT]
        if isinstance(state, _FinalState):
            return state, [*markers, head] if state.consumes_chunk else markers
        if kind in ("noun", "time"):
            markers.append(head)
        transitions = _TRANSITIONS[state]
    return cast(_FinalState, transitions[_DEFAULT]), markers


def _create_cue(lemma: str, verb: Chunk, frame: str, markers: list[Token]) -> Cue:
    if frame in ("pp", "np pp"):
        word = markers[-1].text.lower()
        preposition = PREPOSITIONS.get(word, word if word in PARTICLES else "")
        if not preposition or (verb.is_passive and word == "by"):
            preposition, markers = "", markers[:-1]
        frame = fill_preposition(frame, preposition)
    spans = tuple([token.span for token in (verb.head, *markers)])
    return Cue(lemma, "verb", frame, verb.head.text, spans)
