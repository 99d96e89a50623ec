"""Running workers and supervisors, as subscriptions: they need no writes and end with a process."""

from collections.abc import Iterable

from counters.store.connection import Store

ROLES = ("split", "tag", "cue", "filter")


class Presence:
    """Announces a worker, or a supervisor's roles and settings, until it is closed."""

    def __init__(
        self,
        store: Store,
        *,
        worker: str = "",
        roles: Iterable[str] = (),
        settings: Iterable[str] = (),
    ) -> None:
        names = [f"role:{role}" for role in roles] + [f"using:{setting}" for setting in settings]
        names += [f"worker:{worker}"] if worker else []
        self._subscription = store.redis.pubsub()
        self._subscription.subscribe(*(store.channels + name for name in names))
        self._subscription.get_message(timeout=10)

    def renew_subscription(self) -> None:
        """Resubscribe if the connection was lost. Raise `RedisError` if Redis is unavailable."""
        while self._subscription.get_message():
            pass

    def close(self) -> None:
        self._subscription.close()


def get_missing_roles(store: Store) -> list[str]:
    """Return the roles that no running supervisor has announced."""
    counts = store.redis.pubsub_numsub(*(f"{store.channels}role:{role}" for role in ROLES))
    return [role for role, (_, count) in zip(ROLES, counts, strict=True) if not count]


def get_running_settings(store: Store) -> set[str]:
    """Return the `name=value` settings that the running supervisors have announced."""
    prefix = f"{store.channels}using:"
    channels = store.redis.pubsub_channels(f"{prefix}*")
    return {channel.decode().removeprefix(prefix) for channel in channels}


def count_workers(store: Store) -> int:
    return len(store.redis.pubsub_channels(f"{store.channels}worker:*"))
