"""The operations of a running server, as coroutines that never block the event loop."""

from collections.abc import AsyncIterator, Callable, Coroutine
from functools import partial
from typing import Any, Concatenate

from anyio import to_thread

from counters.model.entry_filter import EntryFilter
from counters.model.sentences import Priority
from framelex.errors import FramelexError
from stream.app.queries.analysis import Analysis, Analyzer
from stream.app.queries.arguments import normalize_word, open_lexicon
from stream.app.queries.change_log import ChangeLogReader
from stream.app.queries.changes import resolve_cursor
from stream.app.queries.health import HealthMonitor
from stream.app.queries.index import SearchMatch
from stream.app.queries.paging import Page, PageRequest
from stream.app.queries.subscription import Update, stream_updates
from stream.app.queries.threads import ThreadPool
from stream.app.store_handle import StoreHandle
from stream.app.submission import parse_json_document, submit_documents
from stream.brokers.producer import DocumentProducer
from stream.runtime.settings import WorkerConfig
from stream.sources.feeds.poller import poll_feeds
from stream.text.document import Document

type BackgroundTask = Callable[[], Coroutine[Any, Any, None]]
type _Query[**P, Result] = Callable[Concatenate[StoreHandle, P], Result]


class Service:
    def __init__(
        self,
        store: StoreHandle,
        producer: DocumentProducer,
        worker_config: WorkerConfig,
        *,
        allow_private: bool = False,
    ) -> None:
        self._store, self._producer = store, producer
        self._analyzer = Analyzer(store, worker_config)
        self._query_pool, self._scan_pool = ThreadPool(8), ThreadPool(2)
        self._write_pool, self._analysis_pool = ThreadPool(4), ThreadPool(1)
        self.default_method = worker_config.methods[0]
        self.change_log, self.monitor = ChangeLogReader(store), HealthMonitor(store)
        self.background_tasks: list[BackgroundTask] = [
            self.change_log.follow_log,
            self.monitor.record_activity,
            partial(poll_feeds, store.feeds, self._submit_feed_items, allow_private=allow_private),
        ]

    async def run_query[**P, R](self, query: _Query[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Call a short `query` with the store as its first argument."""
        return await self._query_pool.run_blocking(query, self._store, *args, **kwargs)

    async def run_scan[**P, R](self, query: _Query[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Like `run_query`, for a `query` that reads the whole lexicon."""
        return await self._scan_pool.run_blocking(query, self._store, *args, **kwargs)

    async def search_lemmas(
        self, text: str, entry_filter: EntryFilter, paging: PageRequest
    ) -> Page[SearchMatch]:
        word, [method] = normalize_word(text), entry_filter.methods
        find_lemmas = open_lexicon(self._store, method).find_lemmas
        keys = await self._query_pool.run_blocking(find_lemmas, word) if word else []
        return (await self.change_log.sync_index()).search_lemmas(word, keys, entry_filter, paging)

    async def subscribe_to_changes(
        self, entry_filter: EntryFilter, since: str, *, snapshot: bool
    ) -> AsyncIterator[Update]:
        cursor = await self.run_query(resolve_cursor, since, snapshot=snapshot)
        return stream_updates(self.change_log, entry_filter, cursor, snapshot=snapshot)

    async def analyze_json(self, body: bytes, method: str) -> Analysis:
        def analyze_body() -> Analysis:
            document = parse_json_document(body)
            analysis = self._analyzer.analyze_text(document.text, document.lang, method)
            return analysis._replace(sentences=list(analysis.sentences))

        return await self._analysis_pool.run_blocking(analyze_body)

    async def submit_json(self, body: bytes, priority: Priority) -> list[Document | FramelexError]:
        return await self._write_pool.run_blocking(submit_documents, self._producer, body, priority)

    async def _submit_feed_items(self, documents: list[Document]) -> None:
        # Not `run_blocking`: the poller needs the original RedisError to tell an outage.
        accept, limiter = self._producer.accept_documents, self._write_pool.limiter
        await to_thread.run_sync(accept, documents, limiter=limiter, abandon_on_cancel=True)
