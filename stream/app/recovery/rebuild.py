"""Count the archive again: into a replacement of the store, or on top of its counts."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from counters.jobs import backlog, status
from counters.jobs.dead_letters import iter_dead_letters
from counters.jobs.recount_settings import (
    RecountSettings,
    load_recount_settings,
    save_recount_settings,
)
from counters.jobs.staging import Staging, open_staging
from counters.store.connection import INCOMPLETE_RESET, Store
from counters.store.key_families import KEPT_BY_REBUILD
from counters.store.ledger import Ledger
from counters.store.server import check_writable
from framelex.errors import FramelexError
from stream.app.checkpoints import find_lost_store, restore_feeds, save_manifest
from stream.app.formatting import format_count
from stream.app.ingest import IngestJob, JobOptions, JobResult, WorkerPool, create_message
from stream.app.model_selection import select_models
from stream.app.pipeline import adopt_running_settings, prepare_broker, prepare_pipeline
from stream.app.recovery.archive_source import ArchiveSource
from stream.app.recovery.attachment import (
    attach_archive,
    claim_manifest,
    clear_rollback,
    copy_archive,
    find_foreign_manifest,
)
from stream.app.store import connect_store, require_store
from stream.app.store_handle import StoreHandle
from stream.archive.files import list_files
from stream.archive.integrity import ArchiveReport, accept_damage, verify_archive
from stream.archive.manifest import Manifest
from stream.brokers.batch import Batch
from stream.brokers.messages import BATCH_CHARACTERS
from stream.brokers.producer import check_space
from stream.runtime.settings import StoreConfig, WorkerConfig
from stream.tagging.models import read_model_name

_MAX_PASS_COUNT = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RebuildOptions(JobOptions):
    added_methods: list[str]
    excluded_sources: list[str]
    catch_up: bool
    force: bool


def rebuild_store(
    config: StoreConfig, options: RebuildOptions, confirm: Callable[[], object]
) -> JobResult:
    """`confirm` raises to keep the counts, or the files that Redis cannot load."""
    if not (has_archive := list_files(config.data_directory)):
        require_store(config)
    confirm_repair = confirm if options.force or has_archive else None
    with connect_store(config, confirm_repair=confirm_repair) as store:
        check_writable(store)
        if options.catch_up:
            return _add_missing_counts(store, options)
        confirm()
        return _replace_counts(store, options)


def _replace_counts(store: StoreHandle, options: RebuildOptions) -> JobResult:
    if store.get_format() != INCOMPLETE_RESET:  # Release 0.1.0 emptied a store to rebuild it.
        store.check_format_version()
    lost_manifest = _attach_lost_archive(store)
    with open_staging(store) as staging:
        report = verify_archive(store, store.directory)
        _check_complete(store, report, options)
        settings = _merge_settings(store, lost_manifest, report, options)
        if not lost_manifest or options.excluded_sources:
            settings = replace(settings, excluded_sources=options.excluded_sources)
        options = replace(
            options, worker_config=_select_models(store, options.worker_config, settings)
        )
        check_space(store, store.directory)
        prepare_broker(store)
        staging.store.initialize()
        save_recount_settings(staging.store, settings)
        staging.enable_filter()
        source = ArchiveSource(store, store.directory, settings)
        with WorkerPool(store, options, source.total_bytes) as pool:
            job = IngestJob(pool, staging)
            for _ in range(_MAX_PASS_COUNT):  # A running service keeps adding to the archive.
                job.count_source(source)
                if source.get_unread_bytes() < BATCH_CHARACTERS:
                    break
            job.publish_counts()
            if not options.force and not lost_manifest:
                _check_dead_letters(store, staging)
            _swap_counts(pool, staging, source, force=options.force)
            if options.force:
                accept_damage(store, store.directory, report)
                Ledger(store).set_unarchived_text(False)
            _finish_recovery(store, lost_manifest)
            if remaining_messages := backlog.get_open_messages(store):
                final_job = IngestJob(pool)
                final_job.wait_for_messages(remaining_messages)
                final_job.publish_counts()
    save_manifest(store)
    return job.build_result()


def _add_missing_counts(store: StoreHandle, options: RebuildOptions) -> JobResult:
    store.check_format()
    lost_manifest = _attach_lost_archive(store)
    report = verify_archive(store, store.directory)
    settings = _merge_settings(store, lost_manifest, report, options)
    if backlog.get_stats(store).get("skipped:source left out") and not settings.excluded_sources:
        raise FramelexError(
            "Release 0.1.0 rebuilt this store without some sources, and did not record which. "
            "Name them with --without."
        )
    models = select_models(options.worker_config, settings.made_by)
    config = prepare_pipeline(store, replace(options.worker_config, models=models), settings.level)
    options = replace(options, worker_config=config)
    save_recount_settings(store, settings)
    ledger = Ledger(store)
    input_bytes = sum(entry.length for entry in ledger.get_entries().values())
    with WorkerPool(store, options, input_bytes) as pool:
        job = IngestJob(pool)
        # Their documents may be in the archive, too. Later ones are counted as they arrive.
        job.wait_for_messages(backlog.get_open_messages(store))
        counted_digests = ledger.get_counted_digests()
        selected_digests = counted_digests | report.document_counts.keys()
        job.count_source(
            ArchiveSource(store, store.directory, settings, counted_digests, selected_digests)
        )
        job.publish_counts()
    _finish_recovery(store, lost_manifest)
    if damage := report.describe_damage(store.directory):
        log.warning("%s", damage)
    if has_lost_text := bool(lost_manifest and ledger.has_unarchived_text()):
        log.warning("Text that was counted with --no-archive may be missing. Feed it again.")
    return job.build_result(has_input_problems=bool(damage or has_lost_text) and not options.force)


def _attach_lost_archive(store: StoreHandle) -> Manifest | None:
    """If Redis has lost all or part of the store, return its manifest. It stays marked as lost."""
    manifest = find_lost_store(store)
    if not manifest and not store.exists():
        foreign = find_foreign_manifest(store)
        checkpoint = Ledger(store).get_checkpoint() + 1
        manifest = replace(copy_archive(store, foreign), checkpoint=checkpoint)
    if manifest:
        if store.get_id() not in ("", manifest.store_id):
            store.reset()  # Redis went back to before a reset or a restore.
        claim_manifest(store, manifest)
        attach_archive(store, store.directory, manifest)
    store.initialize()
    return manifest


def _finish_recovery(store: StoreHandle, lost_manifest: Manifest | None) -> None:
    if lost_manifest:
        restore_feeds(store, lost_manifest)
        clear_rollback(store, lost_manifest)
    save_manifest(store)


def _check_complete(store: StoreHandle, report: ArchiveReport, options: RebuildOptions) -> None:
    if options.force:
        return
    if damage := report.describe_damage(store.directory):
        raise FramelexError(f"{damage} --force rebuilds without the lost text.")
    if Ledger(store).has_unarchived_text():
        raise FramelexError(
            "The archive lacks the text that was counted with --no-archive. "
            "--force rebuilds without it, and --catch-up keeps its counts."
        )


def _merge_settings(
    store: Store, lost_manifest: Manifest | None, report: ArchiveReport, options: RebuildOptions
) -> RecountSettings:
    """Return the store's settings with the options added. No method is ever dropped."""
    if unknown_sources := set(options.excluded_sources) - report.sources:
        raise FramelexError(f"No kept text has the source {unknown_sources.pop()!r}.")
    stored = load_recount_settings(store)
    if lost_manifest and lost_manifest.settings:
        stored = RecountSettings(**lost_manifest.settings)
    unarchived_methods = (
        status.summarize_stats(backlog.get_stats(store))["methods"].keys() - report.methods
    )
    return RecountSettings(
        options.level or stored.level,
        sorted({*stored.excluded_sources, *options.excluded_sources}),
        sorted({*stored.added_methods, *options.added_methods, *unarchived_methods}),
        stored.made_by,
    )


def _select_models(
    store: StoreHandle, config: WorkerConfig, settings: RecountSettings
) -> WorkerConfig:
    """Choose the models, and fail now if one is missing or differs from the running workers'."""
    models = select_models(adopt_running_settings(store, config), settings.made_by)
    for lang, model in models.items():
        if config.get_model(lang):
            read_model_name(lang, model)
    return replace(config, models=models)


def _check_dead_letters(store: Store, staging: Staging) -> None:
    known_texts = {letter.document.get("text") for letter in iter_dead_letters(store)} - {None}
    letters = iter_dead_letters(staging.store)
    if new := [letter for letter in letters if letter.document.get("text") not in known_texts]:
        raise FramelexError(
            "The new counts are incomplete, so the old ones stay: "
            f"{format_count(len(new), 'item')} failed, the first in stage {new[0].stage} with "
            f"{new[0].reason.rstrip('.')}. --force replaces the counts all the same."
        )


def _swap_counts(pool: WorkerPool, staging: Staging, source: ArchiveSource, *, force: bool) -> None:
    """Queue what the old counts have gained since the last pass, and replace them."""
    store = pool.store
    with store.lock_writes() as renew_lock:
        counted_digests = Ledger(store).get_counted_digests()
        records = [r for r in source.read_new_records() if r.digest in counted_digests]
        if not force and counted_digests - source.read_digests:
            raise FramelexError(
                f"Workers have archived text outside {store.directory}, so the old counts stay. "
                "All workers must share that directory."
            )
        for record in records:
            source.add_record(batch := Batch(), record)
            # Under its own job's name, so that a running `feed` goes on waiting for it.
            message_id = f"{record.message_id.partition('/')[0]}/r{secrets.token_hex(8)}"
            pool.producer.send_batch(create_message(message_id, "live", batch), store)
            renew_lock()
        staging.swap_keys(KEPT_BY_REBUILD, renew_lock)
