"""Record a message or item that fails as a dead letter, so that the others are processed.

Processing may raise or crash the process, so each attempt is first counted in Redis. A message
that was attempted before is processed item by item. An item is blamed for crashes only after
`MAX_CRASH_COUNT` of them, because the process may have been killed from outside.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from xxhash import xxh3_64_hexdigest

from counters.jobs import backlog, dead_letters
from counters.jobs.dead_letters import DeadLetter
from counters.jobs.staging import find_target_store
from counters.model.days import get_timestamp
from counters.model.sentences import SentenceBatch
from counters.store.connection import Store
from stream.agents.context import Delivery, WorkerContext
from stream.brokers.messages import read_message_id
from stream.text.document import Document

MAX_CRASH_COUNT = 3
DEAD_LETTER_STAT = "skipped:set aside"


def decode_delivery[Message](
    context: WorkerContext, stage: str, delivery: Delivery, decode: Callable[[bytes], Message]
) -> Message | None:
    """Return the decoded message. If `decode` raises, add a dead letter and return None."""
    try:
        return decode(delivery.value)
    except Exception as error:
        reason = str(error) or type(error).__name__
    id = read_message_id(delivery.value) or backlog.create_live_id(delivery.timestamp, delivery.id)
    if store := find_target_store(context.store, id):
        document, methods = {"raw": delivery.value}, list(context.worker_config.methods)
        dead_letters.add_dead_letter(store, DeadLetter(id, stage, reason, document, methods))
        backlog.split_message(store, id, delivery.priority, stats={DEAD_LETTER_STAT: 1})
    return None


@dataclass(frozen=True, slots=True)
class Task[Result]:
    stage: str
    message_id: str
    indexes: Sequence[int]  # Of the items to process, in the message.
    process_items: Callable[[Sequence[int]], Result]  # Must not use Redis or the broker.
    get_document: Callable[[int], dict[str, Any]]  # An item, as its dead letter stores it.
    methods: Sequence[str]

    def run_isolated(
        self, store: Store, send_heartbeat: Callable[[], None]
    ) -> tuple[list[int], Result]:
        """Return the indexes of the items that could be processed, and the result for them."""
        if dead_letters.record_attempt(store, f"{self.stage}:{self.message_id}") == 1:
            with suppress(Exception):  # The faulty item raises again in `_try_item`.
                return list(self.indexes), self.process_items(self.indexes)
        valid_indexes = []
        for index in self.indexes:
            send_heartbeat()
            if self._try_item(store, index):
                valid_indexes.append(index)
        return valid_indexes, self.process_items(valid_indexes)

    def _try_item(self, store: Store, index: int) -> bool:
        """Process one item. If it fails, add a dead letter and return False."""
        document = self.get_document(index)
        # The id hashes the text, because indexes shift as other messages count the same sentences.
        text_hash = xxh3_64_hexdigest(str(document["text"]).encode(errors="replace"))
        id, reason = f"{self.message_id}/{text_hash}", ""
        if dead_letters.has_dead_letter(store, id):
            return False
        if dead_letters.record_attempt(store, id) > MAX_CRASH_COUNT:
            reason = f"The worker process crashed {MAX_CRASH_COUNT} times on this item."
        else:
            try:
                self.process_items([index])
            except Exception as error:
                reason = f"{type(error).__name__}: {error}"
        if reason:
            dead_letter = DeadLetter(id, self.stage, reason, document, list(self.methods))
            dead_letters.add_dead_letter(store, dead_letter)
        dead_letters.clear_attempts(store, id)
        return not reason


def create_sentence_task[Result](
    stage: str,
    sentences: SentenceBatch,
    indexes: Sequence[int],
    process_items: Callable[[Sequence[int]], Result],
) -> Task[Result]:
    def get_document(index: int) -> dict[str, Any]:
        _, day, source, url, id = sentences.origins[sentences.origin_indexes[index]]
        text = sentences.texts[index]
        return asdict(Document(text, id, sentences.lang, get_timestamp(day), source, url))

    return Task(stage, sentences.id, indexes, process_items, get_document, [sentences.method])
