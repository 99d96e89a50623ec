"""The checks of `framelex doctor`. Each returns what it found, or raises the problem."""

import shutil
from collections.abc import Callable, Iterator
from typing import NamedTuple

from counters.jobs.status import get_status
from counters.store import server
from counters.store.connection import FORMAT
from counters.store.ledger import Ledger
from framelex.errors import FramelexError
from stream.app.formatting import format_count
from stream.app.queries.health import get_readiness_error
from stream.app.store import check_store, connect_store
from stream.app.store_handle import StoreHandle, open_kafka
from stream.archive.integrity import verify_archive
from stream.brokers.producer import check_space
from stream.lang.registry import GRAMMAR_VERSION
from stream.runtime.settings import StoreConfig


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def run_checks(config: StoreConfig) -> Iterator[Finding]:
    """Check the installation and the store. Where there is no store, none is created."""
    try:
        with connect_store(config, may_create=False) as store:
            server.check_server(store)
            server.check_permissions(store)
            yield Finding("redis", True, f"version {server.get_info(store)['redis_version']}")
            for name, check in _CHECKS.items():
                try:
                    yield Finding(name, True, check(store))
                except FramelexError as error:
                    yield Finding(name, False, str(error))
    except FramelexError as error:
        yield Finding("redis", False, str(error))


def _check_format(store: StoreHandle) -> str:
    check_store(store)
    return f"format {FORMAT}" if store.exists() else "there is no store yet"


def _check_space(store: StoreHandle) -> str:
    check_space(store, store.directory)
    directory = next(path for path in (store.directory, *store.directory.parents) if path.exists())
    used, free = server.get_info(store)["used_memory"], shutil.disk_usage(directory).free
    return f"Redis uses {used / 1e6:,.0f} MB; {free / 1e9:,.1f} GB of disk are free"


def _check_broker(store: StoreHandle) -> str:
    if not store.config.broker_url:
        return "Redis streams"
    with open_kafka(store.config) as kafka:
        topics = kafka.check_topics(store.config.prefix)
    if not topics:
        return "Kafka; no topics yet"
    return f"Kafka; {format_count(len(topics), 'topic')} of up to {max(topics.values())} partitions"


def _check_backlog(store: StoreHandle) -> str:
    if error := get_readiness_error(store, allow_idle=True):
        raise FramelexError(error)
    report = get_status(store)
    waiting = format_count(report["backlog"], "message")
    return f"{waiting} waiting; {format_count(report['workers'], 'worker')}"


def _check_dead_letters(store: StoreHandle) -> str:
    if count := get_status(store)["failed"]:
        raise FramelexError(f"{count:,} set aside. See `framelex failed list`.")
    return "nothing set aside"


def _check_makers(store: StoreHandle) -> str:
    made_by = get_status(store)["made_by"]
    for group, maker in made_by.items():
        if ";" in maker or not maker.endswith(f" {GRAMMAR_VERSION}"):
            raise FramelexError(
                f"{group} was counted by {maker}, and this is grammar {GRAMMAR_VERSION}. "
                "`framelex rebuild` counts it all alike."
            )
    return "; ".join(f"{group} by {maker}" for group, maker in made_by.items()) or "none yet"


def _check_archive(store: StoreHandle) -> str:
    if not store.get_id():
        return "none yet"
    ledger, report = Ledger(store), verify_archive(store, store.directory)
    if damage := report.describe_damage(store.directory):
        raise FramelexError(damage)
    is_idle = not get_status(store)["backlog"]
    uncounted_digests = report.document_counts.keys() - ledger.get_counted_digests()
    if uncounted_digests and is_idle:
        document_count = sum(report.document_counts[digest] for digest in uncounted_digests)
        raise FramelexError(
            f"The counts lack {format_count(document_count, 'archived document')}. "
            "Run `framelex rebuild --catch-up`."
        )
    omission = ", without the text counted with --no-archive" * ledger.has_unarchived_text()
    return format_count(report.file_count, "file") + omission


def _check_feeds(store: StoreHandle) -> str:
    feeds = store.feeds.list_feeds()
    if failing := [feed for feed in feeds if feed.state == "failing"]:
        raise FramelexError(
            f"{len(failing)} of {len(feeds)} fail, such as {failing[0].address}: "
            f"{failing[0].last_error.rstrip('.')}. See `framelex feeds list`."
        )
    return format_count(len(feeds), "feed")


_CHECKS: dict[str, Callable[[StoreHandle], str]] = {
    "store": _check_format,
    "durability": lambda store: f"appendfsync {server.check_durability(store)}",
    "space": _check_space,
    "broker": _check_broker,
    "backlog": _check_backlog,
    "failed": _check_dead_letters,
    "counts": _check_makers,
    "archive": _check_archive,
    "feeds": _check_feeds,
}
