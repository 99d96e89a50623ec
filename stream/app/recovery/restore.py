"""Replace a store by a backup. The store is unchanged until the copy is complete."""

import logging
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path

from counters.jobs import backlog, presence
from counters.jobs.staging import open_staging
from counters.store.dump import KeyRecord, load_keys
from counters.store.durability import Durability
from counters.store.key_families import KEPT_BY_RESTORE
from counters.store.ledger import Ledger
from counters.store.server import check_writable
from framelex.errors import FramelexError
from stream.app.checkpoints import find_lost_store, find_manifest, is_same_location, save_manifest
from stream.app.recovery.attachment import (
    attach_archive,
    claim_manifest,
    clear_rollback,
    copy_archive,
    get_origin_id,
    rename_entries,
)
from stream.app.recovery.backup import check_backup, read_backup
from stream.app.store import connect_store
from stream.app.store_handle import StoreHandle, open_kafka
from stream.archive.files import (
    create_archive_directory,
    list_files,
    read_chunks,
    replace_store_id,
    sync_path,
)
from stream.archive.integrity import register_files
from stream.archive.manifest import Manifest, infer_manifest, read_manifests
from stream.archive.records import read_records
from stream.runtime.settings import StoreConfig

log = logging.getLogger(__name__)


def restore_store(config: StoreConfig, backup_path: Path, confirm: Callable[[], object]) -> int:
    """Return the number of restored documents. `confirm` raises to keep an existing store.

    Queued documents stay queued, and later text of the same store stays for a catch-up.
    """
    check_backup(backup_path)
    with connect_store(config, confirm_repair=confirm) as store:
        check_writable(store)
        if presence.count_workers(store):
            raise FramelexError("Workers are running on this store. Stop them, then restore.")
        if backlog.get_stats(store) or store.feeds.list_feeds():
            confirm()
        _replace_store(store, backup_path)
        return backlog.get_stats(store).get("documents", 0)


def _replace_store(store: StoreHandle, backup_path: Path) -> None:
    previous = find_lost_store(store)
    if previous:
        claim_manifest(store, previous)
    elif store.get_id():
        register_files(store, store.directory)
        save_manifest(store)
        previous = find_manifest(store)
    with open_staging(store) as staging:
        staged, ledger = staging.store, Ledger(staging.store)
        load_keys(staged, starmap(KeyRecord, read_backup(backup_path, "key")))
        staged.check_format_version()
        manifest = _select_archive(store, staged.get_id(), previous)
        backup_entries = ledger.get_entries()
        ledger.remove_entries(backup_entries)
        if backup_entries and manifest is not previous:
            create_archive_directory(store.directory)
            checkpoint = Ledger(store).get_checkpoint()
            claim_manifest(store, replace(manifest, checkpoint=checkpoint))
        _extract_files(backup_path, store.directory, manifest.store_id)
        attach_archive(staged, store.directory, replace(manifest, has_unarchived_text=False))
        ledger.require_entries(rename_entries(backup_entries, manifest.store_id))
        durability = Durability(store)
        with store.lock_writes() as renew_lock:
            if store.config.broker_url:
                # The replaced store's text must not be read again once the group's offsets expire.
                with open_kafka(store.config) as kafka:
                    kafka.delete_records(store.config.prefix, consumed_only=True)
            staging.swap_keys(KEPT_BY_RESTORE, renew_lock)
        durability.confirm_writes()
    if previous:
        clear_rollback(store, previous)
    save_manifest(store)
    if previous and previous is not manifest and list_files(store.directory, previous.store_id):
        message = "The archive files of the replaced store, %s-*, stay and are not counted."
        log.warning(message, previous.store_id)


def _select_archive(store: StoreHandle, backup_id: str, previous: Manifest | None) -> Manifest:
    """Return the archive in the data directory that the restored store continues."""
    if previous and get_origin_id(previous.store_id) == get_origin_id(backup_id):
        return previous
    for manifest in read_manifests(store.directory):
        if manifest.store_id == backup_id:
            is_ours = is_same_location(manifest, store)
            return manifest if is_ours else copy_archive(store, manifest)
    if list_files(store.directory, backup_id):
        return copy_archive(store, infer_manifest(store.directory, backup_id))
    return Manifest(backup_id)


def _extract_files(backup_path: Path, data_directory: Path, store_id: str) -> None:
    for name, chunks in groupby(read_backup(backup_path, "file"), itemgetter(0)):
        path = create_archive_directory(data_directory) / replace_store_id(name, store_id)
        draft_path = path.with_name(f".{path.name}.part")
        try:
            with draft_path.open("wb") as draft:
                draft.writelines(chunk for *_, chunk in chunks)
            _merge_file(draft_path, path)
        finally:
            draft_path.unlink(missing_ok=True)


def _merge_file(draft_path: Path, path: Path) -> None:
    """Files only grow, so the backup's copy can repair the start of a longer one."""
    size = draft_path.stat().st_size
    if not path.exists():
        sync_path(draft_path)
        sync_path(draft_path.rename(path).parent)
    elif _count_intact_bytes(draft_path, size) > _count_intact_bytes(path, size):
        with path.open("r+b") as file:
            file.writelines(read_chunks(draft_path, 0, size))
        sync_path(path)


def _count_intact_bytes(path: Path, limit: int) -> int:
    return sum(record.end - record.start for record in read_records(path) if record.end <= limit)
