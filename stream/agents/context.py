"""The inputs of an agent: its worker's context, and a delivered message."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from counters.model.sentences import Priority
from counters.store.connection import Store
from counters.store.durability import Durability
from stream.runtime.settings import StoreConfig, WorkerConfig
from stream.runtime.supervisor import ALIVE, LOADING


class Delivery(NamedTuple):
    value: bytes
    priority: Priority
    id: str  # The topic and offset, so it is the same on redelivery.
    timestamp: float


@dataclass(frozen=True, slots=True)
class WorkerContext:
    store: Store
    store_id: str  # As it was when this worker started.
    store_config: StoreConfig
    worker_config: WorkerConfig
    worker_id: str
    durability: Durability
    send_status: Callable[[bytes], None]  # Writes to the supervisor's heartbeat pipe.
    exit_on_error: Callable[[], AbstractContextManager[None]]
    """Exits the process if its block raises, because Faust would acknowledge the message."""

    def send_heartbeat(self) -> None:
        self.send_status(ALIVE)

    @contextmanager
    def extend_timeout(self) -> Iterator[None]:
        """Extend the heartbeat timeout for a block that fetches or compiles a model."""
        self.send_status(LOADING)
        yield
        self.send_heartbeat()
