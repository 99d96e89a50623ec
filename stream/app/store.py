"""Open a command's store, starting the data directory's Redis if there is no other."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from redis.exceptions import RedisError

from counters.jobs.staging import discard_abandoned_staging
from counters.store.server import check_server, check_writable
from framelex.errors import DamagedRedisError, FramelexError
from stream.app.checkpoints import check_rollback, keep_manifest_current
from stream.app.store_handle import StoreHandle
from stream.archive.integrity import register_files
from stream.archive.manifest import EMBEDDED_SERVER, list_undescribed_ids, read_manifests
from stream.runtime.embedded import run_embedded_redis
from stream.runtime.redis_files import has_redis_files, quarantine_redis_files
from stream.runtime.settings import StoreConfig

log = logging.getLogger(__name__)


def lacks_store(config: StoreConfig) -> bool:
    """Return whether opening would create a store in the data directory."""
    return not (
        config.redis_url
        or has_redis_files(config.data_directory)
        or any(
            EMBEDDED_SERVER in manifest.servers
            for manifest in read_manifests(config.data_directory)
        )
        or list_undescribed_ids(config.data_directory)
    )


def require_store(config: StoreConfig) -> None:
    if lacks_store(config):
        raise FramelexError(
            f"There is no store in {config.data_directory}. "
            "Name its directory with --data, or start one with `framelex feed`."
        )


@contextmanager
def connect_store(
    config: StoreConfig,
    *,
    may_create: bool = True,
    confirm_repair: Callable[[], object] | None = None,
) -> Iterator[StoreHandle]:
    """Yield the store, unchecked. Unless `may_create`, a temporary Redis replaces a missing one.

    If the embedded Redis cannot load its files and `confirm_repair` returns, they are moved to
    another directory and it starts empty.
    """
    with ExitStack() as stack:
        directory = config.data_directory
        if not may_create and lacks_store(config):
            directory = Path(stack.enter_context(TemporaryDirectory()))
        try:
            url = config.redis_url or stack.enter_context(run_embedded_redis(directory))
        except DamagedRedisError:
            if not confirm_repair:
                raise
            confirm_repair()
            log.warning(
                "Redis cannot load its files, now in %s.", quarantine_redis_files(directory)
            )
            url = stack.enter_context(run_embedded_redis(directory))
        store = StoreHandle(replace(config, redis_url=url, is_embedded=not config.redis_url))
        try:
            yield stack.enter_context(closing(store))
        except RedisError as error:
            # The address is left out, since it may hold a password.
            raise FramelexError(f"Redis failed: {error}") from error


def check_store(store: StoreHandle) -> None:
    """Raise unless the store is complete and readable. Writes nothing."""
    check_server(store)
    store.check_format()
    check_rollback(store)


@contextmanager
def open_store(config: StoreConfig, *, existing: bool = False) -> Iterator[StoreHandle]:
    """Open a store for reading. Unless `existing`, a missing one is created."""
    if existing:
        require_store(config)
    with connect_store(config) as store:
        check_store(store)
        if not existing and not store.exists():
            store.initialize()
        yield store


@contextmanager
def open_for_writing(config: StoreConfig, *, existing: bool = False) -> Iterator[StoreHandle]:
    """Open a store whose writes are durable, and keep its manifest current."""
    if existing:
        require_store(config)
    with connect_store(config) as store:
        check_store(store)
        check_writable(store)
        if not store.get_id():
            store.initialize()
        discard_abandoned_staging(store)
        register_files(store, store.directory)
        with keep_manifest_current(store):
            yield store


@contextmanager
def open_store_or_empty(config: StoreConfig) -> Iterator[StoreHandle]:
    """Yield the store or, if there is none, an empty one that leaves no trace."""
    if lacks_store(config):
        log.warning("There is no store in %s yet.", config.data_directory)
    with connect_store(config, may_create=False) as store:
        check_store(store)
        yield store
