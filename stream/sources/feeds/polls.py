"""The poll task: fetch a feed, and submit or queue its new items."""

import logging
import re
from dataclasses import dataclass, replace
from functools import partial
from itertools import batched

from xxhash import xxh3_64_hexdigest

from framelex.errors import FramelexError
from stream.sources.feeds.errors import FetchError, add_jitter, compute_backoff
from stream.sources.feeds.http_client import HttpClient, Response
from stream.sources.feeds.parser_pool import ParserPool
from stream.sources.feeds.parsing import parse_feed_items
from stream.sources.feeds.producer import FeedProducer
from stream.sources.feeds.redaction import redact_url
from stream.sources.feeds.repositories.tasks import LeasedTask
from stream.sources.feeds.urls import get_host, is_http_url, strip_user_info
from stream.text.document import Document

log = logging.getLogger(__name__)

MAX_QUEUED_ARTICLES = 500
MIN_FULL_TEXT_LENGTH = 5000
_BATCH_SIZE = 100
_TRACKING_PARAMETER = re.compile(r"[?&]utm_\w+=[^&]*|#.*")
_ACCEPT_HEADER = (
    "application/rss+xml, application/atom+xml, application/feed+json, "
    "application/xml;q=0.9, application/json;q=0.8, */*;q=0.5"
)


@dataclass(frozen=True, slots=True)
class PollHandler:
    client: HttpClient
    parser_pool: ParserPool
    producer: FeedProducer

    async def run_task(self, task: LeasedTask) -> None:
        """Submit the feed's new items, and mark them as seen only once they are durable."""
        response = await self.client.fetch_url(task.url, _build_headers(task), is_trusted=True)
        delay = add_jitter(task.interval)
        if response.status == 304:
            return task.reschedule_task(delay, **_build_success_fields(task))
        # Many servers send no cache validators, or new ones with every response.
        digest = xxh3_64_hexdigest(response.body)
        is_changed = digest != task.feed_fields.get("digest")
        documents = await self._parse_documents(task, response) if is_changed else {}
        unseen = task.select_unseen(documents)
        teasers = _select_teasers(task, unseen)
        complete = [document for document in unseen if document not in teasers]
        for batch in batched(complete, _BATCH_SIZE, strict=False):
            await self.producer.submit_documents(list(batch), task.url)
        fields = _build_success_fields(task) | _get_validators(response) | {"digest": digest}
        if documents:
            fields["title"] = next(iter(documents.values())).source
        task.commit_poll(delay, fields, documents.keys(), len(complete), teasers)

    def record_failure(self, task: LeasedTask, error: FramelexError) -> None:
        failure_count = int(task.feed_fields.get("failures", 0)) + 1
        delay, retry_after = compute_backoff(failure_count, task.interval), 0.0
        if isinstance(error, FetchError):
            retry_after = error.retry_after
        else:  # Not caused by the feed: the backlog is full, for example.
            delay = min(delay, task.interval)
        now, message = task.get_time(), task.redact_secrets(str(error))[:500]
        task.reschedule_task(
            max(add_jitter(delay), retry_after),
            last_poll=now,
            last_error=message,
            failures=failure_count,
            not_before=now + retry_after,
        )
        if message != task.feed_fields.get("last_error"):
            log.warning("Feed %d (%s): %s", task.feed_id, redact_url(task.url), message)

    async def _parse_documents(self, task: LeasedTask, response: Response) -> dict[str, Document]:
        """Return the feed's documents by their key in the set of seen items."""
        base_url = response.url.partition("?")[0]
        parse = partial(parse_feed_items, response.body, url=base_url, charset=response.charset)
        items = await self.parser_pool.run_parser(parse)
        documents = (_apply_feed_fields(task, item.document) for item in items)
        is_full_text = task.feed_fields.get("full_text")
        return {_compute_article_key(d) if is_full_text else d.id: d for d in documents}


def _build_headers(task: LeasedTask) -> dict[str, str]:
    etag, modified = task.feed_fields.get("etag"), task.feed_fields.get("modified")
    headers = {"Accept": _ACCEPT_HEADER, "If-None-Match": etag, "If-Modified-Since": modified}
    return {name: value for name, value in headers.items() if value}


def _get_validators(response: Response) -> dict[str, str]:
    etag, modified = response.headers.get("ETag", ""), response.headers.get("Last-Modified", "")
    pairs = ("etag", etag), ("modified", modified)
    return {key: value if value.isprintable() and len(value) < 1000 else "" for key, value in pairs}


def _build_success_fields(task: LeasedTask) -> dict[str, str | float]:
    now = task.get_time()
    return {"last_poll": now, "last_success": now, "last_error": "", "failures": 0}


def _apply_feed_fields(task: LeasedTask, document: Document) -> Document:
    source = task.redact_secrets(document.source)[:200] or task.redact_secrets(get_host(task.url))
    url = strip_user_info(document.url) if is_http_url(document.url) else ""
    lang = task.feed_fields.get("lang") or document.lang
    return replace(document, lang=lang, source=source, url=url)


def _compute_article_key(document: Document) -> str:
    """Include the link, because items such as daily briefings can have the same teaser."""
    return xxh3_64_hexdigest(f"{document.id} {_TRACKING_PARAMETER.sub('', document.url)}".encode())


def _select_teasers(task: LeasedTask, documents: list[Document]) -> set[Document]:
    """Return the documents whose article is to be fetched, as far as the queue has capacity."""
    if not task.feed_fields.get("full_text"):
        return set()
    teasers = [d for d in documents if len(d.text) < MIN_FULL_TEXT_LENGTH and d.url]
    return set(teasers[: max(MAX_QUEUED_ARTICLES - task.count_queued_articles(), 0)])
