"""The choices that a recount must repeat to arrive at the store's present lexicon."""

import json
from dataclasses import dataclass, field

from counters.filtering import schedule
from counters.store.connection import Store


@dataclass(frozen=True, slots=True)
class RecountSettings:
    level: float | None = None
    excluded_sources: list[str] = field(default_factory=list)
    """From `rebuild --without`."""
    added_methods: list[str] = field(default_factory=list)
    """From `rebuild --method`: they count all archived text."""
    made_by: dict[str, str] = field(default_factory=dict)
    """The model and grammar of each group."""


def load_recount_settings(store: Store) -> RecountSettings:
    lists = store.redis.hmget(store.build_key("meta"), "excluded_sources", "added_methods")
    excluded_sources, added_methods = (json.loads(value or "[]") for value in lists)
    notes = store.redis.hgetall(store.build_key("notes"))
    made_by = {group.decode(): note.decode() for group, note in notes.items()}
    return RecountSettings(
        schedule.get_significance_level(store), excluded_sources, added_methods, made_by
    )


def save_recount_settings(store: Store, settings: RecountSettings) -> None:
    """Store all but `made_by`, which the tagging agent writes."""
    fields = {
        "excluded_sources": json.dumps(settings.excluded_sources),
        "added_methods": json.dumps(settings.added_methods),
    }
    store.redis.hset(store.build_key("meta"), mapping=fields)
    schedule.configure_filter(store, settings.level)
