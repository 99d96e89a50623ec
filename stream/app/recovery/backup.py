"""A backup file: one zstd stream of msgpack records, holding the store's keys and its archive."""

import logging
from collections.abc import Iterator
from compression import zstd
from pathlib import Path
from typing import Any, BinaryIO

import msgpack

from counters.store.connection import Store
from counters.store.dump import dump_keys
from counters.store.ledger import Ledger
from framelex.errors import FramelexError
from stream.app.files import open_atomic
from stream.app.store import open_store
from stream.archive.files import get_archive_directory, read_chunks
from stream.archive.integrity import verify_archive
from stream.archive.records import COMPRESSION_OPTIONS
from stream.runtime.settings import StoreConfig

_MAGIC = "framelex backup"
_VERSION = 2
"""Version 1 holds DUMP payloads, which only a Redis at least as new as their source reads."""

log = logging.getLogger(__name__)


def back_up_store(config: StoreConfig, path: Path, *, force: bool) -> None:
    with open_store(config, existing=True) as store:
        if not store.exists():
            raise FramelexError(f"That Redis holds no store with the prefix {config.prefix}.")
        if damage := verify_archive(store, config.data_directory).describe_damage(
            config.data_directory
        ):
            if not force:
                raise FramelexError(f"{damage} --force backs up what remains.")
            log.warning("%s", damage)
        with open_atomic(path, mode=0o600) as output:
            _write_backup(store, config.data_directory, output)


def _write_backup(store: Store, data_directory: Path, output: BinaryIO) -> None:
    with zstd.open(output, "wb", options=COMPRESSION_OPTIONS) as file:
        file.write(msgpack.packb((_MAGIC, _VERSION)))
        for record in dump_keys(store):
            file.write(msgpack.packb(("key", *record)))
        for name in Ledger(store).get_entries():
            path, offset = get_archive_directory(data_directory) / name, 0
            for chunk in read_chunks(path, 0, path.stat().st_size) if path.is_file() else ():
                file.write(msgpack.packb(("file", name, offset, chunk)))
                offset += len(chunk)
        file.write(msgpack.packb(("end",)))


def check_backup(path: Path) -> None:
    """Read the whole file, so that a damaged one is refused before anything is written."""
    if not sum(name == b"meta" for name, *_ in read_backup(path, "key")):
        raise FramelexError(f"{path} holds no store.")


def read_backup(path: Path, kind: str) -> Iterator[Any]:
    """Yield the fields of each "key" record, or the name, offset and bytes of each "file" one."""
    try:
        with zstd.open(path) as file:
            records = msgpack.Unpacker(file, max_buffer_size=0, use_list=False)
            record: Any = next(records, None)
            if record not in ((_MAGIC, 1), (_MAGIC, _VERSION)):
                raise ValueError(f"it is no framelex backup of version 1 or {_VERSION}")
            for record in records:
                if record[0] == kind:
                    yield record[1:]
            if record != ("end",):
                raise EOFError("it is truncated")
    except (OSError, EOFError, ValueError, zstd.ZstdError) as error:
        raise FramelexError(f"Cannot restore from {path}: {error}") from error
