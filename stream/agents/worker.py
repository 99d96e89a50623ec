"""A worker process. It runs until its standard input closes.

On any failure it exits without acknowledging its message, and the supervisor starts another.
"""

import asyncio
import gc
import logging
import os
import pickle
import secrets
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from aiokafka.errors import KafkaError
from redis.exceptions import RedisError

from counters.jobs.presence import Presence
from counters.store.connection import Store
from counters.store.durability import Durability
from framelex.errors import FramelexError
from stream.agents.app import build_app
from stream.agents.context import WorkerContext
from stream.runtime.supervisor import FATAL, WorkerSpec

_SHUTDOWN_TIMEOUT_SECONDS = 4

logger = logging.getLogger("framelex.worker")


class _Worker:
    def __init__(self, heartbeat_fd: int) -> None:
        self._heartbeat_fd, self._has_started = heartbeat_fd, False

    def send_status(self, status: bytes) -> None:
        with suppress(BrokenPipeError):
            os.write(self._heartbeat_fd, status)

    @contextmanager
    def exit_on_error(self) -> Iterator[None]:
        try:
            yield
            return
        except (RedisError, KafkaError, ConnectionError, TimeoutError) as error:
            logger.warning("A worker exits after %s: %s", type(error).__name__, error)
            time.sleep(0.5)
        except FramelexError as error:
            self.send_status(FATAL + str(error).encode())
        except asyncio.CancelledError:
            _exit_process(os.EX_OK)
        except BaseException as error:
            logger.exception("A worker failed; its message will be delivered again.")
            if not self._has_started:
                self.send_status(FATAL + f"A worker cannot start: {error!r}".encode())
        _exit_process(os.EX_SOFTWARE)

    async def run_app(self, spec: WorkerSpec) -> NoReturn:
        stop_event, store_config = asyncio.Event(), spec.store_config
        threading.Thread(target=_stop_on_stdin_eof, daemon=True).start()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop_event.set)
        with self.exit_on_error():
            store = Store(store_config.redis_url, store_config.prefix)
            worker_id = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
            presence = Presence(store, worker=worker_id)
            if not (store_id := store.get_id()):
                raise FramelexError("Redis no longer holds this store. Run `framelex doctor`.")
            context = WorkerContext(
                store,
                store_id,
                store_config,
                spec.worker_config,
                worker_id,
                Durability(store),
                self.send_status,
                self.exit_on_error,
            )
            app = build_app(context, spec.roles, preload_models=spec.preload_models)

            async def renew_presence() -> None:
                with self.exit_on_error():
                    presence.renew_subscription()
                    if store.get_id() != store_id:  # A reset has deleted the prefetched text.
                        _exit_process(os.EX_OK)

            app.timer(2, name="presence")(renew_presence)
            app.finalize()
            await app.start()
            self._has_started = True
            # A message allocates about 100,000 short-lived objects, so collect cycles rarely.
            gc.freeze()
            gc.set_threshold(500_000, 20, 100)
            await app.wait_for_stopped(stop_event.wait())
            if app.crash_reason:
                raise app.crash_reason
            if store_config.broker_url:  # Leave the group, so that Kafka rebalances at once.
                await app.stop()
        _exit_process(os.EX_OK)


def _stop_on_stdin_eof() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_SHUTDOWN_TIMEOUT_SECONDS)
    _exit_process(os.EX_OK)


def _exit_process(exit_code: int) -> NoReturn:
    sys.stderr.flush()
    os._exit(exit_code)


if __name__ == "__main__":
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    logger.setLevel(logging.WARNING)
    for logger_name in ("faust", "mode"):  # `exit_on_error` reports their errors more briefly.
        logging.getLogger(logger_name).setLevel(logging.CRITICAL + 1)
    asyncio.run(_Worker(int(sys.argv[1])).run_app(pickle.load(sys.stdin.buffer)))
