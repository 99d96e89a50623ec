"""Read the published lexicon, its candidates, and the details of both."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import batched
from typing import Any, NamedTuple

from counters.filtering.parameters import ParameterCache
from counters.lexicon.entries import KeyedResult, build_entry, sort_frame_results, unpack_result
from counters.methods import get_classifier
from counters.methods.classifier import ClassifierOptions, FrameResult, LemmaResult
from counters.model.cue import WORD_CLASSES, Lemma, LemmaKey
from counters.model.cursors import format_cursor
from counters.model.days import format_day
from counters.model.methods import validate_method
from counters.model.profile import NEUTRAL_PROFILE, Profiles
from counters.store.connection import Store
from counters.uses.examples import ExampleRef, load_examples, select_examples
from counters.uses.sketch import Sketch, merge_sketches, read_log
from framelex import Entry, Filler, Frame

MAX_ENTRY_FILLERS = 8
BATCH_SIZE = 500


class Snapshot(NamedTuple):
    """The published lexicon at one instant. The changes after `cursor` keep it current."""

    cursor: str
    results: list[KeyedResult]
    """Sorted by language, lemma and word class."""


def _get_sort_key(keyed_result: KeyedResult) -> tuple[str, str, str]:
    lang, pos, text = keyed_result[0].lemma
    return lang, text, pos


def read_snapshot(store: Store, methods: Iterable[str]) -> Snapshot:
    with store.redis.pipeline() as pipeline:
        for method in methods:
            pipeline.hgetall(store.build_key("lexicon", method))
        *lexicons, meta = pipeline.hmget(store.build_key("meta"), "epoch", "sequence").execute()
    results = [
        (LemmaKey.parse(key.decode()), unpack_result(record))
        for lexicon in lexicons
        for key, record in lexicon.items()
    ]
    return Snapshot(format_cursor(*meta), sorted(results, key=_get_sort_key))


class Lexicon:
    """Read-only access to the lexicon of one method."""

    def __init__(self, store: Store, method: str, profiles: Profiles) -> None:
        self.store, self.method, self.profiles = store, validate_method(method), profiles
        self._parameters = ParameterCache(store)

    def read_snapshot(self) -> Snapshot:
        return read_snapshot(self.store, [self.method])

    def list_languages(self) -> list[str]:
        """Return the languages in which the method has counted text."""
        groups = self.store.redis.smembers(self.store.build_key("groups"))
        pairs = sorted(group.decode().split(":") for group in groups)
        return [lang for method, lang in pairs if method == self.method]

    def scan_lemmas(self) -> Iterator[LemmaKey]:
        """Yield every lemma that has been counted with a frame."""
        for lang in self.list_languages():
            index = self.store.build_key("framed", self.method, lang)
            for name in self.store.redis.sscan_iter(index, count=5000):
                yield LemmaKey.parse(name.decode())

    def find_lemmas(self, word: str, langs: Sequence[str] = ()) -> list[LemmaKey]:
        """Return the lemmas spelled like `word`, then those that have it as an inflected form."""
        langs = [lang for lang in self.list_languages() if not langs or lang in langs]
        word = " ".join(word.split())
        keys = [
            LemmaKey(self.method, Lemma(lang, pos, spelling))
            for spelling in (word, word.lower(), word.capitalize())
            for lang in langs
            for pos in WORD_CLASSES
        ]
        # "called off" is a form of "call off", although only "called" is indexed.
        first_word, _, particle = word.lower().partition(" ")
        keys += [
            key
            for _, key in self.find_forms(f"{first_word}\t", limit=100)
            if key.lemma.lang in langs and key.lemma.text.partition(" ")[2] == particle
        ]
        keys = list(dict.fromkeys(keys))
        with self.store.redis.pipeline(transaction=False) as pipeline:
            for key in keys:
                pipeline.sismember(
                    self.store.build_key("framed", self.method, key.lemma.lang), str(key)
                )
            return [key for key, exists in zip(keys, pipeline.execute(), strict=True) if exists]

    def find_forms(self, prefix: str, limit: int) -> list[tuple[str, LemmaKey]]:
        """Return the lower-case word forms that start with `prefix`, each with its lemma."""
        start = b"[" + prefix.encode(errors="replace")
        index = self.store.build_key("forms", self.method)
        lines = self.store.redis.zrangebylex(index, start, start + b"\xff", start=0, num=limit)
        pairs = (line.decode().split("\t", 1) for line in lines)
        return [(form, LemmaKey.parse(f"{self.method}:{name}")) for form, name in pairs]

    def read_results(self, lemmas: Iterable[Lemma]) -> list[KeyedResult]:
        """Return the published result of each lemma, which may be empty."""
        keys = [LemmaKey(self.method, lemma) for lemma in lemmas]
        name = self.store.build_key("lexicon", self.method)
        records = self.store.redis.hmget(name, map(str, keys)) if keys else []
        return list(zip(keys, map(unpack_result, records), strict=True))

    def read_all_results(self, snapshot: Snapshot) -> Iterator[KeyedResult]:
        """Return the lemmas of `snapshot` and all unpublished ones, with their candidates."""
        results = dict.fromkeys(self.scan_lemmas(), LemmaResult([])) | dict(snapshot.results)
        return self.add_candidates(sorted(results.items(), key=_get_sort_key))

    def add_candidates(self, results: Iterable[KeyedResult]) -> Iterator[KeyedResult]:
        """Add candidates and `governed` to published results, classified from current counts."""
        for batch in batched(results, BATCH_SIZE, strict=False):
            classifier = get_classifier(self.method)
            get_parameters = cache(self._parameters.get_parameters)
            with self.store.redis.pipeline(transaction=False) as pipeline:
                for key, _ in batch:
                    pipeline.hgetall(self.store.build_key("counts", str(key)))
                replies = pipeline.execute()
            for (key, published), reply in zip(batch, replies, strict=True):
                rates, significance_level, digest = get_parameters(self.method, key.lemma.lang)
                if not reply or not digest:
                    yield key, published
                    continue
                counts = {name.decode(): int(count) for name, count in reply.items()}
                profile = self.profiles.get(key.lemma.lang, NEUTRAL_PROFILE)
                options = ClassifierOptions(profile, significance_level, include_candidates=True)
                current = classifier.classify_frames(key.lemma, counts, rates, options)
                frames = {each.frame for each in published.frame_results}
                added = [r for r in current.frame_results if r.reason and r.frame not in frames]
                merged = published.frame_results + added
                yield key, LemmaResult(merged, current.canonical_frames, current.governed)

    def read_sketches(self, results: Sequence[KeyedResult]) -> list[dict[str, Sketch]]:
        """Return, for each lemma, the sketch of each of its frames."""
        logs = self._read_logs("sketch", results)
        return [merge_sketches(read_log(log), groups) for log, groups in logs]

    def iter_detailed_entries(
        self, results: Iterable[KeyedResult], *, max_examples: int
    ) -> Iterator[Entry]:
        """Yield entries with their documents, dates, fillers and examples."""
        nonempty = (pair for pair in results if pair[1].frame_results)
        for batch in batched(nonempty, BATCH_SIZE, strict=False):
            selections: list[dict[str, list[ExampleRef]]] = [{}] * len(batch)
            if max_examples:
                logs = self._read_logs("examples", batch)
                selections = [select_examples(log, groups, max_examples) for log, groups in logs]
            examples = load_examples(
                self.store, [ref for each in selections for refs in each.values() for ref in refs]
            )
            rows = zip(batch, self.read_sketches(batch), selections, strict=True)
            for (key, result), sketches, selection in rows:
                for frame_result in sort_frame_results(result):
                    details = _summarize_sketch(sketches[frame_result.frame], frame_result)
                    if max_examples:
                        refs = selection[frame_result.frame]
                        details["examples"] = [examples[ref] for ref in refs if ref in examples]
                    yield build_entry(key, frame_result, self.profiles, **details)

    def _read_logs(
        self, kind: str, results: Sequence[KeyedResult]
    ) -> Iterator[tuple[bytes, dict[str, list[str]]]]:
        """Yield each lemma's log, and the observed frames that each of its entries includes."""
        keys = [self.store.build_key(kind, str(key)) for key, _ in results]
        logs = self.store.redis.mget(keys) if keys else []
        for log, (_, result) in zip(logs, results, strict=True):
            groups = {each.frame: [each.frame] for each in result.frame_results}
            for observed, canonical in result.canonical_frames.items():
                if canonical in groups and observed != canonical:
                    groups[canonical].append(observed)
            yield log or b"", groups


def _summarize_sketch(sketch: Sketch, result: FrameResult) -> dict[str, Any]:
    """Return the `Entry` fields that a sketch provides."""
    fillers = {}
    for slot in Frame.parse(result.frame):
        notation = str(slot)
        # A preposition without case marking was sketched without a case.
        if slot.preposition and slot.case and (bare := str(slot.with_case(""))) in sketch.fillers:
            sketch.add_sketch(Sketch(fillers={notation: sketch.fillers.pop(bare)}))
        if words := sketch.get_top_fillers(notation, MAX_ENTRY_FILLERS):
            fillers[slot] = list(map(Filler._make, words))
    return {
        "documents": min(sketch.count_documents(), max(1, round(result.cue_count))),
        "first": format_day(sketch.first),
        "last": format_day(sketch.last),
        "fillers": fillers,
    }
