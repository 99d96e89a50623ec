"""The tagging agent: drops the sentences that were counted before, and tags the rest."""

from collections.abc import Sequence

from counters.counting import commit
from counters.jobs import backlog, status
from counters.jobs.staging import find_target_store
from counters.model.sentences import SentenceBatch
from counters.store.connection import Store
from stream.agents.context import Delivery, WorkerContext
from stream.agents.fault_isolation import DEAD_LETTER_STAT, create_sentence_task, decode_delivery
from stream.brokers.messages import TaggedBatch, pack_message, unpack_sentences
from stream.lang.registry import format_made_by
from stream.lang.tokens import TokenArrays
from stream.methods import get_method
from stream.tagging.tagger import Tagger, load_tagger


class TagHandler:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._taggers: dict[str, Tagger] = {}

    def load_models(self) -> None:
        for method in map(get_method, self._context.worker_config.methods):
            for lang in method.LANGUAGES:
                self._get_tagger(lang).tag_sentences(["Warm."], method.DEPTH)

    def handle_delivery(self, delivery: Delivery) -> list[bytes]:
        sentences = decode_delivery(self._context, "tag", delivery, unpack_sentences)
        if sentences is None or not (store := find_target_store(self._context.store, sentences.id)):
            return []
        if not backlog.is_message_open(store, sentences.id, sentences.priority):
            return []
        return [pack_message(self._tag_batch(store, sentences))]

    def _tag_batch(self, store: Store, sentences: SentenceBatch) -> TaggedBatch:
        method, unseen_indexes = sentences.method, commit.find_unseen(store, sentences)
        stats = {f"duplicates:{method}": len(sentences.texts) - len(unseen_indexes)}
        if not unseen_indexes:
            return TaggedBatch(sentences.select_sentences([]), TokenArrays([], b"", [0]), stats)
        tagger, depth = self._get_tagger(sentences.lang), get_method(method).DEPTH
        status.record_maker(store, method, sentences.lang, format_made_by(tagger.name))

        def tag_items(indexes: Sequence[int]) -> TokenArrays:
            return tagger.tag_sentences([sentences.texts[i] for i in indexes], depth)

        task = create_sentence_task("tag", sentences, unseen_indexes, tag_items)
        valid_indexes, tagged = task.run_isolated(store, self._context.send_heartbeat)
        stats[DEAD_LETTER_STAT] = len(unseen_indexes) - len(valid_indexes)
        return TaggedBatch(sentences.select_sentences(valid_indexes), tagged, stats)

    def _get_tagger(self, lang: str) -> Tagger:
        if lang not in self._taggers:
            with self._context.extend_timeout():
                self._taggers[lang] = load_tagger(lang, self._context.worker_config.get_model(lang))
        return self._taggers[lang]
