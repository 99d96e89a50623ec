"""Keep a store's manifest current, and detect a Redis that has lost writes.

Each manifest copies a counter that Redis has confirmed to be on its disk. So a manifest with a
higher value than Redis's proves that Redis was emptied or rolled back.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from redis.exceptions import RedisError

from counters.jobs.recount_settings import load_recount_settings
from counters.jobs.status import get_revision
from counters.store.connection import FORMAT
from counters.store.durability import Durability
from counters.store.ledger import Ledger
from counters.store.server import is_database_empty
from framelex.errors import FramelexError, RollbackError
from stream.app.store_handle import StoreHandle
from stream.archive.files import list_files, lock_directory
from stream.archive.manifest import (
    EMBEDDED_SERVER,
    Manifest,
    infer_manifest,
    list_undescribed_ids,
    read_manifests,
    write_manifest,
)

_INTERVAL_SECONDS = 1
_EXIT_TIMEOUT_SECONDS = 2

log = logging.getLogger(__name__)


def get_server_name(store: StoreHandle) -> str:
    return EMBEDDED_SERVER if store.config.is_embedded else store.address


def is_same_location(manifest: Manifest, store: StoreHandle) -> bool:
    return manifest.prefix == store.config.prefix and get_server_name(store) in manifest.servers


def find_manifest(store: StoreHandle) -> Manifest | None:
    """Return the latest manifest of this store or, if Redis has lost its id, of its location."""
    manifests, store_id = read_manifests(store.directory), store.get_id()
    # An external address may be reused by another server, so there the id decides.
    may_match_location = store.config.is_embedded or not store_id
    matching = [
        manifest
        for manifest in manifests
        if (manifest.store_id, manifest.prefix) == (store_id, store.config.prefix)
        or (may_match_location and is_same_location(manifest, store))
    ]
    return max(matching, key=lambda m: (m.checkpoint, m.store_id == store_id), default=None)


def find_lost_store(store: StoreHandle) -> Manifest | None:
    """Return the store's manifest if it is ahead of Redis, which then has lost writes."""
    manifest = find_manifest(store)
    if manifest:
        return manifest if manifest.checkpoint > Ledger(store).get_checkpoint() else None
    if (
        store.config.is_embedded
        and is_database_empty(store)
        and (ids := list_undescribed_ids(store.directory))
    ):
        return replace(infer_manifest(store.directory, ids[-1]), checkpoint=1)
    return None


def check_rollback(store: StoreHandle) -> None:
    if find_lost_store(store):
        directory = store.directory
        state = "was rolled back to an earlier state" if store.exists() else "has lost the store"
        raise RollbackError(
            f"Redis {state}: {directory} holds a later record of it. Run `framelex rebuild --yes` "
            "to count the archive again, or `framelex restore FILE`. `framelex reset` deletes "
            "the store instead."
        )


def save_manifest(store: StoreHandle, *, refresh_feeds: bool = True) -> None:
    """Write the manifest if the store has changed. Raises `RollbackError` rather than hide one."""
    store_id, ledger = store.get_id(), Ledger(store)
    if not store.config.is_embedded and not list_files(store.directory, store_id or "*"):
        return
    with lock_directory(store.directory):
        if store.get_format() != str(FORMAT) or store_id != store.get_id():
            return  # A reset is deleting the manifest.
        check_rollback(store)
        previous = find_manifest(store)
        if not previous or previous.store_id != store_id:
            previous, refresh_feeds = Manifest(store_id), True
        manifest = Manifest(
            store_id,
            store.config.prefix,
            sorted({*previous.servers, get_server_name(store)}),
            previous.checkpoint,
            get_revision(store),
            ledger.get_entries(),
            ledger.has_unarchived_text(),
            asdict(load_recount_settings(store)),
            _describe_feeds(store) if refresh_feeds else previous.feeds,
        )
        if store_id and manifest != previous:
            durability = Durability(store)
            checkpoint = ledger.advance_checkpoint()
            durability.confirm_writes()
            if checkpoint > previous.checkpoint:
                write_manifest(store.directory, replace(manifest, checkpoint=checkpoint))


def _describe_feeds(store: StoreHandle) -> list[dict[str, Any]]:
    feeds = store.feeds
    options = ("full_text", "interval", "lang", "paused")
    return [
        {"address": address} | {name: getattr(feed, name) for name in options}
        for feed in feeds.list_feeds()
        if (address := feeds.get_fields(feed.id).get("url"))
    ]


def restore_feeds(store: StoreHandle, manifest: Manifest) -> None:
    """Add the manifest's feeds to the store, with their options."""
    feeds = store.feeds
    for options in map(dict, manifest.feeds):
        is_paused = options.pop("paused")
        feed = feeds.add_feed(**options)
        if feed.paused != is_paused:
            (feeds.pause_feed if is_paused else feeds.resume_feed)(feed.id)


@contextmanager
def keep_manifest_current(store: StoreHandle) -> Iterator[None]:
    """Save the manifest every second and at exit. A rollback stops the command, with its error."""
    stopped, errors = threading.Event(), list[FramelexError]()

    def try_saving(*, refresh_feeds: bool) -> None:
        try:
            save_manifest(store, refresh_feeds=refresh_feeds)
        except (RedisError, OSError) as error:  # The previous manifest stays valid.
            if refresh_feeds:
                log.warning("The manifest in %s was not updated: %s", store.directory, error)

    def save_periodically() -> None:
        try:
            while not stopped.wait(_INTERVAL_SECONDS):
                try_saving(refresh_feeds=False)
            try_saving(refresh_feeds=True)
        except FramelexError as error:
            errors.append(error)
            if not stopped.is_set():
                os.kill(os.getpid(), signal.SIGTERM)

    try_saving(refresh_feeds=True)
    thread = threading.Thread(target=save_periodically, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        # A Redis that hangs must not delay the exit after a signal.
        thread.join(_EXIT_TIMEOUT_SECONDS if sys.exception() else None)
        if errors:
            raise errors[0]
