"""The connection to Redis, the names of our keys, and the stored format."""

import copy
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from itertools import batched
from typing import Any, Self

import msgpack
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError
from redis.retry import Retry

from counters import DEFAULT_PREFIX
from counters.store.key_families import (
    BACKLOG,
    INTERRUPTED_REBUILD,
    KEPT_BY_RESET,
    RELAY_CURSOR,
    STORE_ID,
    USES_KAFKA,
)
from framelex.errors import FramelexError

FORMAT = 1
INCOMPLETE_RESET, INCOMPLETE_RESTORE = "half emptied", "half restored"
"""Stored in place of the format, so that an incomplete store refuses to open."""
_LOCK_TIMEOUT_SECONDS = 30
_DELETION_CHUNK_SIZE = 5000


def create_client(url: str) -> Redis:
    """Return a client that never repeats a write by itself; it connects on first use."""
    try:
        client = Redis.from_url(
            url, retry=Retry(NoBackoff(), 0), socket_timeout=60, socket_connect_timeout=5
        )
        pool = client.connection_pool
        pool.connection_class(**pool.connection_kwargs)  # This refuses unknown options.
    except ValueError, TypeError:  # Its message may quote a part of the password.
        raise FramelexError(
            "Write --redis as redis://[:password@]host[:port][/db], rediss://... or unix://..., "
            "with only the options of redis-py, and percent-encode the password."
        ) from None
    return client


@cache
def _read_script(name: str) -> str:
    directory = files("counters.store") / "lua"
    # With a shebang, a full Redis refuses a script before it starts rather than halfway.
    shebang, body = (directory / f"{name}.lua").read_text("utf-8").split("\n", 1)
    return "\n".join((shebang, (directory / "prelude.lua").read_text("utf-8"), body))


class Store:
    """Our keys in one Redis database. Every call blocks, and may raise `RedisError`."""

    def __init__(self, url: str, prefix: str = DEFAULT_PREFIX) -> None:
        self.url = url
        self.prefix = f"{prefix}:"
        # redis-py types each reply as "a value or an awaitable", which helps no caller.
        self.redis: Any = create_client(url)
        options = {"host": "localhost", "port": 6379, "db": 0} | self.redis.get_connection_kwargs()
        endpoint = options.get("path") or f"{options['host']}:{options['port']}"
        self.address = f"{endpoint}/{options['db']}"
        """Identifies the server and the database, without credentials."""
        # Channels, unlike keys, are shared by all of a server's databases.
        self.channels = f"{self.prefix}{options['db']}:"
        self._register_script = cache(lambda name: self.redis.register_script(_read_script(name)))

    def close(self) -> None:
        self.redis.close()

    def build_key(self, *parts: str) -> str:
        return self.prefix + ":".join(parts)

    def with_namespace(self, namespace: str) -> Self:
        """Return the store whose keys start with `namespace` inside this one's prefix."""
        nested = copy.copy(self)
        nested.prefix = f"{self.prefix}{namespace}:"
        return nested

    def run_script(self, script: str, **arguments: Any) -> Any:
        """Run a Lua script atomically. It finds `arguments` in the table `A`."""
        packed = self._pack_arguments(arguments)
        while True:
            try:
                return self._register_script(script)(args=packed)
            except ResponseError as error:
                if not str(error).startswith("HELD"):
                    raise
                time.sleep(0.05)

    def queue_script(self, transaction: Any, script: str, **arguments: Any) -> None:
        """Add a Lua script to a transaction."""
        transaction.eval(_read_script(script), 0, *self._pack_arguments(arguments))

    def _pack_arguments(self, arguments: dict[str, Any]) -> tuple[Any, ...]:
        # Lua's msgpack knows no binary type, but its strings hold any bytes.
        return self.prefix, self.channels, msgpack.packb(arguments, use_bin_type=False)

    def iter_keys(self) -> Iterator[bytes]:
        yield from self.redis.scan_iter(match=f"{self.prefix}*", count=5000)

    def delete_keys(self) -> None:
        for keys in batched(self.iter_keys(), _DELETION_CHUNK_SIZE, strict=False):
            self.redis.unlink(*keys)

    @contextmanager
    def lock_writes(self, format: str = "") -> Iterator[Callable[[], None]]:
        """Make counting and publishing wait. Call the yielded function every 30 s or sooner."""
        key, token = self.build_key("hold"), f"owned-{secrets.token_hex(8)}"

        def renew_lock() -> None:
            if self.redis.getex(key, ex=_LOCK_TIMEOUT_SECONDS) != token.encode():
                raise FramelexError(
                    f"The lock {key} expired after {_LOCK_TIMEOUT_SECONDS} s, so the operation "
                    "was aborted. Run it again."
                )

        with self.subscribe_as_owner(token):
            while not self.run_script(
                "hold", token=token, seconds=_LOCK_TIMEOUT_SECONDS, format=format
            ):
                time.sleep(0.1)
            try:
                yield renew_lock
            finally:
                if self.redis.get(key) == token.encode():
                    self.redis.delete(key)

    def subscribe_as_owner(self, token: str) -> Any:
        """Return a subscription that shows the owner of the lock `token` to be running."""
        subscription = self.redis.pubsub()
        subscription.subscribe(f"{self.channels}lock:{token}")
        subscription.get_message(timeout=10)
        return subscription

    def exists(self) -> bool:
        return bool(self.redis.exists(self.build_key("meta")))

    def initialize(self) -> None:
        """Write the format, the epoch and the id, where the store lacks them."""
        self._write_metadata(self.redis.pipeline())

    def get_id(self) -> str:
        """Return the id that starts the names of the archive files. Only `reset` changes it."""
        return str((self.redis.get(self.build_key(STORE_ID)) or b"").decode())

    def set_id(self, store_id: str) -> None:
        self.redis.set(self.build_key(STORE_ID), store_id)

    def uses_kafka(self) -> bool:
        return bool(self.redis.exists(self.build_key(USES_KAFKA), self.build_key(RELAY_CURSOR)))

    def set_uses_kafka(self, value: bool) -> None:
        if value:
            self.redis.setnx(self.build_key(USES_KAFKA), 1)
        else:
            self.redis.delete(self.build_key(USES_KAFKA), self.build_key(RELAY_CURSOR))

    def get_format(self) -> str:
        return str(
            (self.redis.hget(self.build_key("meta"), "format") or str(FORMAT).encode()).decode()
        )

    def check_format(self) -> None:
        """Raise if the store is incomplete, or has a format that this release cannot read."""
        self.check_format_version()
        if self.redis.exists(self.build_key(INTERRUPTED_REBUILD)):
            raise FramelexError(
                "A rebuild of this store was interrupted, so its counts are incomplete. "
                "Run `framelex rebuild`."
            )

    def check_format_version(self) -> None:
        stored_format = self.get_format()
        if stored_format in (INCOMPLETE_RESET, INCOMPLETE_RESTORE):
            raise FramelexError(
                f"This store is {stored_format}. Wait for the reset, rebuild or restore to end "
                "or, if it was interrupted, run it again."
            )
        if stored_format != str(FORMAT):
            raise FramelexError(
                f"This store has format {stored_format}, and this framelex reads format {FORMAT}. "
                "Use the framelex that wrote it, or empty it with `framelex reset`."
            )

    def reset(self, delete_text: Callable[[Callable[[], None]], None] | None = None) -> None:
        """Delete the store's keys and give it a new id. If interrupted, it refuses to open.

        `delete_text` runs first, under the write lock, and gets the function that renews it.
        """
        # These go last, and at once: without them, workers drop what they hold.
        final_keys = list(map(self.build_key, ("meta", "lease", STORE_ID, *BACKLOG)))
        kept = tuple(key.encode() for key in (*map(self.build_key, KEPT_BY_RESET), *final_keys))
        with self.lock_writes(INCOMPLETE_RESET) as renew_lock:
            if delete_text:
                delete_text(renew_lock)
            deleted_keys = (key for key in self.iter_keys() if not key.startswith(kept))
            for keys in batched(deleted_keys, _DELETION_CHUNK_SIZE, strict=False):
                self.redis.unlink(*keys)
                renew_lock()
            self._write_metadata(self.redis.pipeline().unlink(*final_keys))

    def _write_metadata(self, transaction: Any) -> None:
        transaction.hsetnx(self.build_key("meta"), "format", FORMAT)
        transaction.setnx(self.build_key(STORE_ID), secrets.token_hex(4))
        # The epoch opens every cursor, so that none outlives the store it came from.
        transaction.hsetnx(self.build_key("meta"), "epoch", time.time_ns() // 1_000_000).execute()
