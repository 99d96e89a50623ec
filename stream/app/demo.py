"""The bundled sample, and a temporary store for it that never touches the user's own."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from redis.exceptions import RedisError

from counters.jobs.backlog import get_backlog_characters
from counters.store.connection import Store
from framelex.errors import FramelexError
from stream.app.store_handle import open_kafka
from stream.brokers.producer import DocumentProducer
from stream.runtime.settings import StoreConfig
from stream.sources.records import parse_document, parse_json
from stream.text.document import Document

_SAMPLE_SECONDS = 15
_MAX_BACKLOG_CHARACTERS = 4000
_POLL_SECONDS = 0.2


@contextmanager
def create_temporary_store(config: StoreConfig, parent: Path | None) -> Iterator[StoreConfig]:
    """Yield a new data directory in `parent` and, on shared servers, a new prefix."""
    try:
        if parent:
            parent.mkdir(parents=True, exist_ok=True)
        directory = TemporaryDirectory(None, "framelex-demo-", parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise FramelexError(f"Cannot make {error.filename}: {error.strerror}.") from error
    if config.redis_url or config.broker_url:
        config = replace(config, prefix=f"{config.prefix}-demo-{secrets.token_hex(4)}")
    with directory as name:
        try:
            yield replace(config, data_directory=Path(name))
        finally:
            if config.redis_url:
                with suppress(RedisError), closing(Store(config.redis_url, config.prefix)) as store:
                    store.delete_keys()
            if config.broker_url:
                with suppress(FramelexError), open_kafka(config) as kafka:
                    kafka.remove_topics(config.prefix)


def read_sample_documents() -> list[Document]:
    """Return the bundled sample in its order of publication."""
    paths = (files("stream.sources") / "sample").iterdir()
    texts = (path.read_bytes() for path in paths if path.name.endswith(".jsonl"))
    documents = [parse_document(parse_json(line)) for text in texts for line in text.splitlines()]
    return sorted(documents, key=lambda document: (document.published or 0, document.id))


async def feed_sample(store: Store, producer: DocumentProducer) -> None:
    """Feed the sample slowly enough to watch, and hold it back while the models load."""
    documents = read_sample_documents()
    for document in documents:
        while (
            await asyncio.to_thread(get_backlog_characters, store, "live") > _MAX_BACKLOG_CHARACTERS
        ):
            await asyncio.sleep(_POLL_SECONDS)
        await asyncio.to_thread(producer.accept_documents, [document])
        await asyncio.sleep(_SAMPLE_SECONDS / len(documents))
