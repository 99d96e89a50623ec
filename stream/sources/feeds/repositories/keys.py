"""The names of the feeds' Redis keys, and of the members of the schedule."""

from collections.abc import Mapping
from typing import NamedTuple

from stream.sources.feeds.urls import get_host

POLL, ARTICLE = "poll", "article"


class FeedTask(NamedTuple):
    """A scheduled task of a feed: POLL it, or fetch its next ARTICLE."""

    kind: str
    host: str
    feed_id: int

    @property
    def member(self) -> str:
        return f"{self.kind} {self.host} {self.feed_id}"

    @property
    def queue_name(self) -> str:
        """The tasks of one queue run sequentially, so a slow host delays only its own feeds."""
        return f"{self.kind} {self.host}"


def format_task_members(feed_id: int, fields: Mapping[str, str]) -> list[str]:
    """Return the schedule members of a feed's poll task and article task."""
    return [FeedTask(kind, get_host(fields["url"]), feed_id).member for kind in (POLL, ARTICLE)]


class FeedKeys:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        # A hash from URL to feed id. It omits user info, so a new password keeps the id.
        self.ids = f"{prefix}ids"
        self.last_id = f"{prefix}last-id"
        # A sorted set of the tasks of all unpaused feeds, scored by due time.
        self.schedule = f"{prefix}schedule"

    def get_feed_key(self, feed_id: int) -> str:
        """A hash of the feed's options, cache validators and health."""
        return f"{self.prefix}feed:{feed_id}"

    def get_seen_key(self, feed_id: int) -> str:
        """A sorted set of item keys, scored by the time that the feed last contained them."""
        return f"{self.prefix}seen:{feed_id}"

    def get_queue_key(self, feed_id: int) -> str:
        """A sorted set of the items whose article is still to be fetched, scored by due time."""
        return f"{self.prefix}waiting:{feed_id}"

    def get_lease_key(self, name: str) -> str:
        return f"{self.prefix}lease:{name}"

    def get_cooldown_key(self, host: str) -> str:
        return f"{self.prefix}quiet:{host}"
