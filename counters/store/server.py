"""The Redis server: its append-only file, and the settings that would lose data or fail later."""

import time
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError, ResponseError

from counters.store.connection import Store
from counters.store.durability import Durability, UnconfirmedWriteError, get_fsync_policy
from framelex.errors import FramelexError

MIN_REDIS_VERSION = 7


def get_info(store: Store) -> dict[str, Any]:
    return dict(store.redis.info())


def is_database_empty(store: Store) -> bool:
    return not store.redis.dbsize()


def start_log_rewrite(store: Store) -> None:
    with suppress(RedisError):  # Another client may just have started one.
        store.redis.bgrewriteaof()


def rewrite_log(store: Store) -> bool:
    """Remove deleted data from the append-only file, and return whether that succeeded."""
    _wait_for_rewrite(store)
    start_log_rewrite(store)
    _wait_for_rewrite(store)
    return bool(get_info(store)["aof_last_bgrewrite_status"] == "ok")


def _wait_for_rewrite(store: Store) -> None:
    while any(map(get_info(store).get, ("aof_rewrite_in_progress", "aof_rewrite_scheduled"))):
        time.sleep(0.02)


def check_writable(store: Store) -> None:
    check_server(store)
    check_permissions(store)
    check_durability(store)


def check_server(store: Store) -> None:
    """Raise unless the server's version, mode and eviction policy can hold a store."""
    info = store.redis.info()
    if int(str(info["redis_version"]).split(".")[0]) < MIN_REDIS_VERSION:
        raise FramelexError(
            f"Redis {info['redis_version']} is too old. Use version {MIN_REDIS_VERSION} or later."
        )
    if info.get("cluster_enabled"):
        raise FramelexError(
            "This Redis runs in cluster mode, which framelex does not support. "
            "Use a server with cluster-enabled no."
        )
    policy = info.get("maxmemory_policy", "")
    # The volatile policies would evict the records of jobs, which have an expiry.
    if policy.startswith("allkeys") or (policy.startswith("volatile") and info["maxmemory"]):
        raise FramelexError(
            f"This Redis evicts keys (maxmemory-policy {policy}), which would lose counts. "
            "Set maxmemory-policy to noeviction."
        )


def check_permissions(store: Store) -> None:
    """Raise unless the server is a primary, and its user may run scripts and subscribe."""
    if store.redis.info("replication").get("role") == "slave":
        raise FramelexError("This Redis is a replica. Give --redis the address of the primary.")
    channel = f"{store.channels}probe"
    try:
        store.redis.eval("return redis.call('PUBSUB', 'NUMSUB', ARGV[1])", 0, channel)
        store.redis.script_load("return 1")
        with store.redis.pubsub() as subscription:
            subscription.subscribe(channel)
            subscription.get_message(timeout=10)
    except ResponseError as error:
        raise FramelexError(
            f"The Redis user lacks a permission ({error}). Grant it: ACL SETUSER name "
            f"~{store.prefix}* &{store.prefix}* +@all"
        ) from error


def check_durability(store: Store) -> str:
    """Raise unless a write can be confirmed to be on disk. Return the fsync policy."""
    policy = get_fsync_policy(store)
    if policy in ("never", "no"):
        setting = "appendonly no" if policy == "never" else "appendfsync no"
        raise FramelexError(
            f"This Redis loses accepted text when it crashes ({setting}). "
            "Set appendonly yes and appendfsync always."
        )
    try:
        Durability(store).confirm_writes()
    except (ResponseError, UnconfirmedWriteError) as error:
        raise FramelexError(
            f"This Redis cannot confirm that writes are on disk (appendfsync {policy}; WAITAOF "
            f"failed: {str(error).partition(',')[0]}). Set appendfsync always and allow CONFIG "
            "GET, or use Redis 7.2 or later with appendfsync everysec."
        ) from error
    return policy
