"""Access control and security headers.

Without a token, only requests to a loopback host name pass. Cross-site requests are refused even
with a token, because a browser would attach its cached credentials to them.
"""

from base64 import b64decode
from contextlib import suppress
from hmac import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stream.app.network import is_loopback
from stream.web.errors import create_error_response

_HEALTH_CHECK_PATHS = ("/healthz", "/readyz")
_PAGE_PATHS = ("/", "/docs")
_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_SECURITY_HEADERS = [
    (b"content-security-policy", _CONTENT_SECURITY_POLICY.encode()),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]


class AuthMiddleware:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        await (self._check_access(scope) or self._app)(scope, receive, send_with_headers)

    def _check_access(self, scope: Scope) -> Response | None:
        """Return the error response, or None if the request may proceed."""
        headers = Headers(scope=scope)
        if _is_cross_site(headers) and not _is_page_navigation(scope, headers):
            return create_error_response(403, "Pages of other sites may not use this server.")
        if scope["path"] in _HEALTH_CHECK_PATHS:
            return None
        if not self._token:
            # Any other Host header indicates DNS rebinding.
            if _is_loopback_host(headers.get("host", "localhost")):
                return None
            return create_error_response(
                403, "This server answers to localhost only. Give it a --token for other names."
            )
        if any(compare_digest(secret, self._token) for secret in _parse_credentials(headers)):
            return None
        return create_error_response(
            401,
            "This server needs its token. Send the header `Authorization: Bearer TOKEN` or, in a "
            "browser, give it as the password, with any user name.",
            {"WWW-Authenticate": 'Basic realm="framelex", charset="UTF-8"'},
        )


def _is_cross_site(headers: Headers) -> bool:
    # Browsers send this header to HTTPS and loopback addresses; it stays true behind a proxy.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _is_page_navigation(scope: Scope, headers: Headers) -> bool:
    is_document = headers.get("sec-fetch-dest") == "document"
    return is_document and scope["method"] == "GET" and scope["path"] in _PAGE_PATHS


def _is_loopback_host(host: str) -> bool:
    with suppress(ValueError):
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    return False


def _parse_credentials(headers: Headers) -> list[bytes]:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return [value.strip().encode("latin-1")]
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).split(b":", 1)
    return []
