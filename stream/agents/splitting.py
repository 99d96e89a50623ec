"""The splitting agent: archives documents, and splits them into batches of sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import compress

from xxhash import xxh3_64_intdigest

from counters.jobs import backlog
from counters.jobs.staging import find_target_store
from counters.model.days import get_day
from counters.model.methods import validate_method
from counters.model.sentences import Origin, SentenceBatch
from counters.store.ledger import Ledger
from stream.agents.context import Delivery, WorkerContext
from stream.agents.fault_isolation import DEAD_LETTER_STAT, Task, decode_delivery
from stream.archive.records import encode_record
from stream.archive.writer import ArchiveWriter
from stream.brokers import messages
from stream.brokers.external_messages import parse_external_message, set_arrival_date
from stream.brokers.messages import BATCH_CHARACTERS, DocumentBatch
from stream.methods import get_method
from stream.text.document import Document
from stream.text.splitting import SplitResult, split_document

_MAX_BATCH_CHARACTERS = BATCH_CHARACTERS * 3 // 2

type _Splits = list[tuple[Origin, SplitResult]]


class SplitHandler:
    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._writer = ArchiveWriter(
            context.store, context.store_id, context.store_config.data_directory
        )

    def load_models(self) -> None:
        split_document(Document("This sentence loads the language identifier."))

    def handle_delivery(self, delivery: Delivery) -> list[bytes]:
        context = self._context
        message = decode_delivery(context, "split", delivery, partial(self._parse_value, delivery))
        if message is None or not (store := find_target_store(context.store, message.id)):
            return []
        digests = message.digests if message.is_archived else self._archive_documents(message)
        _, splits = _create_task(message).run_isolated(store, context.send_heartbeat)
        batches = list(_build_batches(message, splits))
        sources = Counter(origin.source for origin, split in splits if split.lang and origin.source)
        open_flags = backlog.split_message(
            store,
            message.id,
            message.priority,
            [(batch.id, sum(map(len, batch.texts))) for batch in batches],
            _compute_stats(message, splits),
            sources,
            digests=digests,
            from_archive=message.is_archived,
            store_id=context.store_id if store is context.store else None,
        )
        return list(map(messages.pack_message, compress(batches, open_flags)))

    def _archive_documents(self, message: DocumentBatch) -> list[int]:
        """Return the digest of the record that holds the documents, if they are archived."""
        if not message.documents:
            return []
        if message.no_archive or not self._context.worker_config.archive:
            Ledger(self._context.store).set_unarchived_text(True)
            return []
        frame, digest = encode_record(
            message.id, message.priority, message.methods, message.documents, message.stats
        )
        self._writer.write_record(frame, digest, message.documents)
        return [digest]

    def _parse_value(self, delivery: Delivery, raw: bytes) -> DocumentBatch:
        if messages.is_internal_message(raw):
            message = messages.unpack_documents(raw)
            for method in message.methods:
                validate_method(method)
            return message
        documents = [set_arrival_date(d, delivery.timestamp) for d in parse_external_message(raw)]
        id = backlog.create_live_id(delivery.timestamp, delivery.id)
        methods = self._context.worker_config.methods
        return DocumentBatch(id, delivery.priority, methods, documents, {})


def _create_task(message: DocumentBatch) -> Task[_Splits]:
    documents = message.documents

    def split_documents(indexes: Sequence[int]) -> _Splits:
        return [(_create_origin(documents[i]), split_document(documents[i])) for i in indexes]

    indexes, methods = range(len(documents)), message.methods
    return Task(
        "split", message.id, indexes, split_documents, lambda i: asdict(documents[i]), methods
    )


def _create_origin(document: Document) -> Origin:
    key = xxh3_64_intdigest(document.text.encode(errors="replace"))
    return Origin(key, get_day(document.published), document.source, document.url, document.id)


def _select_methods(message: DocumentBatch, lang: str) -> list[str]:
    return [name for name in message.methods if lang in get_method(name).LANGUAGES]


def _compute_stats(message: DocumentBatch, splits: _Splits) -> Counter[str]:
    stats = Counter(message.stats)
    stats[DEAD_LETTER_STAT] += len(message.documents) - len(splits)
    for _, split in splits:
        stats.update({f"skipped:{reason}": count for reason, count in split.skipped.items()})
        if split.lang:
            has_method = _select_methods(message, split.lang)
            stats["documents" if has_method else "skipped:no method for its language"] += 1
    return stats


def _build_batches(message: DocumentBatch, splits: _Splits) -> Iterator[SentenceBatch]:
    splits_by_language = defaultdict(list)
    for origin, split in splits:
        splits_by_language[split.lang].append((origin, split))
    for lang, language_splits in splits_by_language.items():
        for index, chunk in enumerate(_chunk_sentences(language_splits)):
            for method in _select_methods(message, lang):
                id = f"{message.id}/{method}-{lang}-{index}"
                yield SentenceBatch(id, message.priority, method, lang, *chunk)


def _chunk_sentences(splits: _Splits) -> Iterator[tuple[list[str], list[int], list[Origin]]]:
    texts: list[str] = []
    origin_indexes: list[int] = []
    origins: list[Origin] = []
    character_count = 0
    for origin, split in splits:
        for sentence in split.sentences:
            if character_count + len(sentence) > _MAX_BATCH_CHARACTERS:
                yield texts, origin_indexes, origins
                texts, origin_indexes, origins, character_count = [], [], [], 0
            if not origins or origins[-1] is not origin:
                origins.append(origin)
            texts.append(sentence)
            origin_indexes.append(len(origins) - 1)
            character_count += len(sentence)
    if texts:
        yield texts, origin_indexes, origins
