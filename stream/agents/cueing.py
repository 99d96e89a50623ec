"""The cue agent: extracts cues from tagged sentences, and commits their counts."""

from collections import Counter
from collections.abc import Sequence

from counters.counting import commit
from counters.filtering.parameters import ModelParameters, ParameterCache
from counters.jobs import backlog
from counters.jobs.staging import find_target_store
from counters.model.cue import SentenceCues
from counters.store.connection import Store
from stream.agents import fault_isolation
from stream.agents.context import Delivery, WorkerContext
from stream.brokers.messages import unpack_tagged
from stream.methods import CueExtractor, get_method


class CueHandler:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._parameter_cache = ParameterCache(context.store)
        self._extractors: dict[tuple[str, str], tuple[bytes, CueExtractor]] = {}

    def load_models(self) -> None:
        for name in self._context.worker_config.methods:
            for lang in get_method(name).LANGUAGES:
                self._get_extractor(self._context.store, name, lang)

    def handle_delivery(self, delivery: Delivery) -> list[bytes]:
        message = fault_isolation.decode_delivery(self._context, "cue", delivery, unpack_tagged)
        if message is None:
            return []
        sentences = message.sentences
        store = find_target_store(self._context.store, sentences.id)
        if not store or not backlog.is_message_open(store, sentences.id, sentences.priority):
            return []
        extractor = self._get_extractor(store, sentences.method, sentences.lang)

        def extract_cues(indexes: Sequence[int]) -> list[SentenceCues]:
            cues = message.tagged.map_sentences(extractor, indexes)
            if len(indexes) == 1:  # Also detect a sentence that breaks the aggregation.
                commit.aggregate_batch(sentences.select_sentences(indexes), cues, {}, 1)
            return cues

        indexes = range(len(sentences.texts))
        task = fault_isolation.create_sentence_task("cue", sentences, indexes, extract_cues)
        valid_indexes, cues = task.run_isolated(store, self._context.send_heartbeat)
        stats = Counter(message.stats)
        stats[fault_isolation.DEAD_LETTER_STAT] += len(indexes) - len(valid_indexes)
        commit.commit_batch(store, sentences.select_sentences(valid_indexes), cues, stats)
        return []

    def _get_extractor(self, store: Store, name: str, lang: str) -> CueExtractor:
        """Return the cached extractor of the method `name`, rebuilt if its parameters changed."""
        method, cache = get_method(name), self._parameter_cache
        parameters = (
            cache.get_parameters(name, lang, store) if method.USES_RATES else ModelParameters()
        )
        cached = self._extractors.get((name, lang))
        if cached is None or cached[0] != parameters.digest:
            with self._context.extend_timeout():
                extractor = method.create_extractor(lang, parameters.rates)
            cached = self._extractors[name, lang] = parameters.digest, extractor
        return cached[1]
