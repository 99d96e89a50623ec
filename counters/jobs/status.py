"""What a store has counted, and what it still has to do."""

from collections.abc import Mapping
from typing import Any

from counters.jobs import backlog, presence
from counters.model.methods import DEFAULT_METHOD, METHODS
from counters.model.sentences import PRIORITIES
from counters.store.connection import FORMAT, Store

_PER_METHOD = ("sentences", "words", "duplicates")


def summarize_stats(stats: Mapping[str, int], method: str = "") -> dict[str, Any]:
    """Arrange raw stats. `method` defaults to the first one that has counted text."""
    used_methods = [name for name in METHODS if f"sentences:{name}" in stats]
    main_method = method or next(iter(used_methods), DEFAULT_METHOD)
    return {
        "documents": stats.get("documents", 0),
        **{name: stats.get(f"{name}:{main_method}", 0) for name in _PER_METHOD},
        "skipped": _select_by_prefix("skipped:", stats),
        "languages": _select_by_prefix(f"words:{main_method}:", stats),
        "method": main_method,
        "methods": {
            name: {stat: stats.get(f"{stat}:{name}", 0) for stat in _PER_METHOD}
            for name in used_methods
        },
    }


def get_status(store: Store, method: str = "") -> dict[str, Any]:
    """Return the stats that `framelex status --json` prints."""
    stats = backlog.get_stats(store)
    report = summarize_stats(stats, method)
    for name, method_stats in report["methods"].items():
        method_stats["entries"] = stats.get(f"entries:{name}", 0)
    with store.redis.pipeline() as pipe:
        for priority in PRIORITIES:
            pipe.hlen(store.build_key("open", priority))
        pipe.hget(store.build_key("meta"), "progress").time().hlen(store.build_key("failed"))
        *open_messages, progress, now, failed, notes = pipe.hgetall(
            store.build_key("notes")
        ).execute()
    backlog_size = sum(open_messages)
    stalled_seconds = now[0] + now[1] / 1e6 - int(progress or 0) / 1000
    return report | {
        "entries": stats.get(f"entries:{report['method']}", 0),
        "backlog": backlog_size,
        "backlog_still_seconds": round(max(stalled_seconds, 0), 1) if backlog_size else 0,
        "failed": failed,
        "workers": presence.count_workers(store),
        "made_by": {name.decode(): note.decode() for name, note in sorted(notes.items())},
        "format": FORMAT,
    }


def get_revision(store: Store) -> str:
    """Return a value that changes whenever the counts, the lexicon or the backlog do."""
    transaction = store.redis.pipeline().hmget(
        store.build_key("meta"), "epoch", "sequence", "progress"
    )
    metadata, backlog = transaction.hmget(store.build_key("waiting"), PRIORITIES).execute()
    return " ".join(str(int(value or 0)) for value in (*metadata, *backlog))


def get_sources(store: Store, start: int = 0, limit: int = 100) -> list[tuple[str, int]]:
    """Return sources with their numbers of documents, the largest first."""
    items = store.redis.zrevrange(
        store.build_key("sources"), start, start + limit - 1, withscores=True
    )
    return [(name.decode(), int(documents)) for name, documents in items]


def count_sources(store: Store) -> int:
    return int(store.redis.zcard(store.build_key("sources")))


def record_maker(store: Store, method: str, lang: str, maker: str) -> None:
    """Record the model and grammar that count a language. A mix of several stays visible."""
    key, group = store.build_key("notes"), f"{method}:{lang}"
    recorded = (store.redis.hget(key, group) or b"").decode()
    if maker not in recorded.split("; "):
        store.redis.hset(key, group, f"{recorded}; {maker}" if recorded else maker)


def _select_by_prefix(prefix: str, stats: Mapping[str, int]) -> dict[str, int]:
    items = sorted(item for item in stats.items() if item[0].startswith(prefix))
    return {name.removeprefix(prefix): value for name, value in items if value}
