"""Run a data directory's Redis for as long as any command uses it.

Every command holds a shared lock on the file `users`, which the kernel releases however the
command exits. This process stops Redis once it acquires that lock exclusively. It also holds the
inherited lock on `server`, so a directory never has two servers.

It runs as a script in the server's directory, and imports only the standard library.
"""

import ctypes
import fcntl
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

SOCKET_NAME = "redis.sock"
_CONFIG = {
    "port": "0",
    "unixsocket": SOCKET_NAME,
    "unixsocketperm": "600",
    "dir": ".",
    "save": "",
    "appendonly": "yes",
    "appendfsync": "always",
    "auto-aof-rewrite-min-size": "512mb",
    "auto-aof-rewrite-percentage": "300",
    "rdbcompression": "no",
    "maxmemory-policy": "noeviction",
    "set-max-intset-entries": "8192",
}
_MAX_REPLAY_BYTES = 24 * 2**20
_PR_SET_PDEATHSIG = 1


def supervise_redis(program: str, lock_fd: int) -> None:
    options = [part for name, value in _CONFIG.items() for part in (f"--{name}", value)]
    with Path("users").open("a") as users_file:
        redis = subprocess.Popen(
            [program, *options],
            env=os.environ | {"LC_ALL": "C"},  # Redis refuses a locale that is not installed.
            pass_fds=[lock_fd],
            preexec_fn=_set_parent_death_signal,
        )
        while redis.poll() is None:
            try:
                fcntl.flock(users_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.05)
            else:
                _stop_redis(redis)


def _set_parent_death_signal() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _stop_redis(redis: subprocess.Popen[bytes]) -> None:
    with suppress(OSError, KeyError):  # The append-only file is valid without compaction.
        _compact_aof()
    while redis.poll() is None:
        redis.terminate()
        try:
            redis.wait(30)
        except subprocess.TimeoutExpired:
            redis.kill()


def _compact_aof() -> None:
    """Rewrite a long append-only file, so that the next command starts at once."""
    info = _wait_for_rewrite()
    if int(info["aof_current_size"]) - int(info["aof_base_size"]) > _MAX_REPLAY_BYTES:
        _send_command("BGREWRITEAOF")
        _wait_for_rewrite()


def _wait_for_rewrite() -> dict[str, str]:
    while (info := _send_command("INFO persistence"))["aof_rewrite_in_progress"] != "0":
        time.sleep(0.02)
    return info


def _send_command(command: str) -> dict[str, str]:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(30)
        connection.connect(SOCKET_NAME)
        connection.sendall(f"{command}\r\nQUIT\r\n".encode())
        lines = connection.makefile().read().splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


if __name__ == "__main__":
    supervise_redis(sys.argv[1], int(sys.argv[2]))
