"""The embedded Redis of a data directory, which all commands on that directory share."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from redis.exceptions import ConnectionError as RedisConnectionError

from counters.store.connection import create_client
from counters.store.server import MIN_REDIS_VERSION
from framelex.errors import DamagedRedisError, FramelexError
from stream.runtime import redis_supervisor
from stream.runtime.redis_files import LOAD_FAILURE, NEWER_FORMAT, strip_zero_padding

_MAX_SOCKET_PATH_BYTES = 100
_MAX_FAILED_STARTS = 3
_MIN_FREE_BYTES = 2**20


def find_redis_program(*, search_path: bool = True) -> str:
    """Return the redis-server in FRAMELEX_REDIS_SERVER, on the PATH, or from conda-forge."""
    if program := os.environ.get("FRAMELEX_REDIS_SERVER"):
        if not (path := shutil.which(program)):
            raise FramelexError(f"FRAMELEX_REDIS_SERVER is {program!r}, which is not executable.")
        return str(Path(path).absolute())
    if search_path and (path := shutil.which("redis-server")):
        output = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
        if (version := re.search(r"v=(\d+)", output)) and int(version[1]) >= MIN_REDIS_VERSION:
            return str(Path(path).absolute())
    from stream.provisioning.conda import fetch_conda_package

    remedy = (
        f"Install Redis {MIN_REDIS_VERSION} or later so that redis-server is on the PATH, name the "
        "program in FRAMELEX_REDIS_SERVER, or use a running server with --redis URL."
    )
    directory = fetch_conda_package("redis-server", "8", with_dependencies=True, remedy=remedy)
    return str(directory / "bin" / "redis-server")


@contextmanager
def run_embedded_redis(data_directory: Path) -> Iterator[str]:
    """Yield the URL of the directory's server, which is started and restarted as needed."""
    directory = data_directory.absolute() / "redis"
    with ExitStack() as stack:
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            users_file = stack.enter_context((directory / "users").open("a"))
        except OSError as error:
            raise FramelexError(
                f"Cannot use the directory {data_directory}: {error.strerror}. Change --data."
            ) from error
        url = "unix://" + quote(str(_get_socket_path(directory, stack)))
        # This blocks while the supervisor is stopping a server that has no users.
        fcntl.flock(users_file, fcntl.LOCK_SH)
        launcher = _ServerLauncher(directory)
        launcher.start()
        try:
            _wait_for_server(url, launcher)
            yield url
        finally:
            launcher.is_stopping = True
            fcntl.flock(users_file, fcntl.LOCK_UN)
            # The last command to exit waits for the server to stop.
            while launcher.is_alive() and not _has_users(users_file.fileno()):
                launcher.join(0.2)


def _has_users(fd: int) -> bool:
    # A command's lock is shared. The supervisor's, while it stops Redis, is exclusive.
    return not _can_lock(fd, fcntl.LOCK_EX) and _can_lock(fd, fcntl.LOCK_SH)


def _get_socket_path(directory: Path, stack: ExitStack) -> Path:
    socket_path = directory / redis_supervisor.SOCKET_NAME
    if len(os.fsencode(socket_path)) <= _MAX_SOCKET_PATH_BYTES:
        return socket_path
    link = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))) / "redis"
    link.symlink_to(directory)
    return link / socket_path.name


def _wait_for_server(url: str, launcher: _ServerLauncher) -> None:
    with create_client(url) as client:
        while True:
            try:
                client.ping()
                return
            except RedisConnectionError:  # Also raised while Redis loads its data.
                if launcher.error:
                    raise launcher.error from None
                time.sleep(0.01)


class _ServerLauncher(threading.Thread):
    """Starts a server whenever the directory has none."""

    def __init__(self, directory: Path) -> None:
        super().__init__(daemon=True)
        self._directory, self._log_path = directory, directory / "redis.log"
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._search_path = True
        self.is_stopping = False
        self.error: FramelexError | None = None

    def run(self) -> None:
        try:
            self._maintain_server()
        except FramelexError as error:
            self.error = error
        except OSError as error:
            self.error = FramelexError(f"Cannot start Redis in {self._directory}: {error}")

    def _maintain_server(self) -> None:
        failed_starts, start_time = 0, 0.0
        while True:
            with (self._directory / "server").open("a") as lock_file:
                fcntl.flock(lock_file, fcntl.LOCK_EX)
                if self._supervisor:
                    self._supervisor.wait()
                    if NEWER_FORMAT.search(self._read_log()):
                        self._search_path = False  # The redis-server on the PATH is too old.
                if self.is_stopping:
                    return
                failed_starts = failed_starts + 1 if time.monotonic() - start_time < 60 else 0
                if failed_starts >= _MAX_FAILED_STARTS:
                    self.error = self._build_startup_error()
                    time.sleep(1)
                    if self.is_stopping:
                        return
                self._supervisor = self._spawn_supervisor(lock_file.fileno())
                start_time = time.monotonic()

    def _spawn_supervisor(self, lock_fd: int) -> subprocess.Popen[bytes]:
        program = find_redis_program(search_path=self._search_path)
        command = [sys.executable, "-I", "-S", redis_supervisor.__file__, program, str(lock_fd)]
        strip_zero_padding(self._directory)
        if self._log_path.exists():
            self._log_path.replace(self._log_path.with_suffix(".log.1"))
        with self._log_path.open("wb") as output:
            return subprocess.Popen(
                command,
                cwd=self._directory,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock_fd],
                start_new_session=True,  # Ctrl-C must reach the command, not its server.
            )

    def _read_log(self) -> str:
        return self._log_path.read_text(errors="replace") if self._log_path.exists() else ""

    def _build_startup_error(self) -> FramelexError:
        log = self._read_log()
        excerpt = f"{self._log_path} ends:\n" + "\n".join(log.strip().splitlines()[-3:])
        if shutil.disk_usage(self._directory).free < _MIN_FREE_BYTES:
            return FramelexError(f"The disk of {self._directory} is full, so Redis cannot start.")
        if "RDB format version" in log:
            return FramelexError(
                "This redis-server is older than the one that wrote the data directory. Name a "
                f"newer one in FRAMELEX_REDIS_SERVER, or unset that variable. {excerpt}"
            )
        if LOAD_FAILURE.search(log):
            return DamagedRedisError(
                "Redis cannot load its files. Run `framelex rebuild --yes` to count the archive "
                f"again, or `framelex restore FILE`. {excerpt}"
            )
        return FramelexError(f"Redis does not start. {excerpt}")


def _can_lock(fd: int, operation: int) -> bool:
    try:
        fcntl.flock(fd, operation | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    fcntl.flock(fd, fcntl.LOCK_UN)
    return True
