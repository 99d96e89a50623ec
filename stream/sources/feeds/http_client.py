"""An HTTP client with a timeout, a size limit and one concurrent request per host."""

import asyncio
import os
import re
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import aiohttp
from ada_url import normalize_url
from yarl import URL

from stream.sources.feeds.errors import FetchError, RateLimitedError
from stream.sources.feeds.formats.items import resolve_link
from stream.sources.feeds.repositories.leases import LeaseRepository
from stream.sources.feeds.ssrf import PrivateAddressError, create_public_socket
from stream.sources.feeds.urls import get_host, is_http_url, strip_user_info

USER_AGENT_NAME = "framelex"
_USER_AGENT_COMMENT = "feed reader; counts grammatical patterns in news"
TIMEOUT_SECONDS = 20.0
MAX_BODY_BYTES = 10 * 2**20
MAX_REDIRECTS = 5
MAX_RETRY_AFTER_SECONDS = 7 * 86400.0
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)
_TRANSIENT_STATUSES = (408, 425, 429)


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    """The URL after all redirects, without user info."""
    status: int
    headers: Mapping[str, str]
    charset: str
    body: bytes


class HttpClient:
    def __init__(self, leases: LeaseRepository, *, allow_private: bool) -> None:
        self._leases, self._allow_private, self._proxies = leases, allow_private, getproxies()
        self._session = _create_session(None)
        self._public_session = _create_session(create_public_socket)

    async def aclose(self) -> None:
        await self._session.close()
        await self._public_session.close()

    async def fetch_url(
        self,
        url: str,
        headers: Mapping[str, str],
        *,
        is_trusted: bool = False,
        check_request: Callable[[str], Awaitable[None]] | None = None,
    ) -> Response:
        """Return a response with status 2xx or 304, or raise FetchError or RateLimitedError.

        If `is_trusted`, the operator gave `url`, so it may be private and include credentials.
        `check_request` is called before each request, redirects included, and raises to cancel it.
        """
        auth_url, timeout = url if is_trusted else "", TIMEOUT_SECONDS
        for hop in range(MAX_REDIRECTS + 1):
            target = _normalize_url(url)
            if check_request:
                await check_request(target)
            public_only = not (self._allow_private or (is_trusted and hop == 0))
            async with self._lock_host(get_host(target)):
                start = time.monotonic()
                response = await self._send_request(target, headers, auth_url, public_only, timeout)
                timeout -= time.monotonic() - start
            if response.status not in _REDIRECT_STATUSES or "Location" not in response.headers:
                # Not normalized, because links resolved against it identify the stored items.
                return _check_status(replace(response, url=strip_user_info(url)))
            url = resolve_link(target, response.headers["Location"])
        raise FetchError(f"More than {MAX_REDIRECTS} redirects.", is_permanent=True)

    @asynccontextmanager
    async def _lock_host(self, host: str) -> AsyncIterator[None]:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            with self._leases.hold_lease(f"request {host}") as lease:
                if lease:
                    yield
                    return
            await asyncio.sleep(0.05)
        raise RateLimitedError(1)

    async def _send_request(
        self, url: str, headers: Mapping[str, str], auth_url: str, public_only: bool, timeout: float
    ) -> Response:
        try:
            target = URL(url, encoded=True)  # Otherwise yarl decodes escapes such as %3A.
            # A proxy would connect on our behalf, bypassing the check of the IP address.
            is_direct = public_only or proxy_bypass(get_host(url))
            async with (
                asyncio.timeout(timeout),
                (self._public_session if public_only else self._session).get(
                    _add_credentials(target, auth_url) if auth_url else target,
                    headers=headers,
                    allow_redirects=False,
                    proxy=None if is_direct else self._proxies.get(target.scheme),
                ) as raw,
            ):
                body = await _read_body(raw) if raw.status < 300 else b""
                return Response(url, raw.status, raw.headers, raw.charset or "", body)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _translate_error(error) from None


def _create_session(socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, socket_factory=socket_factory),
        headers={"User-Agent": f"{USER_AGENT_NAME}/{version('framelex')} ({_USER_AGENT_COMMENT})"},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),  # Disabled: TIMEOUT_SECONDS covers every phase.
        max_field_size=2**16,  # Content security policies of news sites exceed the default.
    )


def _normalize_url(url: str) -> str:
    """Return `url` as a browser would request it, without user name and password.

    Dot segments are resolved, illegal characters are escaped, and existing escapes are kept.

    >>> _normalize_url("https://me:pw@news.example/ok/../köln?q=a%3Ab")
    'https://news.example/k%C3%B6ln?q=a%3Ab'
    """
    if is_http_url(url):
        with suppress(ValueError):
            return normalize_url(strip_user_info(url))
    raise FetchError("The link or redirect is not an HTTP or HTTPS URL.", is_permanent=True)


def _add_credentials(target: URL, auth_url: str) -> URL:
    """Copy the user info of `auth_url`, unless the host differs or HTTPS is downgraded."""
    is_same_host = get_host(str(target)) == get_host(_normalize_url(auth_url))
    origin = URL(auth_url)
    if is_same_host and target.scheme in (origin.scheme, "https"):
        return target.with_user(origin.user).with_password(origin.password)
    return target


async def _read_body(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():  # Decompressed, in bounded chunks.
        body += chunk
        if max(len(body), response.content_length or 0) > MAX_BODY_BYTES:
            message = f"The response exceeds the limit of {MAX_BODY_BYTES >> 20} MB."
            raise FetchError(message, is_permanent=True)
    return bytes(body)


def _check_status(response: Response) -> Response:
    if response.status < 300 or response.status == 304:
        return response
    raise FetchError(
        f"HTTP {response.status} {responses.get(response.status, '')}".strip(),
        status=response.status,
        is_permanent=response.status < 500 and response.status not in _TRANSIENT_STATUSES,
        retry_after=parse_retry_after(response.headers),
    )


def parse_retry_after(headers: Mapping[str, str]) -> float:
    """Return `Retry-After` in seconds. A date is relative to the `Date` header.

    >>> parse_retry_after({"Retry-After": "120"}), parse_retry_after({"Retry-After": "soon"})
    (120.0, 0.0)
    """
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value):
        seconds = float(value)
    else:
        now = _parse_http_date(headers.get("Date", "")) or time.time()
        seconds = (_parse_http_date(value) or now) - now
    return max(0.0, min(seconds, MAX_RETRY_AFTER_SECONDS))


def _parse_http_date(value: str) -> float | None:
    parts = parsedate_tz(value)
    return mktime_tz(parts) if parts and parts[0] < 10_000 else None


def _translate_error(error: Exception) -> FetchError:
    """Replace aiohttp's message, which includes the URL."""
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(cause, PrivateAddressError):
        return FetchError(
            "The link or redirect leads to a private network. "
            "If you trust it, run `serve` with --allow-private.",
            is_permanent=True,
        )
    if isinstance(cause, TimeoutError):
        return FetchError(f"No complete response within the timeout of {TIMEOUT_SECONDS:g} s.")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return FetchError("The server's TLS certificate could not be verified.")
    if isinstance(error, aiohttp.ClientSSLError):
        return FetchError("The TLS handshake failed.")
    if isinstance(cause, socket.gaierror):
        return FetchError("The host name could not be resolved.")
    if isinstance(cause, OSError) and cause.errno:
        return FetchError(f"{os.strerror(cause.errno)}.")
    if isinstance(error, aiohttp.ClientConnectorError):
        return FetchError("Could not connect.")
    if isinstance(error, ValueError):
        return FetchError("The URL is malformed.", is_permanent=True)
    return FetchError("The response is truncated or is not valid HTTP.")
