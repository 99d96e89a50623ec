"""Run the due tasks, sharing them with other servers through leases."""

import asyncio
import logging
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress

from framelex.errors import FramelexError
from stream.sources.feeds.articles import ArticleHandler
from stream.sources.feeds.errors import RateLimitedError
from stream.sources.feeds.http_client import HttpClient
from stream.sources.feeds.parser_pool import ParserPool
from stream.sources.feeds.polls import PollHandler
from stream.sources.feeds.producer import FeedProducer
from stream.sources.feeds.repositories import RedisError
from stream.sources.feeds.repositories.keys import POLL, FeedTask
from stream.sources.feeds.repositories.leases import LeaseRepository
from stream.sources.feeds.repositories.registry import FeedRepository
from stream.sources.feeds.repositories.tasks import LeasedTask, ScheduleRepository
from stream.sources.feeds.robots import Crawler

log = logging.getLogger(__name__)

MAX_CONCURRENT_TASKS = 64
TICK_SECONDS = 0.25
REDIS_RETRY_SECONDS = 5.0


class FeedScheduler:
    """Needs a dedicated event loop, because its calls to Redis block."""

    def __init__(self, feeds: FeedRepository, producer: FeedProducer, allow_private: bool) -> None:
        self._schedule, self._leases = ScheduleRepository(feeds), LeaseRepository(feeds)
        self._client = HttpClient(self._leases, allow_private=allow_private)
        parser_pool = ParserPool()
        self._polls = PollHandler(self._client, parser_pool, producer)
        self._articles = ArticleHandler(Crawler(self._client, self._leases), parser_pool, producer)
        self._semaphore = asyncio.Semaphore(MAX_CONCURRENT_TASKS)
        self._active_queues: set[str] = set()

    async def run_tasks(self) -> None:
        """Run until cancelled."""
        # DNS lookups run in threads, and an unresponsive name server must not exhaust the pool.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MAX_CONCURRENT_TASKS))
        async with aclosing(self._client), asyncio.TaskGroup() as group:
            while True:
                with suppress(RedisError):  # The server's health check reports the outage.
                    self._leases.renew_leases()
                    for queue_name, tasks in self._schedule.get_due_tasks().items():
                        if queue_name not in self._active_queues:
                            self._active_queues.add(queue_name)
                            group.create_task(self._run_queue(queue_name, tasks))
                await asyncio.sleep(TICK_SECONDS)

    async def _run_queue(self, queue_name: str, tasks: list[FeedTask]) -> None:
        try:
            for task in tasks:
                async with self._semaphore:
                    with self._leases.hold_lease(queue_name) as lease:
                        if not lease:
                            return
                        if leased_task := self._schedule.start_task(task, lease):
                            await self._run_task(task.kind, leased_task)
                await asyncio.sleep(0)
        except RedisError:
            # If Redis rejects only writes, the task stays due and would flood the host.
            await asyncio.sleep(REDIS_RETRY_SECONDS)
        finally:
            self._active_queues.remove(queue_name)

    async def _run_task(self, kind: str, task: LeasedTask) -> None:
        handler = self._polls if kind == POLL else self._articles
        try:
            with suppress(RateLimitedError):  # The task stays due.
                await handler.run_task(task)
        except FramelexError as error:
            handler.record_failure(task, error)
        except RedisError:
            raise
        except Exception as error:  # One feed must not stop the polling of the others.
            trace = task.redact_secrets(traceback.format_exc())
            log.error("Unexpected error in feed %d.\n%s", task.feed_id, trace)
            message = f"Unexpected {type(error).__name__}; see the log."
            handler.record_failure(task, FramelexError(message))
