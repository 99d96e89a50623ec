"""Fetch pages as robots.txt (RFC 9309) allows, with a delay between the requests to a host."""

import asyncio
from urllib.parse import urljoin

from cachetools import TTLCache
from protego import Protego

from stream.sources.feeds.errors import FetchError, RateLimitedError
from stream.sources.feeds.http_client import USER_AGENT_NAME, HttpClient, Response
from stream.sources.feeds.repositories.leases import LeaseRepository
from stream.sources.feeds.repositories.tasks import MIN_ARTICLE_DELAY_SECONDS
from stream.sources.feeds.urls import get_host

MAX_DELAY_SECONDS = 86400.0
_MAX_ROBOTS_BYTES = 500 * 1024
_HEADERS = {"Accept": "text/html, application/xhtml+xml, */*;q=0.1"}


class Crawler:
    def __init__(self, client: HttpClient, leases: LeaseRepository) -> None:
        self._client, self._leases = client, leases
        self._rules_by_url = TTLCache[str, Protego](maxsize=500, ttl=3600)

    async def fetch_page(self, url: str) -> Response:
        """Raise FetchError if a hop is disallowed, or RateLimitedError during its cooldown."""
        delays: dict[str, float] = {}
        host = ""

        async def check_request(target: str) -> None:
            nonlocal host
            host = get_host(target)
            is_new = host not in delays  # A redirect within a host is not delayed.
            if is_new and (cooldown := self._leases.get_cooldown(host)) > 0:
                raise RateLimitedError(cooldown)
            delay = await self._get_crawl_delay(target)
            if is_new and not self._leases.start_cooldown(host, delay):
                raise RateLimitedError(delay)
            delays[host] = delay

        try:
            response = await self._client.fetch_url(url, _HEADERS, check_request=check_request)
        except FetchError as error:
            if error.retry_after > delays.get(host, 0):
                delays[host] = error.retry_after
            self._restart_cooldowns(delays)
            raise
        self._restart_cooldowns(delays)
        return response

    def _restart_cooldowns(self, delays: dict[str, float]) -> None:
        """Measure each host's delay from the end of the last request."""
        for host, delay in delays.items():
            self._leases.start_cooldown(host, delay, extend=True)

    async def _get_crawl_delay(self, url: str) -> float:
        """Return the delay for the host of `url`, or raise FetchError if `url` is disallowed."""
        robots_url = urljoin(url, "/robots.txt")
        if (rules := self._rules_by_url.get(robots_url)) is None:
            rules = self._rules_by_url[robots_url] = await self._fetch_rules(robots_url)
        if not await asyncio.to_thread(rules.can_fetch, url, USER_AGENT_NAME):
            raise FetchError("The site's robots.txt disallows the URL.", is_permanent=True)
        delay = rules.crawl_delay(USER_AGENT_NAME) or 0
        return min(max(MIN_ARTICLE_DELAY_SECONDS, delay), MAX_DELAY_SECONDS)

    async def _fetch_rules(self, url: str) -> Protego:
        """A permanent HTTP error, such as 404, allows every URL. Other errors are raised."""
        try:
            body = (await self._client.fetch_url(url, {})).body[:_MAX_ROBOTS_BYTES]
        except FetchError as error:
            if not (error.is_permanent and error.status):
                error.args = (f"{error} (robots.txt)",)
                raise
            body = b""
        return await asyncio.to_thread(Protego.parse, body.decode("utf-8-sig", "replace"))
