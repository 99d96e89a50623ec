"""Connect a store to archive files that its Redis does not know of."""

import secrets
import shutil
from dataclasses import replace
from pathlib import Path

from counters.store.connection import Store
from counters.store.ledger import FileEntry, Ledger
from framelex.errors import FramelexError
from stream.app.checkpoints import get_server_name
from stream.app.store_handle import StoreHandle
from stream.archive.files import list_files, lock_directory, replace_store_id, sync_path
from stream.archive.integrity import register_files
from stream.archive.manifest import (
    Manifest,
    infer_manifest,
    list_undescribed_ids,
    read_manifests,
    write_manifest,
)


def get_origin_id(store_id: str) -> str:
    """Return the id that a store shares with its copies.

    >>> get_origin_id("0a1b2c3d.9f8e")
    '0a1b2c3d'
    """
    return store_id.partition(".")[0]


def find_foreign_manifest(store: StoreHandle) -> Manifest:
    """Return the only archive in the data directory that could be this prefix's."""
    candidates = [
        manifest
        for manifest in read_manifests(store.directory)
        if manifest.prefix == store.config.prefix and list_files(store.directory, manifest.store_id)
    ]
    candidates += [
        infer_manifest(store.directory, id) for id in list_undescribed_ids(store.directory)
    ]
    if not candidates:
        raise FramelexError(
            f"There is no store to rebuild, and no archive of one in {store.directory}."
        )
    if len(candidates) > 1:
        raise FramelexError(
            f"Redis holds no store, and {store.directory} has the archives of several: "
            f"{', '.join(manifest.store_id for manifest in candidates)}. Copy the files that "
            "start with one of these ids to the archive/ of a new data directory, and rebuild that."
        )
    return candidates[0]


def copy_archive(store: StoreHandle, manifest: Manifest) -> Manifest:
    """Copy another store's files under a new id, so that resetting one spares the other."""
    store_id = f"{get_origin_id(manifest.store_id)}.{secrets.token_hex(2)}"
    for path in list_files(store.directory, manifest.store_id):
        sync_path(shutil.copyfile(path, path.with_name(replace_store_id(path.name, store_id))))
    files = rename_entries(manifest.files, store_id)
    return replace(manifest, store_id=store_id, servers=[], files=files)


def rename_entries(entries: dict[str, FileEntry], store_id: str) -> dict[str, FileEntry]:
    return {replace_store_id(name, store_id): entry for name, entry in entries.items()}


def claim_manifest(store: StoreHandle, manifest: Manifest) -> None:
    """Write `manifest` as belonging to this store's location."""
    servers = sorted({*manifest.servers, get_server_name(store)})
    with lock_directory(store.directory):
        write_manifest(
            store.directory, replace(manifest, prefix=store.config.prefix, servers=servers)
        )


def attach_archive(store: Store, directory: Path, manifest: Manifest) -> None:
    """Give `store` the manifest's id, and a ledger of its files, with the lengths expected."""
    ledger = Ledger(store)
    if store.get_id() != manifest.store_id:
        ledger.remove_entries(ledger.get_entries())
        store.set_id(manifest.store_id)
    register_files(store, directory)
    ledger.require_entries(manifest.files)
    if manifest.has_unarchived_text:
        ledger.set_unarchived_text(True)


def clear_rollback(store: Store, manifest: Manifest) -> None:
    """Raise the store's checkpoint to the manifest's, once the store is complete again."""
    ledger = Ledger(store)
    ledger.advance_checkpoint(max(manifest.checkpoint - ledger.get_checkpoint(), 0))
