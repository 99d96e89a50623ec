"""The schedule of tasks, and the transaction that ends each task."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass
from typing import NamedTuple

import orjson
from redis.client import Pipeline
from redis.lock import Lock

from stream.sources.feeds.redaction import redact_secrets
from stream.sources.feeds.repositories.keys import ARTICLE, FeedTask, format_task_members
from stream.sources.feeds.repositories.registry import DEFAULT_INTERVAL, FeedRepository
from stream.text.document import Document

MAX_PAST_ITEMS = 500
"""The number of seen items that a feed keeps in addition to its current ones."""
MIN_ARTICLE_DELAY_SECONDS = 0.5
_OPTION_FIELDS = ("url", "full_text", "interval", "lang")


class QueuedArticle(NamedTuple):
    member: bytes
    document: Document
    failure_count: int


@dataclass(frozen=True, slots=True)
class ScheduleRepository:
    feeds: FeedRepository

    def has_tasks(self) -> bool:
        return bool(self.feeds.redis.exists(self.feeds.keys.schedule))

    def get_due_tasks(self) -> dict[str, list[FeedTask]]:
        """Return the due tasks by queue name, in order of due time."""
        feeds, queues = self.feeds, defaultdict(list)
        for member in feeds.redis.zrangebyscore(feeds.keys.schedule, "-inf", feeds.get_time()):
            kind, host, feed_id = member.decode().split(" ")
            task = FeedTask(kind, host, int(feed_id))
            queues[task.queue_name].append(task)
        return queues

    def start_task(self, task: FeedTask, lease: Lock) -> LeasedTask | None:
        """Return None if `task` is no longer due, or if its feed was removed."""
        due_time = self.feeds.redis.zscore(self.feeds.keys.schedule, task.member)
        is_due = due_time is not None and due_time <= self.feeds.get_time()
        fields = self.feeds.get_fields(task.feed_id) if is_due else {}
        return LeasedTask(self.feeds, task, lease, fields) if fields else None


class LeasedTask:
    """The repository for one running task. Each method that writes is one atomic commit.

    Nothing is written if the lease has expired, or if the feed was removed or its options changed.
    The task then runs again, which is safe because a sentence is counted only once.
    """

    def __init__(
        self, feeds: FeedRepository, task: FeedTask, lease: Lock, fields: Mapping[str, str]
    ) -> None:
        self._feeds, self._task, self._lease = feeds, task, lease
        self._feed_key = feeds.keys.get_feed_key(task.feed_id)
        self._seen_key = feeds.keys.get_seen_key(task.feed_id)
        self._queue_key = feeds.keys.get_queue_key(task.feed_id)
        self.feed_id, self.url = task.feed_id, fields["url"]
        self.feed_fields = fields  # As they were when the task started.
        self.interval = float(fields.get("interval", DEFAULT_INTERVAL))

    def get_time(self) -> float:
        return self._feeds.get_time()

    def redact_secrets(self, text: str) -> str:
        return redact_secrets(text, self.url)

    def select_unseen(self, documents: Mapping[str, Document]) -> list[Document]:
        scores = self._feeds.redis.zmscore(self._seen_key, list(documents)) if documents else []
        return [d for d, score in zip(documents.values(), scores, strict=True) if not score]

    def count_queued_articles(self) -> int:
        return int(self._feeds.redis.zcard(self._queue_key))

    def get_due_article(self) -> QueuedArticle | None:
        head = self._get_queue_head()
        if not head or head[0][1] > self.get_time():
            return None
        document, failure_count = orjson.loads(member := head[0][0])
        return QueuedArticle(member, Document(**document), failure_count)

    def reschedule_task(self, delay: float, **fields: str | float) -> None:
        """Set the feed's `fields`, and run the task again in `delay` seconds."""
        self._commit_writes(lambda pipeline: self._schedule_task(pipeline, delay), fields)

    def commit_poll(
        self,
        delay: float,
        fields: Mapping[str, str | float],
        item_keys: Collection[str],
        submitted_count: int,
        teasers: Collection[Document],
    ) -> None:
        """Reschedule the poll, mark `item_keys` as seen, and queue the articles of `teasers`."""

        def queue_writes(pipeline: Pipeline) -> None:
            now = self.get_time()
            self._schedule_task(pipeline, delay)
            pipeline.hincrby(self._feed_key, "items", submitted_count)
            if teasers:
                pipeline.zadd(self._queue_key, {_encode_article(d, 0): now for d in teasers})
                member = self._task._replace(kind=ARTICLE).member
                pipeline.zadd(self._feeds.keys.schedule, {member: now}, lt=True)
            if item_keys:
                pipeline.zadd(self._seen_key, dict.fromkeys(item_keys, now))
                pipeline.zremrangebyrank(self._seen_key, 0, -(len(item_keys) + MAX_PAST_ITEMS + 1))

        self._commit_writes(queue_writes, fields)

    def complete_article(self, article: QueuedArticle, error_message: str) -> None:
        def queue_writes(pipeline: Pipeline) -> None:
            self._advance_queue(pipeline, article.member, {})
            pipeline.hincrby(self._feed_key, "items", 1)
            pipeline.hincrby(self._feed_key, "articles_missed", int(bool(error_message)))

        self._commit_writes(queue_writes, {"article_error": error_message})

    def retry_article(self, article: QueuedArticle, delay: float, error_message: str = "") -> None:
        """Queue `article` again. The attempt counts as a failure if it has an `error_message`."""
        member = _encode_article(article.document, article.failure_count + bool(error_message))
        retry = {member: self.get_time() + delay}
        fields = {"article_error": error_message} if error_message else {}
        self._commit_writes(lambda p: self._advance_queue(p, article.member, retry), fields)

    def schedule_next_article(self) -> None:
        self._commit_writes(lambda pipeline: self._advance_queue(pipeline, b"", {}), {})

    def _get_queue_head(self) -> list[tuple[bytes, float]]:
        return list(self._feeds.redis.zrange(self._queue_key, 0, 1, withscores=True))

    def _advance_queue(self, pipeline: Pipeline, removed: bytes, added: dict[bytes, float]) -> None:
        """Update the article queue, and schedule the task for its first member, if any."""
        due_times = [due_time for member, due_time in self._get_queue_head() if member != removed]
        if removed:
            pipeline.zrem(self._queue_key, removed)
        if added:
            pipeline.zadd(self._queue_key, added)
            due_times += added.values()
        if due_times:
            delay = min(due_times) - self.get_time()
            self._schedule_task(pipeline, max(delay, MIN_ARTICLE_DELAY_SECONDS))
        else:
            pipeline.zrem(self._feeds.keys.schedule, self._task.member)

    def _schedule_task(self, pipeline: Pipeline, delay: float) -> None:
        pipeline.zadd(self._feeds.keys.schedule, {self._task.member: self.get_time() + delay})

    def _commit_writes(
        self, queue_writes: Callable[[Pipeline], None], fields: Mapping[str, str | float]
    ) -> None:
        def run_transaction(pipeline: Pipeline) -> None:  # Repeated if a watched key changes.
            current = self._feeds.get_fields(self.feed_id)
            pipeline.multi()
            is_unchanged = all(current.get(k) == self.feed_fields.get(k) for k in _OPTION_FIELDS)
            if is_unchanged and self._lease.owned():
                queue_writes(pipeline)
                if fields:
                    pipeline.hset(self._feed_key, mapping=fields)  # type: ignore[arg-type]
                if current.get("paused"):
                    members = format_task_members(self.feed_id, current)
                    pipeline.zrem(self._feeds.keys.schedule, *members)

        self._feeds.redis.transaction(run_transaction, self._feed_key, self._queue_key)


def _encode_article(document: Document, failure_count: int) -> bytes:
    return orjson.dumps([asdict(document), failure_count])
