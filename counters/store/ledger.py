"""The store's record of its archive: each file's length and checksum, and what is counted."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from counters.store.connection import Store
from counters.store.key_families import (
    ARCHIVE_DAMAGED,
    ARCHIVE_DIGESTS,
    ARCHIVE_FILES,
    ARCHIVE_INDEX,
    ARCHIVE_LEDGER,
    CHECKPOINT,
)

_UNARCHIVED_MARKER = "text counted with --no-archive"
_DIGEST_BUCKET_COUNT = 256


class FileEntry(NamedTuple):
    """Describes the first `length` bytes of an archive file."""

    length: int = 0
    crc32: int = 0
    document_count: int = 0

    def to_string(self) -> str:
        return " ".join(map(str, self)) if self.length else ""


def get_digest_bucket(digest: int) -> str:
    """Return the name of the set that holds a record's digest once the record is counted."""
    return f"{ARCHIVE_DIGESTS}:{digest % _DIGEST_BUCKET_COUNT}"


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store, self._redis, self._key = store, store.redis, store.build_key

    def get_entries(self) -> dict[str, FileEntry]:
        """Return the store's files. One that release 0.1.0 wrote has an empty entry at first."""
        transaction = self._redis.pipeline().smembers(self._key(ARCHIVE_FILES))
        names, entries = transaction.hgetall(self._key(ARCHIVE_LEDGER)).execute()
        return {
            name.decode(): FileEntry(*map(int, entries.get(name, b"").split()))
            for name in sorted(names - {_UNARCHIVED_MARKER.encode()})
        }

    def extend_entry(
        self, name: str, previous: FileEntry, entry: FileEntry, index: bytes, store_id: str
    ) -> bool:
        """Record an append. Return False if the file's entry is neither `previous` nor `entry`.

        `index` holds the hashes of the appended documents. Raises `ResponseError` if `store_id`
        is no longer the store's.
        """
        entries = {"previous": previous.to_string(), "entry": entry.to_string()}
        arguments = {"name": name, "index": index, "store_id": store_id}
        return bool(self._store.run_script("extend_ledger", **entries, **arguments))

    def replace_entry(self, name: str, entry: FileEntry, index: bytes) -> None:
        transaction = self._redis.pipeline().sadd(self._key(ARCHIVE_FILES), name)
        transaction.hset(self._key(ARCHIVE_LEDGER), name, entry.to_string())
        transaction.set(self._key(ARCHIVE_INDEX, name), index).execute()

    def require_entries(self, expected: Mapping[str, FileEntry]) -> None:
        """Take over the entries of a manifest or backup, except where a longer one is recorded."""
        recorded = self.get_entries()
        for name, entry in expected.items():
            if entry.length >= recorded.get(name, FileEntry()).length:
                self.replace_entry(name, entry, self.get_index(name))

    def remove_entries(self, names: Iterable[str]) -> None:
        with self._redis.pipeline() as transaction:
            for name in names:
                transaction.srem(self._key(ARCHIVE_FILES), name)
                transaction.hdel(self._key(ARCHIVE_LEDGER), name)
                transaction.unlink(self._key(ARCHIVE_INDEX, name))
            transaction.execute()

    def get_index(self, name: str) -> bytes:
        """Return the hashes of the documents that were written to a file."""
        return bytes(self._redis.get(self._key(ARCHIVE_INDEX, name)) or b"")

    def has_unarchived_text(self) -> bool:
        """Return whether the store has counted text under `--no-archive`."""
        return bool(self._redis.sismember(self._key(ARCHIVE_FILES), _UNARCHIVED_MARKER))

    def set_unarchived_text(self, value: bool) -> None:
        update = self._redis.sadd if value else self._redis.srem
        update(self._key(ARCHIVE_FILES), _UNARCHIVED_MARKER)

    def set_damaged(self, value: bool) -> None:
        """While this is set, repeated text is archived again, so that feeding repairs a loss."""
        if value:
            self._redis.set(self._key(ARCHIVE_DAMAGED), 1)
        else:
            self._redis.delete(self._key(ARCHIVE_DAMAGED))

    def is_archived(self, digest: int) -> bool:
        """Return whether a record is counted, and no damage is known that could have lost it."""
        pipe = self._redis.pipeline().sismember(self._key(get_digest_bucket(digest)), digest)
        is_counted, is_damaged = pipe.exists(self._key(ARCHIVE_DAMAGED)).execute()
        return bool(is_counted and not is_damaged)

    def get_counted_digests(self) -> set[int]:
        with self._redis.pipeline(transaction=False) as pipe:
            for bucket in range(_DIGEST_BUCKET_COUNT):
                pipe.smembers(self._key(get_digest_bucket(bucket)))
            return {int(digest) for digests in pipe.execute() for digest in digests}

    def remove_digests(self, digests: Iterable[int]) -> None:
        with self._redis.pipeline(transaction=False) as pipe:
            for digest in digests:
                pipe.srem(self._key(get_digest_bucket(digest)), digest)
            pipe.execute()

    def get_checkpoint(self) -> int:
        """Return the counter that each manifest copies. A lower value means a rollback."""
        return int(self._redis.get(self._key(CHECKPOINT)) or 0)

    def advance_checkpoint(self, increment: int = 1) -> int:
        return int(self._redis.incrby(self._key(CHECKPOINT), increment))
