"""A store together with its data directory and its broker."""

from contextlib import closing
from typing import TYPE_CHECKING

from counters.store.connection import Store
from stream.runtime.settings import StoreConfig
from stream.sources.feeds.repositories.registry import FeedRepository

if TYPE_CHECKING:
    from stream.brokers.kafka import KafkaSender


class StoreHandle(Store):
    def __init__(self, config: StoreConfig) -> None:
        """`config` names the Redis, also if it is the embedded one."""
        super().__init__(config.redis_url, config.prefix)
        self.config, self.directory = config, config.data_directory
        self.feeds = FeedRepository(self.redis, self.prefix)


def open_kafka(config: StoreConfig) -> closing[KafkaSender]:
    from stream.brokers.kafka import KafkaSender  # Slow to import.

    return closing(KafkaSender(config.broker_url))
