"""Build a store's replacement under a temporary prefix, and swap it in atomically."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from typing import Any

from redis.exceptions import RedisError, WatchError

from counters.jobs import dead_letters
from counters.store.connection import Store
from counters.store.key_families import DOCUMENT_TOPICS, STAGING
from framelex.errors import FramelexError

_JOB_PREFIX = f"{STAGING}-"
_CHUNK_SIZE = 4000


class Staging:
    """The staging area of one command. Until `swap_keys`, readers see only the current store."""

    def __init__(self, current: Store, token: str, subscription: Any) -> None:
        self._current, self._token, self._subscription = current, token, subscription
        self.store = current.with_namespace(f"{STAGING}:{token}")
        self.job_id = _JOB_PREFIX + token
        """Workers count the messages of this job in `store`."""

    def enable_filter(self) -> None:
        """Have the workers' filter classify the staged counts, too."""
        self.store.redis.set(self.store.build_key(STAGING), 1)

    def check_lock(self) -> None:
        """Raise if another command has discarded this staging area."""
        self._subscription.get_message()  # This subscribes again after a lost connection.
        if get_token(self._current) != self._token:
            raise FramelexError(
                "Another command reset the store or discarded the new counts, so nothing was "
                "replaced. Run this command again."
            )

    def swap_keys(self, kept_families: tuple[str, ...], renew_lock: Callable[[], None]) -> None:
        """Replace all keys outside `kept_families` in one transaction. Needs the write lock."""
        current, staged = self._current, self.store
        for failure in dead_letters.iter_dead_letters(current):
            if "raw" in failure.document:  # Its text is in neither the archive nor the backup.
                dead_letters.add_dead_letter(staged, failure)
        staged.redis.delete(staged.build_key(STAGING), staged.build_key("lease"))
        deleted = _list_names(current, kept_families, renew_lock)
        # Without a lease, a filter cannot publish what it classified from the replaced counts.
        renamed = _list_names(staged, (*kept_families, "lease"), renew_lock)
        with current.redis.pipeline() as transaction:
            renew_lock()
            transaction.watch(current.build_key("hold"), current.build_key(STAGING))
            self.check_lock()
            transaction.multi()
            for names in batched(deleted, _CHUNK_SIZE, strict=False):
                transaction.unlink(*(current.prefix.encode() + name for name in names))
            for names in batched(renamed, _CHUNK_SIZE, strict=False):
                current.queue_script(transaction, "rename", source=staged.prefix, names=names)
            topics = DOCUMENT_TOPICS, f"{DOCUMENT_TOPICS}-backfill"
            current.queue_script(transaction, "merge_backlog", source=staged.prefix, topics=topics)
            try:
                transaction.execute()
            except WatchError as error:
                raise FramelexError(
                    "The write lock expired or the connection to Redis was lost while the store "
                    "was being replaced. Run this command again."
                ) from error


def _list_names(
    store: Store, excluded_families: tuple[str, ...], renew_lock: Callable[[], None]
) -> set[bytes]:
    excluded = tuple(store.build_key(family).encode() for family in excluded_families)
    names: set[bytes] = set()
    for keys in batched(store.iter_keys(), _CHUNK_SIZE, strict=False):
        names.update(key[len(store.prefix) :] for key in keys if not key.startswith(excluded))
        renew_lock()
    return names


@contextmanager
def open_staging(store: Store) -> Iterator[Staging]:
    """Yield an empty staging area, and delete what remains of it. A store has one at a time."""
    token = secrets.token_hex(4)
    with store.subscribe_as_owner(token) as subscription:
        if not store.run_script("lock_staging", token=token):
            raise FramelexError("Another rebuild or restore is running on this store.")
        store.with_namespace(STAGING).delete_keys()
        try:
            yield Staging(store, token, subscription)
        finally:
            with suppress(RedisError):  # The next command that writes deletes the keys.
                if get_token(store) == token:
                    store.with_namespace(STAGING).delete_keys()
                    store.redis.delete(store.build_key(STAGING))


def discard_abandoned_staging(store: Store) -> None:
    """Delete the staging area of a command that was killed."""
    if get_token(store):
        with suppress(FramelexError), open_staging(store):
            pass


def get_token(store: Store) -> str:
    """Return the token of the current staging area, or "" if there is none."""
    return str((store.redis.get(store.build_key(STAGING)) or b"").decode())


def find_staged_store(store: Store) -> Store | None:
    """Return the staging area that a rebuild is counting text in, if there is one."""
    token = get_token(store)
    staged = store.with_namespace(f"{STAGING}:{token}")
    return staged if token and store.redis.exists(staged.build_key(STAGING)) else None


def find_target_store(store: Store, message_id: str) -> Store | None:
    """Return the store that a message is counted in, or None if its rebuild has ended."""
    job_id = message_id.partition("/")[0]
    if not job_id.startswith(_JOB_PREFIX):
        return store
    token = job_id.removeprefix(_JOB_PREFIX)
    return store.with_namespace(f"{STAGING}:{token}") if token == get_token(store) else None
