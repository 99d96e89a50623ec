"""Prepare a store for counting, and keep workers running on it for `serve` and `worker`."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from counters.filtering import schedule
from counters.jobs import presence
from counters.jobs.presence import ROLES as ROLES
from counters.jobs.recount_settings import load_recount_settings
from framelex.errors import FramelexError
from stream.app.model_selection import check_maker, select_models
from stream.app.store import open_for_writing
from stream.app.store_handle import StoreHandle, open_kafka
from stream.brokers import streams
from stream.brokers.producer import DocumentProducer
from stream.lang.registry import LANGUAGES
from stream.runtime.settings import StoreConfig, WorkerConfig, get_core_count
from stream.runtime.supervisor import MODEL_SETTING, WorkerSpec, WorkerSupervisor
from stream.tagging.models import DEFAULT_MODELS


@dataclass(frozen=True, slots=True)
class Pipeline:
    store: StoreHandle
    worker_config: WorkerConfig
    check_workers: Callable[[], None]
    """Raises the error of a worker that no restart can fix."""

    async def watch_workers(self) -> None:
        while True:
            self.check_workers()
            await asyncio.sleep(0.2)


def adopt_running_settings(
    store: StoreHandle, config: WorkerConfig, roles: Sequence[str] = ()
) -> WorkerConfig:
    """Return `config` with the running workers' models. Raise if they would ignore an option.

    `roles` are those of the workers that the command starts itself.
    """
    expected = WorkerSpec(store.config, config).get_settings()
    compared = {"the broker"}
    if not roles:
        compared |= {f"--{name}" for name in config.explicit_options - {"archive"}}
    # Otherwise --no-archive travels with each message, so that running workers honour it.
    if "split" in roles or (config.archive and "archive" in config.explicit_options):
        compared.add("--archive")
    running = dict(setting.partition("=")[::2] for setting in presence.get_running_settings(store))
    models = {lang: config.get_model(lang) for lang in LANGUAGES}
    for lang in LANGUAGES:
        if (name := MODEL_SETTING.format(lang=lang)) in running:
            running[name] = running[name] or DEFAULT_MODELS[lang]
            expected[name] = models[lang] = models[lang] or running[name]
            compared.add(name)
    for name in sorted(compared & running.keys()):
        if running[name] != expected[name]:
            raise FramelexError(
                f"Workers are running on this store with {name} set to {running[name]}, "
                f"not {expected[name]}. Give the same options, or stop them first."
            )
    return replace(config, models=models)


def create_producer(store: StoreHandle, config: WorkerConfig) -> DocumentProducer:
    broker_url, methods = store.config.broker_url, config.methods
    return DocumentProducer(
        store, store.directory, broker_url=broker_url, methods=methods, archive=config.archive
    )


def prepare_broker(store: StoreHandle) -> None:
    """Create the Kafka topics, and move there what is queued in Redis, as after a restore."""
    if store.config.broker_url:
        with open_kafka(store.config) as kafka:
            kafka.prepare_topics(store.config.prefix)
            store.set_uses_kafka(True)
            streams.forward_messages(store, store.config.prefix, kafka.send_values)


def prepare_pipeline(
    store: StoreHandle, config: WorkerConfig, level: float | None, roles: Sequence[str] = ()
) -> WorkerConfig:
    """Check the options against the store and its workers; return `config` with all its models."""
    made_by = load_recount_settings(store).made_by
    models = select_models(adopt_running_settings(store, config, roles), made_by)
    for lang, model in models.items():
        if "tag" in roles or config.get_model(lang):
            check_maker(made_by, lang, model)
    schedule.configure_filter(store, level)
    prepare_broker(store)
    return replace(config, models=models)


@contextmanager
def run_pipeline(
    store_config: StoreConfig,
    config: WorkerConfig,
    worker_count: int | None,
    level: float | None,
    roles: Sequence[str] = ROLES,
) -> Iterator[Pipeline]:
    with open_for_writing(store_config) as store:
        config = prepare_pipeline(store, config, level, () if worker_count == 0 else roles)
        if worker_count == 0:
            yield Pipeline(store, config, lambda: None)
            return
        spec = WorkerSpec(store.config, config, tuple(roles), preload_models=True)
        with WorkerSupervisor(store, spec, worker_count or get_core_count()) as supervisor:
            yield Pipeline(store, config, supervisor.raise_on_failure)
