"""Enqueue documents for the pipeline, from outside the workers."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from counters.jobs import backlog, presence
from counters.jobs.queues import QueueWriter
from counters.model.methods import DEFAULT_METHOD
from counters.model.sentences import Priority
from counters.store.connection import Store
from counters.store.durability import Durability
from framelex.errors import BacklogFullError, StoreFullError
from stream.brokers.batch import Batch
from stream.brokers.external_messages import set_arrival_date
from stream.brokers.messages import BATCH_CHARACTERS, DocumentBatch, get_topic_name, pack_message
from stream.text.document import Document

MAX_BACKLOG_CHARACTERS = {"live": 50_000_000, "backfill": 20 * BATCH_CHARACTERS}
"""The limit for live text is a total. That for backfills is for every two workers."""
_MIN_FREE_DISK_BYTES = 200 * 2**20


def check_space(store: Store, directory: Path) -> None:
    """Raise `StoreFullError` while there is still space to count the accepted text."""
    if backlog.is_memory_low(store):
        raise StoreFullError("Redis is nearly full, so no more text is taken. Raise its maxmemory.")
    if directory.exists() and shutil.disk_usage(directory).free < _MIN_FREE_DISK_BYTES:
        raise StoreFullError(f"The disk of {directory} is nearly full, so no more text is taken.")


class DocumentProducer:
    """Thread-safe. In an outage, calls raise `RedisError` or `BrokerUnavailableError`."""

    def __init__(
        self,
        store: Store,
        data_directory: Path,
        *,
        broker_url: str = "",
        methods: Sequence[str] = (DEFAULT_METHOD,),
        archive: bool = True,
    ) -> None:
        self._store, self._data_directory, self.methods = store, data_directory, tuple(methods)
        self._no_archive, self._durability = not archive, Durability(store)
        self._kafka_sender = None
        if broker_url:
            from stream.brokers.kafka import KafkaSender

            self._kafka_sender = KafkaSender(broker_url)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        if self._kafka_sender:
            self._kafka_sender.close()

    def accept_documents(self, documents: Sequence[Document], priority: Priority = "live") -> None:
        """Return once `documents` are durable, or raise `BacklogFullError` or `StoreFullError`.

        Undated documents get the current time if `priority` is "live".
        """
        if not self.has_capacity(priority, self._store):
            raise BacklogFullError("The backlog is full. Send these documents again in a moment.")
        check_space(self._store, self._data_directory)
        now, batch = time.time(), Batch()
        for count, document in enumerate(documents, 1):
            batch.add_document(set_arrival_date(document, now) if priority == "live" else document)
            if batch.is_full() or count == len(documents):
                id = backlog.create_live_id(now)
                message = DocumentBatch(id, priority, self.methods, batch.documents, {})
                self.send_batch(message, self._store)
                batch = Batch()
        if not self._kafka_sender:
            self._durability.confirm_writes()

    def has_capacity(self, priority: Priority, target: Store) -> bool:
        scale = max(presence.count_workers(self._store) // 2, 1) if priority == "backfill" else 1
        character_count = backlog.get_backlog_characters(target, priority)
        return character_count < scale * MAX_BACKLOG_CHARACTERS[priority]

    def send_batch(self, message: DocumentBatch, target: Store) -> None:
        """Enqueue `message` to be counted in `target`. Idempotent."""
        topic = get_topic_name(self._store.prefix[:-1], "split", message.priority)
        sender = self._kafka_sender or QueueWriter(self._store)
        sender.send_values(topic, pack_message(replace(message, no_archive=self._no_archive)))
        backlog.register_message(target, message.id, message.priority, message.count_characters())
