"""Fixtures that start real servers and real commands, and stop them after each test."""

import os
import signal

import pytest

from counters.store.connection import Store
from tests.harness import Framelex, RedisServer

# A suite that runs in the background ignores Ctrl-C, and its commands would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each test starts several commands, which would each compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

for name in [name for name in os.environ if name.startswith("FRAMELEX_")]:
    if name not in ("FRAMELEX_CACHE", "FRAMELEX_REDIS_SERVER"):
        del os.environ[name]


@pytest.fixture
def redis_server(tmp_path_factory):
    """A private Redis on loopback, with `appendfsync always`."""
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture
def store(redis_url):
    store = Store(redis_url)
    store.initialize()
    yield store
    store.redis.close()


@pytest.fixture
def framelex(tmp_path):
    """The real command, on a temporary data directory."""
    with Framelex(tmp_path / "data") as command:
        yield command
