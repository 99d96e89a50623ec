"""Submit the feeds' documents to the pipeline, without delaying other live text."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace

from stream.sources.feeds.redaction import redact_secrets, redact_tokens
from stream.sources.feeds.repositories.registry import FeedRepository
from stream.text.document import Document

type DocumentSink = Callable[[list[Document]], Coroutine[None, None, None]]
"""Returns once the documents are durable, and raises FramelexError if the backlog is full."""

MAX_BACKLOG_CHARACTERS = 20_000
MAX_WAIT_SECONDS = 2.0
"""For each batch, so that steady traffic from other sources cannot starve the feeds."""


class FeedProducer:
    def __init__(self, feeds: FeedRepository, sink: DocumentSink) -> None:
        self._feeds, self._sink, self._lock = feeds, sink, asyncio.Lock()

    async def submit_documents(self, documents: list[Document], feed_url: str) -> None:
        """Submit one batch at a time, once the live backlog is at most MAX_BACKLOG_CHARACTERS."""
        documents = [  # Links and text are published as examples.
            replace(d, text=redact_tokens(d.text, feed_url), url=redact_secrets(d.url, feed_url))
            for d in documents
        ]
        async with self._lock:
            deadline = time.monotonic() + MAX_WAIT_SECONDS
            while self._feeds.get_backlog() > MAX_BACKLOG_CHARACTERS:
                if time.monotonic() >= deadline:
                    break
                await asyncio.sleep(0.02)
            await self._sink(documents)
