"""Validate feed URLs, and extract their parts."""

import re
from urllib.parse import urlsplit

from framelex.errors import FramelexError
from stream.sources.feeds.redaction import USER_INFO, redact_url

MAX_URL_LENGTH = 2000


def validate_url(address: str) -> str:
    """Return `address` as the URL to store, or raise FramelexError.

    >>> validate_url(" feed://News.example/rss#top ")
    'https://news.example/rss'
    """
    url = re.sub(r"^feed:(//)?", "", address.strip(), flags=re.I)
    if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)", url):
        url = f"https://{url}"
    if not is_http_url(url):
        # Any text before an @ may be a password whose unescaped characters broke the URL.
        redacted = redact_url(re.sub(r"^(\w+://)?.*@", r"\1@", url[:MAX_URL_LENGTH], flags=re.S))
        raise FramelexError(
            f"{redacted[:200]!r} is not a feed URL. Give one such as https://news.example/rss, "
            f"of at most {MAX_URL_LENGTH} characters, with any password percent-encoded. "
            "To read a saved feed, use `framelex feed FILE`."
        )
    parts = urlsplit(url)
    user_info, separator, host = parts.netloc.rpartition("@")
    return parts._replace(netloc=user_info + separator + host.lower(), fragment="").geturl()


def is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_http = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        return False
    is_clean = len(url) <= MAX_URL_LENGTH and url.isprintable() and " " not in parts.netloc
    return is_http and is_clean and bool(parts.hostname)


def get_host(url: str) -> str:
    """Return the host, with its port unless that is 80 or 443.

    >>> get_host("https://me:pw@news.example:443/rss"), get_host("http://news.example:81")
    ('news.example', 'news.example:81')
    """
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    return host if parts.port in (None, 80, 443) else f"{host}:{parts.port}"


def strip_user_info(url: str) -> str:
    return USER_INFO.sub(r"\1", url)
