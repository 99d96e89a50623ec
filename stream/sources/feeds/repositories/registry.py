"""The registered feeds, with their options and health."""

from dataclasses import dataclass
from typing import Any, Literal

from redis import Redis
from redis.client import Pipeline

from framelex.errors import FramelexError
from stream.sources.feeds.redaction import redact_url
from stream.sources.feeds.repositories.keys import FeedKeys, format_task_members
from stream.sources.feeds.urls import strip_user_info, validate_url

DEFAULT_INTERVAL = 900.0
MIN_INTERVAL, MAX_INTERVAL = 1.0, 7 * 86400.0
MAX_FEEDS = 10_000
_VALIDATOR_FIELDS = ("etag", "modified", "digest")
_COUNTER_FIELDS = ("items", "articles_missed")


@dataclass(frozen=True, slots=True)
class Feed:
    """The public view of a feed. Times are seconds since the epoch."""

    id: int
    address: str
    """The URL, with credentials redacted."""
    title: str
    lang: str
    full_text: bool
    interval: float
    paused: bool
    last_poll: float | None
    last_success: float | None
    last_error: str
    """Empty if the latest poll succeeded."""
    failures: int
    """The number of consecutive failed polls."""
    next_poll: float | None
    items: int
    """The number of items submitted to the pipeline."""
    waiting: int
    """The number of items whose article is still to be fetched."""
    articles_missed: int
    """The number of items submitted with the feed's text, because their article was unavailable."""
    article_error: str
    """Empty if the latest article was fetched."""

    @property
    def state(self) -> str:
        """`paused`, `failing`, `ok`, or `new` before the first poll."""
        if self.paused:
            return "paused"
        return "failing" if self.last_error else "ok" if self.last_success else "new"


class FeedRepository:
    """Every change is atomic, and takes effect on all servers that share the Redis."""

    def __init__(self, redis: Redis, prefix: str) -> None:
        self.redis: Any = redis  # redis-py's annotations do not specify the reply types.
        self.keys = FeedKeys(f"{prefix}feeds:")
        self._backlog_key = f"{prefix}waiting"

    def add_feed(
        self,
        address: str,
        *,
        full_text: bool | None = None,
        interval: float | None = None,
        lang: str | None = None,
    ) -> Feed:
        """Add a feed that is due immediately, or update its options that are not None."""
        url = validate_url(address)
        if interval is not None and not MIN_INTERVAL <= interval <= MAX_INTERVAL:
            raise FramelexError(
                f"An interval of {interval:g} seconds is out of range. "
                f"Choose from {MIN_INTERVAL:g} to {MAX_INTERVAL:g}."
            )
        options = {"url": url, "full_text": full_text and 1, "interval": interval, "lang": lang}
        updates = {name: value or "" for name, value in options.items() if value is not None}
        feed_id = self._allocate_id(strip_user_info(url))
        feed_key = self.keys.get_feed_key(feed_id)

        def run_transaction(pipeline: Pipeline) -> None:
            fields = self.get_fields(feed_id)
            pipeline.multi()
            pipeline.hset(self.keys.ids, strip_user_info(url), str(feed_id))
            pipeline.hset(feed_key, mapping=updates)  # type: ignore[arg-type]
            if full_text and not fields.get("full_text"):  # Fetch the current items' articles.
                pipeline.hdel(feed_key, *_VALIDATOR_FIELDS)
            if not fields.get("paused"):
                self._schedule_tasks(pipeline, feed_id, fields | {"url": url})

        self.redis.transaction(run_transaction, feed_key)
        return self._load_feeds([feed_id])[0]

    def pause_feed(self, name: int | str) -> Feed:
        return self._change_feed(name, "pause")

    def resume_feed(self, name: int | str) -> Feed:
        """Poll the feed now, or as soon as its server's `Retry-After` allows."""
        return self._change_feed(name, "resume")

    def remove_feed(self, name: int | str) -> Feed:
        """Delete the feed's state. Its items stay counted."""
        return self._change_feed(name, "remove")

    def reset_item_state(self) -> None:
        """Mark all items as unseen, so that a store that was reset receives the current ones."""
        pipeline, keys = self.redis.pipeline(), self.keys
        for feed_id in map(int, self.redis.hvals(keys.ids)):
            pipeline.delete(keys.get_seen_key(feed_id), keys.get_queue_key(feed_id))
            pipeline.hdel(keys.get_feed_key(feed_id), *_VALIDATOR_FIELDS, *_COUNTER_FIELDS)
        pipeline.execute()

    def find_feed(self, name: int | str) -> Feed:
        """Return the feed whose id, URL or redacted URL is `name`, or raise FramelexError."""
        name = str(name).strip()
        if name.isdecimal():
            matches = self._load_feeds([int(name[:18])])
        elif feed_id := self.redis.hget(self.keys.ids, strip_user_info(validate_url(name))):
            matches = self._load_feeds([int(feed_id)])
        else:
            matches = [feed for feed in self.list_feeds() if feed.address == name]
        if len(matches) == 1:
            return matches[0]
        problem = "Several feeds match" if matches else "There is no feed"
        raise FramelexError(f"{problem} {redact_url(name)}. Give an id from `framelex feeds list`.")

    def get_fields(self, feed_id: int) -> dict[str, str]:
        """Return the feed's stored fields, credentials included, or {} if it does not exist."""
        return _decode_hash(self.redis.hgetall(self.keys.get_feed_key(feed_id)))

    def get_backlog(self) -> int:
        """Return the characters of live text in the pipeline (see `counters.jobs.backlog`)."""
        return int(self.redis.hget(self._backlog_key, "live") or 0)

    def get_time(self) -> float:
        """Return the time of Redis, which is the clock that all servers share."""
        seconds, microseconds = self.redis.time()
        return float(seconds + microseconds / 1e6)

    def _allocate_id(self, url: str) -> int:
        if not self.redis.hexists(self.keys.ids, url):
            if self.redis.hlen(self.keys.ids) >= MAX_FEEDS:
                raise FramelexError(f"The limit of {MAX_FEEDS} feeds is reached. Remove one first.")
            self.redis.hsetnx(self.keys.ids, url, self.redis.incr(self.keys.last_id))
        return int(self.redis.hget(self.keys.ids, url))

    def _change_feed(self, name: int | str, action: Literal["pause", "resume", "remove"]) -> Feed:
        feed, keys = self.find_feed(name), self.keys
        feed_key = keys.get_feed_key(feed.id)

        def run_transaction(pipeline: Pipeline) -> None:
            if not (fields := self.get_fields(feed.id)):
                return
            pipeline.multi()
            pipeline.zrem(keys.schedule, *format_task_members(feed.id, fields))
            if action == "pause":
                pipeline.hset(feed_key, "paused", "1")
            elif action == "resume":
                pipeline.hdel(feed_key, "paused")
                self._schedule_tasks(pipeline, feed.id, fields)
            else:
                pipeline.hdel(keys.ids, strip_user_info(fields["url"]))
                pipeline.delete(feed_key, keys.get_seen_key(feed.id), keys.get_queue_key(feed.id))

        self.redis.transaction(run_transaction, feed_key)
        return next(iter(self._load_feeds([feed.id])), feed)

    def _schedule_tasks(self, pipeline: Pipeline, feed_id: int, fields: dict[str, str]) -> None:
        poll, article = format_task_members(feed_id, fields)
        now = self.get_time()
        pipeline.zadd(self.keys.schedule, {poll: max(now, float(fields.get("not_before", 0)))})
        if self.redis.exists(self.keys.get_queue_key(feed_id)):
            pipeline.zadd(self.keys.schedule, {article: now})

    def _load_feeds(self, feed_ids: list[int]) -> list[Feed]:
        pipeline, keys = self.redis.pipeline(transaction=False), self.keys
        for feed_id in feed_ids:
            pipeline.hgetall(keys.get_feed_key(feed_id)).zcard(keys.get_queue_key(feed_id))
        replies = pipeline.execute()
        rows = zip(feed_ids, map(_decode_hash, replies[::2]), replies[1::2], strict=True)
        existing = [(feed_id, fields, count) for feed_id, fields, count in rows if fields]
        polls = [format_task_members(feed_id, fields)[0] for feed_id, fields, _ in existing]
        due_times = self.redis.zmscore(keys.schedule, polls) if polls else []
        return [_build_feed(*row, due) for row, due in zip(existing, due_times, strict=True)]

    def list_feeds(self) -> list[Feed]:
        """Return all feeds, oldest first."""
        return self._load_feeds(sorted(map(int, self.redis.hvals(self.keys.ids))))


def _decode_hash(reply: dict[bytes, bytes]) -> dict[str, str]:
    return {name.decode(): value.decode() for name, value in reply.items()}


def _build_feed(feed_id: int, fields: dict[str, str], waiting: int, due: float | None) -> Feed:
    return Feed(
        id=feed_id,
        address=redact_url(fields["url"]),
        title=fields.get("title", ""),
        lang=fields.get("lang", ""),
        full_text=bool(fields.get("full_text")),
        interval=float(fields.get("interval", DEFAULT_INTERVAL)),
        paused=bool(fields.get("paused")),
        last_poll=float(fields.get("last_poll", 0)) or None,
        last_success=float(fields.get("last_success", 0)) or None,
        last_error=fields.get("last_error", ""),
        failures=int(fields.get("failures", 0)),
        next_poll=due,
        items=int(fields.get("items", 0)),
        waiting=waiting,
        articles_missed=int(fields.get("articles_missed", 0)),
        article_error=fields.get("article_error", ""),
    )
