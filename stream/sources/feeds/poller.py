"""Run the feed scheduler in its own thread for as long as the server runs."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress

from stream.sources.feeds.producer import DocumentSink, FeedProducer
from stream.sources.feeds.repositories import RedisError
from stream.sources.feeds.repositories.registry import FeedRepository
from stream.sources.feeds.repositories.tasks import ScheduleRepository
from stream.text.document import Document

_IDLE_CHECK_SECONDS = 0.5
_SHUTDOWN_TIMEOUT_SECONDS = 1.0


async def poll_feeds(feeds: FeedRepository, sink: DocumentSink, *, allow_private: bool) -> None:
    """Pass the new items of all feeds to `sink` until cancelled, surviving outages of Redis.

    Only `sink` runs on the caller's event loop. If it raises, its documents are retried later.
    """
    caller_loop = asyncio.get_running_loop()
    stop_request, outcome = Future[None](), Future[None]()
    outcome.set_running_or_notify_cancel()

    async def call_sink(documents: list[Document]) -> None:
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(sink(documents), caller_loop))

    async def run_until_stopped() -> None:
        task = asyncio.create_task(_run_scheduler(feeds, call_sink, allow_private))
        asyncio.wrap_future(stop_request).add_done_callback(lambda _: task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    def run_thread() -> None:
        try:
            outcome.set_result(asyncio.run(run_until_stopped()))
        except Exception as error:
            outcome.set_exception(error)

    # A daemon, so that a blocked call to Redis cannot prevent the server from exiting.
    threading.Thread(target=run_thread, name="feeds", daemon=True).start()
    try:
        await asyncio.wrap_future(outcome)
    finally:
        stop_request.set_result(None)
        with suppress(TimeoutError):  # Let it release the leases, so that a restart need not wait.
            await asyncio.wait_for(asyncio.wrap_future(outcome), _SHUTDOWN_TIMEOUT_SECONDS)


async def _run_scheduler(feeds: FeedRepository, sink: DocumentSink, allow_private: bool) -> None:
    while True:
        with suppress(RedisError):
            if ScheduleRepository(feeds).has_tasks():
                break
        await asyncio.sleep(_IDLE_CHECK_SECONDS)
    from stream.sources.feeds.scheduler import FeedScheduler  # Imports aiohttp and the parsers.

    await FeedScheduler(feeds, FeedProducer(feeds, sink), allow_private).run_tasks()
