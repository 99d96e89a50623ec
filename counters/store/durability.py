"""Wait for Redis to fsync its append-only file before a write is acknowledged."""

from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import ResponseError

from counters.store.connection import Store

_FSYNC_TIMEOUT_MS = 10_000


class UnconfirmedWriteError(RedisConnectionError):
    """Redis restarted, or did not fsync in time, so acknowledged writes may be lost."""


def get_fsync_policy(store: Store) -> str:
    """Return `appendfsync`, "never" without an append-only file, or "unknown" if it is hidden."""
    if not store.redis.info("persistence").get("aof_enabled"):
        return "never"
    try:
        return str(store.redis.config_get("appendfsync").get("appendfsync", "unknown"))
    except ResponseError:  # Hosted servers refuse CONFIG.
        return "unknown"


class Durability:
    """Confirms writes with WAITAOF. No-op if `appendfsync` is known to be `always`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._needs_wait = get_fsync_policy(store) != "always"
        self._run_id = self._get_run_id()

    def confirm_writes(self) -> None:
        """Wait until all writes so far are on disk, or raise `UnconfirmedWriteError`."""
        if not self._needs_wait:
            return
        with self._store.redis.pipeline(transaction=False) as pipe:
            # WAITAOF covers its own connection's writes, and with them all earlier ones.
            pipe.set(self._store.build_key("synced"), 1, ex=60)
            _, (is_synced, _) = pipe.waitaof(1, 0, _FSYNC_TIMEOUT_MS).execute()
        previous_run_id, self._run_id = self._run_id, self._get_run_id()
        if not is_synced or previous_run_id != self._run_id:
            raise UnconfirmedWriteError(
                f"The server restarted or did not fsync within {_FSYNC_TIMEOUT_MS // 1000} s. "
                "Send the text again."
            )

    def _get_run_id(self) -> str:
        return str(self._store.redis.info("server").get("run_id")) if self._needs_wait else ""
