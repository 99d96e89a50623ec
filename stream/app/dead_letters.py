"""List, retry and drop the messages, sentences and lemmas that could not be processed."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from counters.filtering.schedule import request_classification
from counters.jobs.dead_letters import (
    FILTER_STAGE,
    DeadLetter,
    iter_dead_letters,
    remove_dead_letter,
)
from framelex.errors import FramelexError
from stream.app.ingest import JobOptions, JobResult, ingest_source
from stream.app.store_handle import StoreHandle
from stream.brokers import messages
from stream.brokers.batch import Batch
from stream.brokers.external_messages import parse_external_message
from stream.text.document import Document

log = logging.getLogger(__name__)


def describe_dead_letters(store: StoreHandle) -> Iterator[dict[str, str]]:
    for letter in _select_dead_letters(store, ()):
        raw = letter.document.get("raw")
        yield {
            "id": letter.id,
            "at": datetime.fromtimestamp(letter.failed_at, UTC).isoformat(timespec="seconds"),
            "stage": letter.stage,
            "reason": letter.reason,
            "text": letter.document["text"] if raw is None else raw.decode(errors="replace"),
        }


def drop_dead_letters(store: StoreHandle, ids: Sequence[str]) -> None:
    for letter in _select_dead_letters(store, ids):
        remove_dead_letter(store, letter.id)


def retry_dead_letters(store: StoreHandle, ids: Sequence[str], options: JobOptions) -> JobResult:
    letters = _select_dead_letters(store, ids)
    for letter in letters:
        if letter.stage == FILTER_STAGE:  # The filter removes it when it succeeds.
            request_classification(store, letter.document["text"])
    source = _DeadLetterSource([letter for letter in letters if letter.stage != FILTER_STAGE])
    result = ingest_source(store, source, options)
    for letter_id in source.sent_ids:
        remove_dead_letter(store, letter_id)
    return result


def _select_dead_letters(store: StoreHandle, ids: Sequence[str]) -> list[DeadLetter]:
    """Return those with `ids`, or all, the oldest first."""
    letters = {letter.id: letter for letter in iter_dead_letters(store)}
    if unknown_ids := set(ids) - letters.keys():
        raise FramelexError(
            f"Nothing is set aside as {min(unknown_ids)!r}. `framelex failed list` gives the ids."
        )
    return sorted((letters[id] for id in set(ids or letters)), key=lambda letter: letter.failed_at)


class _DeadLetterSource:
    total_bytes: int | None = 0
    read_bytes = problem_count = 0

    def __init__(self, letters: list[DeadLetter]) -> None:
        self._letters, self.sent_ids = letters, list[str]()

    def iter_batches(self) -> Iterator[Batch]:
        for letter in self._letters:
            try:
                batch = _create_batch(letter)
            except (FramelexError, ValueError) as error:
                log.warning("%s still cannot be read: %s", letter.id, error)
                self.problem_count += 1
            else:
                self.sent_ids.append(letter.id)
                yield batch


def _create_batch(letter: DeadLetter) -> Batch:
    raw, methods = letter.document.get("raw"), tuple(letter.methods)
    # After the splitting stage, the text is archived and the store's `documents` includes it.
    is_archived = letter.stage != "split"
    if raw is None:
        return Batch([Document(**letter.document)], methods=methods, is_archived=is_archived)
    if is_archived:
        raise FramelexError("Its text is in the archive: run `framelex rebuild --catch-up`.")
    if messages.is_internal_message(raw):
        message = messages.unpack_documents(raw)
        return Batch(message.documents, methods=message.methods)
    return Batch(parse_external_message(raw), methods=methods)
