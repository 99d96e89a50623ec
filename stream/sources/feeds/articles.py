"""The article task: fetch the full text that one queued item links to."""

from dataclasses import dataclass, replace
from functools import partial

from framelex.errors import FramelexError
from stream.sources.feeds.errors import FetchError, RateLimitedError, compute_backoff
from stream.sources.feeds.parser_pool import ParserPool
from stream.sources.feeds.parsing import extract_article_text
from stream.sources.feeds.producer import FeedProducer
from stream.sources.feeds.repositories.tasks import LeasedTask
from stream.sources.feeds.robots import Crawler
from stream.sources.feeds.urls import get_host
from stream.text.document import Document

MAX_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class ArticleHandler:
    crawler: Crawler
    parser_pool: ParserPool
    producer: FeedProducer

    async def run_task(self, task: LeasedTask) -> None:
        """Submit one item with its article or, if that is unavailable, with the feed's text."""
        if not (article := task.get_due_article()):
            return task.schedule_next_article()
        document, message = article.document, ""
        try:
            document = replace(document, text=await self._fetch_text(document))
        except RateLimitedError as error:
            return task.retry_article(article, error.delay)
        except FetchError as error:
            message = task.redact_secrets(f"{get_host(document.url)}: {error}")
            attempt = article.failure_count + 1
            if not error.is_permanent and attempt < MAX_ATTEMPTS:
                return task.retry_article(article, compute_backoff(attempt, task.interval), message)
        await self.producer.submit_documents([document], task.url)
        task.complete_article(article, message)

    def record_failure(self, task: LeasedTask, error: FramelexError) -> None:
        """Leave the queue unchanged, because `error` is not caused by an article."""
        message = task.redact_secrets(str(error))[:500]
        task.reschedule_task(compute_backoff(1, task.interval), article_error=message)

    async def _fetch_text(self, document: Document) -> str:
        response = await self.crawler.fetch_page(document.url)
        if "html" not in response.headers.get("Content-Type", "html").lower():
            raise FetchError("The link's Content-Type is not HTML.", is_permanent=True)
        parse = partial(extract_article_text, response.body, charset=response.charset)
        text = await self.parser_pool.run_parser(parse)
        if len(text) < len(document.text):  # Typical of a paywall.
            raise FetchError("The page has less text than the feed's item.", is_permanent=True)
        return text
