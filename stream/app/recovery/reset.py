"""Empty a store, and delete its text wherever it is kept."""

import logging
from collections.abc import Callable

from counters.store.connection import INCOMPLETE_RESET
from counters.store.ledger import Ledger
from counters.store.server import rewrite_log
from framelex.errors import FramelexError
from stream.app import checkpoints
from stream.app.formatting import format_count
from stream.app.store import connect_store, lacks_store
from stream.app.store_handle import StoreHandle, open_kafka
from stream.archive.files import get_archive_directory, list_files, lock_directory
from stream.archive.manifest import Manifest, delete_manifest, read_manifests
from stream.runtime.redis_files import delete_quarantined_files
from stream.runtime.settings import StoreConfig

log = logging.getLogger(__name__)


def reset_store(config: StoreConfig, confirm: Callable[[], object], *, force: bool) -> bool:
    """Return whether there was a store. `confirm` raises to keep it.

    Raise, before deleting anything, if some of the text is out of reach and not `force`.
    """
    if lacks_store(config):
        log.warning("There is no store in %s.", config.data_directory)
        return False
    with connect_store(config, confirm_repair=confirm) as store:
        lost_manifest = checkpoints.find_lost_store(store)
        if config.redis_url and not lost_manifest and not any(store.iter_keys()):
            log.warning("That Redis holds no store with the prefix %s.", config.prefix)
            return False
        confirm()
        if not force:
            _check_reachable(store, lost_manifest)
        store_ids = _list_store_ids(store, lost_manifest)
        if lost_manifest:
            checkpoints.restore_feeds(store, lost_manifest)
        _delete_kafka_records(config, consumed_only=True)  # Fails now if deletion is denied.
        store.reset(lambda renew_lock: _delete_text(store, store_ids, renew_lock))
        store.set_uses_kafka(bool(config.broker_url))
        checkpoints.save_manifest(store)
        if store.config.is_embedded:
            delete_quarantined_files(config.data_directory)
            if not rewrite_log(store):
                raise FramelexError(
                    "The store is empty, but Redis could not rewrite its append-only file, which "
                    "still holds text. Free some disk space, and run `framelex reset` again."
                )
        if paths := [
            path for path in list_files(config.data_directory) if store.get_id() not in path.name
        ]:
            message = "%s still holds %s of stores with another --redis or --prefix."
            log.warning(message, paths[0].parent, format_count(len(paths), "file"))
    return True


def _list_store_ids(store: StoreHandle, lost_manifest: Manifest | None) -> set[str]:
    """Return the store's id, and those of the stores that it has lost or replaced."""
    manifests = [
        m for m in read_manifests(store.directory) if checkpoints.is_same_location(m, store)
    ]
    store_ids = {manifest.store_id for manifest in (*manifests, lost_manifest) if manifest}
    return (store_ids | {store.get_id()}) - {""}


def _check_reachable(store: StoreHandle, lost_manifest: Manifest | None) -> None:
    directory = get_archive_directory(store.directory)
    missing_names = [n for n in Ledger(store).get_entries() if not (directory / n).exists()]
    is_resumed = store.get_format() == INCOMPLETE_RESET and checkpoints.find_manifest(store)
    if missing_names and not store.config.is_embedded and not is_resumed:
        raise FramelexError(
            f"{directory} lacks this store's archive file {missing_names[0]}, so its text would "
            "stay on disk. Give the workers' --data, or --force to leave the files."
        )
    if not store.config.broker_url and store.uses_kafka():
        raise FramelexError(
            "This store has used Kafka, where its text would stay and be counted again. "
            "Give --broker, or --force to leave the topics."
        )
    if lost_manifest and not lost_manifest.prefix:
        raise FramelexError(
            f"{directory} holds text that its Redis does not know of, and that may belong to a "
            "store with --redis. Give that option, or --force to delete the text."
        )


def _delete_kafka_records(config: StoreConfig, *, consumed_only: bool) -> None:
    if config.broker_url:
        with open_kafka(config) as kafka:
            kafka.delete_records(config.prefix, consumed_only=consumed_only)


def _delete_text(store: StoreHandle, store_ids: set[str], renew_lock: Callable[[], None]) -> None:
    _delete_kafka_records(store.config, consumed_only=False)
    ledger, directory = Ledger(store), get_archive_directory(store.directory)
    names = list(ledger.get_entries())
    paths = [path for store_id in store_ids for path in list_files(store.directory, store_id)]
    for path in (*paths, *(directory / name for name in names), *directory.glob(".*.part")):
        path.unlink(missing_ok=True)
        renew_lock()
    ledger.remove_entries(names)
    store.feeds.reset_item_state()
    if store.directory.is_dir():
        with lock_directory(store.directory):
            for store_id in store_ids:
                delete_manifest(store.directory, store_id)
