"""Start worker processes, and restart those that crash or hang."""

import logging
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from redis.exceptions import RedisError

from counters.jobs.presence import ROLES, Presence
from counters.store.connection import Store
from framelex.errors import FramelexError
from stream.lang.registry import LANGUAGES
from stream.runtime.settings import StoreConfig, WorkerConfig

ALIVE, LOADING, FATAL = b".", b"L", b"!"
"""What a worker writes to its heartbeat pipe. `FATAL` is followed by an error message."""
MODEL_SETTING = "the {lang} model"

_LOADING_TIMEOUT_SECONDS = 1800
_SHUTDOWN_TIMEOUT_SECONDS = 6
_POLL_TIMEOUT_MS = 50
_SINGLE_THREAD_ENV = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class WorkerSpec:
    """Passed on a worker's standard input, so that its command line shows no credentials."""

    store_config: StoreConfig
    worker_config: WorkerConfig
    roles: tuple[str, ...] = ROLES
    preload_models: bool = False  # Load the models at start, not on first use.

    def get_settings(self) -> dict[str, str]:
        """Return the settings that other commands must match while these workers run."""
        config = self.worker_config
        settings = {
            "the broker": "Kafka" if self.store_config.broker_url else "Redis streams",
            "--patience": f"{config.heartbeat_timeout:g}",
        }
        if "split" in self.roles:
            settings["--archive"] = "on" if config.archive else "off"
        if "tag" in self.roles:
            for lang in LANGUAGES:
                settings[MODEL_SETTING.format(lang=lang)] = config.get_model(lang)
        if "filter" in self.roles:
            settings["--interval"] = f"{config.interval:g}"
        return settings


class _WorkerProcess:
    def __init__(self, spec: WorkerSpec) -> None:
        self.heartbeat_fd, write_fd = os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "stream.agents.worker", str(write_fd)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=os.environ | _SINGLE_THREAD_ENV,
            pass_fds=[write_fd],
            process_group=0,  # Ctrl-C goes to the command, which stops its workers in order.
        )
        os.close(write_fd)
        assert self.process.stdin
        self._stdin_pipe = self.process.stdin
        with suppress(BrokenPipeError):
            pickle.dump(spec, self._stdin_pipe)
            self._stdin_pipe.flush()
        self.deadline = time.monotonic() + max(spec.worker_config.heartbeat_timeout, 60)
        self.was_ready = False

    def request_stop(self) -> None:
        """Close the worker's standard input, as the kernel does if this command is killed."""
        with suppress(BrokenPipeError):
            self._stdin_pipe.close()

    def terminate_process(self, timeout: float) -> int:
        self.request_stop()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout)
        with suppress(ProcessLookupError):  # The group includes a child that compiles a model.
            os.killpg(self.process.pid, signal.SIGKILL)
        os.close(self.heartbeat_fd)
        return self.process.wait()


class WorkerSupervisor:
    """A context manager that keeps `worker_count` workers running, from its own thread."""

    def __init__(self, store: Store, spec: WorkerSpec, worker_count: int) -> None:
        self._store, self._spec, self._worker_count = store, spec, worker_count
        self._workers: list[_WorkerProcess] = []
        self._stop_event = threading.Event()
        self._thread = threading.Thread(target=self._supervise_workers, daemon=True)
        self._error: FramelexError | None = None
        self._failed_starts = 0
        self._next_start_time = 0.0

    def __enter__(self) -> Self:
        settings = [f"{name}={value}" for name, value in self._spec.get_settings().items()]
        self._presence = Presence(self._store, roles=self._spec.roles, settings=settings)
        self._thread.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._stop_event.set()
        self._thread.join()
        self._presence.close()
        for worker in self._workers:
            worker.request_stop()
        deadline = time.monotonic() + _SHUTDOWN_TIMEOUT_SECONDS
        for worker in self._workers:
            worker.terminate_process(max(deadline - time.monotonic(), 0))

    def raise_on_failure(self) -> None:
        """Raise the fatal error that a worker has reported, if any."""
        if self._error:
            raise self._error

    def _supervise_workers(self) -> None:
        try:
            while not self._stop_event.is_set() and not self._error:
                self._poll_workers()
        except Exception as error:
            self._error = FramelexError(f"Cannot keep the workers running: {error}")

    def _poll_workers(self) -> None:
        while len(self._workers) < self._worker_count and time.monotonic() >= self._next_start_time:
            self._workers.append(_WorkerProcess(self._spec))
        poller = select.poll()
        for worker in self._workers:
            poller.register(worker.heartbeat_fd, select.POLLIN)
        ready_fds = dict(poller.poll(_POLL_TIMEOUT_MS))
        for worker in list(self._workers):
            if worker.heartbeat_fd in ready_fds:
                self._read_status(worker)
            elif time.monotonic() > worker.deadline:
                self._remove_worker(worker, "hung", timeout=0)
        with suppress(RedisError):
            self._presence.renew_subscription()

    def _read_status(self, worker: _WorkerProcess) -> None:
        status = os.read(worker.heartbeat_fd, 65536)
        if not status:
            self._remove_worker(worker, "ended", timeout=1)
        elif FATAL in status:
            self._error = FramelexError(status.partition(FATAL)[2].decode(errors="replace"))
        else:
            worker.was_ready = True
            timeout = self._spec.worker_config.heartbeat_timeout
            timeout = _LOADING_TIMEOUT_SECONDS if status.endswith(LOADING) else timeout
            worker.deadline = time.monotonic() + timeout

    def _remove_worker(self, worker: _WorkerProcess, cause: str, timeout: float) -> None:
        self._workers.remove(worker)
        pid, exit_code = worker.process.pid, worker.terminate_process(timeout)
        logger.warning("Worker %d %s (status %d) and is replaced.", pid, cause, exit_code)
        # Back off while workers cannot start, as when the broker is down.
        self._failed_starts = 0 if worker.was_ready else self._failed_starts + 1
        self._next_start_time = time.monotonic() + min(0.5 * self._failed_starts, 5)
