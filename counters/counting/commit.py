"""Count each sentence exactly once, despite crashes and redelivery."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import msgpack

from counters.counting.cue_counter import CueCounter
from counters.methods import get_classifier
from counters.model.cue import EVIDENCE_SEPARATOR, INTRANSITIVE, SentenceCues, Span
from counters.model.sentences import SentenceBatch
from counters.store.connection import Store
from counters.uses import examples
from counters.uses.sketch import DOCUMENT_HASH_RANGE, Occurrence

_BUCKET_COUNT = 2**14  # Fingerprints are spread over these sets, so that each stays an intset.
_FOLD_STEP_BYTES = 8192
_URGENT_CHANGE_DIVISOR = 32  # A live use is urgent if it raises its frame's count by 1/32.

type _Candidate = tuple[int, int, tuple[Span, ...], tuple[tuple[str, int], ...]]
"""A candidate example: its penalty, sentence index, spans and prepositions."""
type _Uses = tuple[list[Occurrence], dict[str, list[_Candidate]]]
"""A lemma's occurrences, and its candidates by frame."""


def find_unseen(store: Store, sentences: SentenceBatch) -> list[int]:
    """Return the index of the first copy of each sentence that is not counted yet."""
    indexes: dict[int, int] = {}
    for index, fingerprint in enumerate(sentences.compute_fingerprints()):
        indexes.setdefault(fingerprint, index)
    flags = store.run_script("seen", method=sentences.method, **_encode_fingerprints(list(indexes)))
    return [index for index, is_seen in zip(indexes.values(), flags, strict=True) if not is_seen]


def commit_batch(
    store: Store, sentences: SentenceBatch, cues: Sequence[SentenceCues], stats: Mapping[str, int]
) -> None:
    """Atomically count the unseen `sentences`, add `stats` to their job and close their message.

    The sentences must be distinct. If the message is not open, nothing changes.
    """
    received_count = len(sentences.texts)
    while not store.run_script("commit", **aggregate_batch(sentences, cues, stats, received_count)):
        indexes = find_unseen(store, sentences)
        sentences, cues = sentences.select_sentences(indexes), [cues[i] for i in indexes]


def _encode_fingerprints(fingerprints: list[int]) -> dict[str, list[str]]:
    return {  # As strings, because Lua's numbers are doubles.
        "fingerprints": list(map(str, fingerprints)),
        "buckets": [str(fingerprint % _BUCKET_COUNT) for fingerprint in fingerprints],
    }


def aggregate_batch(
    sentences: SentenceBatch,
    cues: Sequence[SentenceCues],
    stats: Mapping[str, int],
    received_count: int,
) -> dict[str, Any]:
    """Return the arguments of commit.lua. `received_count` includes dropped duplicates."""
    method, lang, origins = sentences.method, sentences.lang, sentences.origins
    aggregator = BatchAggregator(sentences)
    for index, sentence_cues in enumerate(cues):
        aggregator.add_sentence(index, sentence_cues)
    totals, word_count = Counter(stats), aggregator.words_by_day.total()
    totals[f"sentences:{method}"] += len(cues)
    totals[f"duplicates:{method}"] += received_count - len(cues)
    totals.update({f"words:{method}": word_count, f"words:{method}:{lang}": word_count})
    pack = msgpack.Packer().pack
    document_keys = [origins[index].key for index in sentences.origin_indexes]
    forms = {f"{form.lower()}\t{lang}:{pos}:{lemma}" for form, pos, lemma in aggregator.forms}
    corpus_counts = aggregator.cue_counter.compute_corpus_counts(get_classifier(method))
    return {
        "id": sentences.id,
        "priority": sentences.priority,
        "method": method,
        "lang": lang,
        **_encode_fingerprints(aggregator.fingerprints),
        "lemmas": aggregator.build_records(),
        "texts": list(map(pack, zip(sentences.texts, document_keys, strict=True))),
        "document_keys": list(map(str, document_keys)),
        "origins": {str(origin.key): pack(origin[1:]) for origin in origins},
        "forms": list(chain.from_iterable(("0", form) for form in forms)),
        "corpus_counts": {name: str(count) for name, count in corpus_counts.items()},
        "words_by_day": dict(aggregator.words_by_day),
        "stats": dict(totals),
        "example_steps": examples.EXAMPLE_THRESHOLDS,
        "fold_step": _FOLD_STEP_BYTES,
        "urgent_divisor": _URGENT_CHANGE_DIVISOR,
    }


class BatchAggregator:
    def __init__(self, sentences: SentenceBatch) -> None:
        self._batch = sentences
        self._hashes = [
            sentences.origins[i].key % DOCUMENT_HASH_RANGE for i in sentences.origin_indexes
        ]
        self._uses: defaultdict[tuple[str, str], _Uses] = defaultdict(lambda: ([], {}))
        self.fingerprints = sentences.compute_fingerprints()
        self.cue_counter = CueCounter()
        self.words_by_day: Counter[int] = Counter()
        self.forms: set[tuple[str, str, str]] = set()

    def add_sentence(self, index: int, sentence_cues: SentenceCues) -> None:
        self.cue_counter.add_cues(sentence_cues)
        text, document_hash = self._batch.texts[index], self._hashes[index]
        day = self._batch.origins[self._batch.origin_indexes[index]].day
        self.words_by_day[day] += text.count(" ") + 1
        penalty = examples.compute_example_penalty(text, dated=bool(day))
        for lemma, pos, frame, form, spans, fillers, _, prepositions in sentence_cues.cues:
            if spans:
                occurrences, candidates = self._uses[pos, lemma]
                occurrences.append((frame, day, document_hash, fillers))
                candidates.setdefault(frame, []).append((penalty, index, spans, prepositions))
                self.forms.add((form, pos, lemma))
            elif frame != INTRANSITIVE and EVIDENCE_SEPARATOR not in frame:
                self._uses[pos, lemma]  # Schedules the lemma for the filter, without an example.

    def build_records(self) -> list[tuple[Any, ...]]:
        """Return each lemma's key and counts and, if it has uses, its occurrences and examples."""
        group = f"{self._batch.method}:{self._batch.lang}"
        pack = msgpack.Packer().pack
        records: list[tuple[Any, ...]] = []
        for (pos, lemma), counts in self.cue_counter.lemmas.items():
            key = f"{group}:{pos}:{lemma}"
            if (pos, lemma) not in self._uses:
                records.append((key, counts))
                continue
            occurrences, candidates_by_frame = self._uses[pos, lemma]
            example_refs: dict[str, list[Any]] = {}
            for frame, candidates in candidates_by_frame.items():
                pairs = example_refs[frame] = []
                for penalty, index, spans, prepositions in self._rank_candidates(candidates):
                    hashes = self._hashes[index], self.fingerprints[index]
                    pairs += (index + 1, pack((frame, penalty, *hashes, spans, prepositions)))
            records.append((key, counts, pack(occurrences) if occurrences else b"", example_refs))
        return records

    def _rank_candidates(self, candidates: list[_Candidate]) -> list[_Candidate]:
        """Return the best five by penalty, with each document's best before any second best."""
        if len(candidates) == 1:
            return candidates
        candidates.sort()
        best_by_document: dict[int, _Candidate] = {}
        for candidate in candidates:
            best_by_document.setdefault(self._hashes[candidate[1]], candidate)
        return list(dict.fromkeys((*best_by_document.values(), *candidates)))[:5]
