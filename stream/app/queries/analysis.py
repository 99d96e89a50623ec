"""Extract the cues of a text without counting them."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched, chain
from typing import NamedTuple

from counters.filtering.parameters import ParameterCache
from counters.model.cue import EVIDENCE_SEPARATOR, Cue, Lemma, Span
from counters.model.methods import DEFAULT_METHOD
from counters.store.connection import Store
from framelex import Frame, FramelexError, Slot
from stream.app.queries.arguments import open_lexicon, resolve_method
from stream.lang.registry import LANGUAGES, load_profiles, validate_language
from stream.methods import get_method
from stream.runtime.settings import WorkerConfig
from stream.sources.decoding import decode_bytes
from stream.sources.records import check_document_length
from stream.tagging.tagger import Tagger, load_tagger
from stream.text.document import Document
from stream.text.splitting import EMPTY, SplitResult, split_document, split_sentences

_BATCH_SIZE = 500
type _Governed = Mapping[Lemma, Mapping[str, bool]]


class AnalyzedCue(NamedTuple):
    lemma: str
    pos: str
    frame: Frame
    wording: str
    spans: Sequence[Span]
    roles: dict[Slot, str]
    """`argument` or `adjunct`, for each preposition that the lexicon has classified."""


class AnalyzedSentence(NamedTuple):
    sentence: str
    cues: list[AnalyzedCue]


class Analysis(NamedTuple):
    lang: str
    sentences: Iterable[AnalyzedSentence]
    """Computed lazily."""
    skipped: dict[str, int]


class Analyzer:
    """Caches its taggers between calls. Thread-safe."""

    def __init__(self, store: Store | None, worker_config: WorkerConfig) -> None:
        self._store, self._worker_config = store, worker_config
        self._taggers: dict[str, Tagger] = {}
        self._lock = threading.Lock()

    def analyze_text(self, content: str | bytes, lang: str, method: str) -> Analysis:
        """Detects the language if `lang` is empty, and the encoding of bytes."""
        text = content if isinstance(content, str) else decode_bytes(content)
        if not text.strip():
            raise FramelexError("There is no text to analyze.")
        check_document_length(text)
        method = resolve_method(self._store, method) if self._store else method or DEFAULT_METHOD
        if lang:
            split = SplitResult(validate_language(lang), split_sentences(text, lang), {})
        else:
            split = split_document(Document(text))
        if not split.lang and EMPTY not in split.skipped:
            names = ", ".join(LANGUAGES)
            raise FramelexError(f"The text seems to be in none of: {names}. Name its language.")
        if split.lang and split.lang not in get_method(method).LANGUAGES:
            raise FramelexError(f"The method {method} does not read {split.lang!r}.")
        sentences = self._analyze_sentences(split.sentences, split.lang, method)
        return Analysis(split.lang, sentences if split.sentences else (), split.skipped)

    def _analyze_sentences(
        self, texts: list[str], lang: str, method_name: str
    ) -> Iterator[AnalyzedSentence]:
        method, store = get_method(method_name), self._store
        rates = (
            ParameterCache(store).get_parameters(method_name, lang).rates
            if store and method.USES_RATES
            else {}
        )
        extract_cues = method.create_extractor(lang, rates)
        for batch in batched(texts, _BATCH_SIZE, strict=False):
            with self._lock:
                if lang not in self._taggers:
                    self._taggers[lang] = load_tagger(lang, self._worker_config.get_model(lang))
                tagged = self._taggers[lang].tag_sentences(list(batch), method.DEPTH)
            batch_cues = [
                [cue for cue in extract_cues(tokens).cues if EVIDENCE_SEPARATOR not in cue.frame]
                for tokens in tagged.build_sentences()
            ]
            governed = self._read_governed(chain(*batch_cues), lang, method_name)
            for text, cues in zip(batch, batch_cues, strict=True):
                yield AnalyzedSentence(text, [_describe_cue(cue, lang, governed) for cue in cues])

    def _read_governed(self, cues: Iterable[Cue], lang: str, method: str) -> _Governed:
        """Return, for each lemma with a preposition, which prepositions are its arguments."""
        if not self._store:
            return {}
        pp_cues = (cue for cue in cues if any(slot.preposition for slot in Frame.parse(cue.frame)))
        lexicon = open_lexicon(self._store, method)
        results = lexicon.read_results({Lemma(lang, cue.pos, cue.lemma) for cue in pp_cues})
        return {key.lemma: result.governed for key, result in lexicon.add_candidates(results)}


def _describe_cue(cue: Cue, lang: str, governed: _Governed) -> AnalyzedCue:
    frame, is_argument = Frame.parse(cue.frame), governed.get(Lemma(lang, cue.pos, cue.lemma), {})
    slots = [slot for slot in frame if str(slot) in is_argument]
    roles = {slot: "argument" if is_argument[str(slot)] else "adjunct" for slot in slots}
    wording = load_profiles()[lang].format_pattern(cue.lemma, frame)
    return AnalyzedCue(cue.lemma, cue.pos, frame, wording, cue.spans, roles)
