"""A job: send batches of documents, and wait until they are counted and published."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import redis

from counters.filtering import schedule
from counters.jobs import backlog, dead_letters, presence, status
from counters.jobs.staging import Staging
from counters.model.sentences import PRIORITIES, Priority
from counters.store.durability import Durability
from counters.store.server import start_log_rewrite
from framelex.errors import BrokerUnavailableError
from stream.app.formatting import format_count
from stream.app.pipeline import create_producer, prepare_pipeline
from stream.app.store_handle import StoreHandle
from stream.brokers.batch import Batch, BatchSource
from stream.brokers.messages import BATCH_CHARACTERS, DocumentBatch
from stream.brokers.producer import check_space
from stream.runtime.settings import WorkerConfig, get_core_count
from stream.runtime.supervisor import WorkerSpec, WorkerSupervisor

type ProgressCallback = Callable[[int, int | None, int], None]
"""Takes the bytes that are done, their total if it is known, and the words counted."""

_POLL_SECONDS = 0.03
_LARGE_INPUT_CHARACTERS = 2_000_000
_SUPERVISION_SECONDS = 0.25
_OUTAGE_SECONDS = 120
_STALL_SECONDS = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class JobOptions:
    worker_config: WorkerConfig
    worker_count: int | None
    level: float | None
    on_progress: ProgressCallback


@dataclass(frozen=True, slots=True)
class JobResult:
    summaries: list[dict[str, Any]]
    """For each method, what the job counted, and the store's number of `entries`."""
    seconds: float
    is_complete: bool
    """Whether all input could be read, counted and classified."""


def ingest_source(store: StoreHandle, source: BatchSource, options: JobOptions) -> JobResult:
    starts_workers = options.worker_count != 0 and presence.get_missing_roles(store)
    # The workers of a job also serve other commands, so its messages carry --no-archive.
    roles = [role for role in presence.ROLES if role != "split"] if starts_workers else []
    config = prepare_pipeline(store, options.worker_config, options.level, roles)
    with WorkerPool(store, replace(options, worker_config=config), source.total_bytes) as pool:
        job = IngestJob(pool)
        job.count_source(source)
        job.publish_counts()
    return job.build_result(has_input_problems=bool(source.problem_count))


class WorkerPool(ExitStack):
    """Uses the running workers, and starts its own whenever there are none."""

    def __init__(self, store: StoreHandle, options: JobOptions, input_bytes: int | None) -> None:
        super().__init__()
        self.store, self.options, self._size = store, options, options.worker_count
        if self._size is None:
            is_small_input = input_bytes is not None and input_bytes < BATCH_CHARACTERS
            self._size = 1 if is_small_input else get_core_count()
        self.supervisor: WorkerSupervisor | None = None
        self.producer = self.enter_context(create_producer(store, options.worker_config))
        # What an interrupted command left behind was accepted, so it is finished too.
        is_abandoned = presence.get_missing_roles(store)
        self.abandoned_messages = backlog.get_open_messages(store) if is_abandoned else set()

    def supervise_workers(self) -> None:
        if self.supervisor:
            self.supervisor.raise_on_failure()
        elif self._size and presence.get_missing_roles(self.store):
            spec = WorkerSpec(self.store.config, replace(self.options.worker_config, archive=True))
            self.supervisor = self.enter_context(WorkerSupervisor(self.store, spec, self._size))


class IngestJob:
    """Counts text in the pool's store or, for a rebuild, in `staging`."""

    def __init__(self, pool: WorkerPool, staging: Staging | None = None) -> None:
        self._pool, self._store, self._staging = pool, pool.store, staging
        self._target = staging.store if staging else pool.store
        self._id = staging.job_id if staging else backlog.create_job_id()
        self._durability = Durability(pool.store)
        self._start_time = self._next_supervision = time.monotonic()
        self._message_count = self._sent_characters = 0
        self._source: BatchSource | None = None
        self._stats: dict[str, int] = {}

    def count_source(self, source: BatchSource) -> None:
        """Return once all that `source` yields is counted."""
        self._source = source
        self._supervise_workers()
        for batch in source.iter_batches():
            _retry_on_outage(self._supervise_workers)
            if batch:
                self._send_batch(batch)
        self._wait_until(lambda: self._id not in backlog.get_open_jobs(self._target))
        self.wait_for_messages(self._pool.abandoned_messages)

    def wait_for_messages(self, message_ids: set[str]) -> None:
        self._wait_until(lambda: not message_ids & backlog.get_open_messages(self._store))

    def publish_counts(self) -> None:
        """Return once the filter has published all that was counted, and that is on disk."""
        ticket = _retry_on_outage(lambda: schedule.request_flush(self._target))
        is_only_user = (
            self._pool.supervisor and self._store.config.is_embedded and not self._staging
        )
        if is_only_user and self._sent_characters > _LARGE_INPUT_CHARACTERS:
            # The last sweep takes one core. Another does what Redis would do before it stops.
            start_log_rewrite(self._store)
        self._wait_until(lambda: schedule.is_flushed(self._target, ticket))
        self._durability.confirm_writes()
        self._stats = backlog.get_stats(self._target, self._id)

    def build_result(self, *, has_input_problems: bool = False) -> JobResult:
        stages = [letter.stage for letter in dead_letters.iter_dead_letters(self._store)]
        if stale_count := stages.count(dead_letters.FILTER_STAGE):
            message = "The classifier failed on %s, so some entries are stale. See `%s`."
            log.warning(message, format_count(stale_count, "item"), "framelex failed list")
        totals, overall = backlog.get_stats(self._store), status.summarize_stats(self._stats)
        summaries = [
            status.summarize_stats(self._stats, name)
            | {"entries": totals.get(f"entries:{name}", 0)}
            for name in overall["methods"] or [overall["method"]]
        ]
        has_failed = has_input_problems or stale_count or "set aside" in overall["skipped"]
        return JobResult(summaries, time.monotonic() - self._start_time, not has_failed)

    def _report_progress(self, source: BatchSource) -> None:
        # Reading runs far ahead, so the backlog is subtracted.
        queued = sum(backlog.get_backlog_characters(self._target, p) for p in PRIORITIES)
        counted_share = max(self._sent_characters - queued, 0) / max(self._sent_characters, 1)
        words = status.summarize_stats(backlog.get_stats(self._target, self._id))["words"]
        done_bytes = int(source.read_bytes * counted_share)
        self._pool.options.on_progress(done_bytes, source.total_bytes, words)

    def _send_batch(self, batch: Batch) -> None:
        producer, target = self._pool.producer, self._target
        # A trickle is live text. The last batch of a backfill stays in line, to keep the order.
        is_backfill = batch.is_full() or batch.digests or _retry_on_outage(self._is_backfilling)
        priority: Priority = "backfill" if is_backfill else "live"
        message_id = f"{self._id}/{self._message_count}"
        message = create_message(message_id, priority, batch, producer.methods)
        self._message_count += 1
        self._wait_until(lambda: producer.has_capacity(priority, target))
        _retry_on_outage(lambda: check_space(target, self._store.directory))
        _retry_on_outage(lambda: producer.send_batch(message, target))
        self._sent_characters += message.count_characters()

    def _is_backfilling(self) -> bool:
        return self._id in backlog.get_open_jobs(self._target, ["backfill"])

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        last_check = time.monotonic()
        while not _retry_on_outage(condition):
            _retry_on_outage(self._supervise_workers)
            if time.monotonic() - last_check > _STALL_SECONDS:
                # If the workers have run out of space, say so rather than wait for ever.
                _retry_on_outage(lambda: check_space(self._target, self._store.directory))
                last_check = time.monotonic()
            time.sleep(_POLL_SECONDS)

    def _supervise_workers(self) -> None:
        if time.monotonic() >= self._next_supervision:
            self._pool.supervise_workers()
            if self._staging:
                self._staging.check_lock()
            if self._source:
                self._report_progress(self._source)
            self._next_supervision = time.monotonic() + _SUPERVISION_SECONDS


def create_message(
    message_id: str, priority: Priority, batch: Batch, default_methods: tuple[str, ...] = ()
) -> DocumentBatch:
    stats = {f"skipped:{reason}": count for reason, count in batch.skipped.items()}
    methods = batch.methods or default_methods
    return DocumentBatch(
        message_id, priority, methods, batch.documents, stats, batch.is_archived, batch.digests
    )


def _retry_on_outage[Result](call: Callable[[], Result]) -> Result:
    """Retry through a restart of Redis or Kafka. `call` must be idempotent."""
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while True:
        try:
            return call()
        except redis.ConnectionError, redis.TimeoutError, BrokerUnavailableError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)
