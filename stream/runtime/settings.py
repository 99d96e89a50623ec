"""A command's options, in the form that it passes to its workers."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from counters import DEFAULT_PREFIX
from counters.model.methods import DEFAULT_METHOD


@dataclass(frozen=True, slots=True)
class StoreConfig:
    """The location of the counts and the queues."""

    data_directory: Path
    redis_url: str = field(default="", repr=False)  # If empty, the embedded Redis is used.
    broker_url: str = field(default="", repr=False)  # If empty, the topics are Redis streams.
    prefix: str = DEFAULT_PREFIX
    is_embedded: bool = False  # The Redis URL was filled in with that of the embedded server.


@dataclass(frozen=True, slots=True)
class WorkerConfig:
    methods: tuple[str, ...] = (DEFAULT_METHOD,)  # For documents that specify none.
    models: dict[str, str] = field(default_factory=dict)  # By language; "" holds the default.
    interval: float = 0.1  # Seconds between the filter's polls.
    heartbeat_timeout: float = 120  # Seconds without a heartbeat before a worker is replaced.
    archive: bool = True  # Whether the counted text is kept on disk.
    explicit_options: frozenset[str] = frozenset()  # Those of interval, patience and archive given.

    def get_model(self, lang: str) -> str:
        return self.models.get(lang, self.models.get("", ""))


def get_core_count() -> int:
    return os.process_cpu_count() or 1
