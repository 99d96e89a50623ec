"""An HTTP server on loopback that sends scripted responses and records its requests."""

import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape


@dataclass
class Response:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0
    """Seconds between the bytes of the body."""


@dataclass
class Request:
    path: str
    headers: object
    time: float
    target: str
    """The path and query, as in the request line."""


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.responses = {}
        self.requests = []
        self.active_count = self.max_active_count = 0
        self.lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def add_route(self, path, *responses):
        """Send `responses` in order for `path`, repeating the last one. Return the URL."""
        self.responses[path] = [a if isinstance(a, Response) else Response(a) for a in responses]
        return self.get_url(path)

    def get_url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def get_requests(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # Clients may disconnect.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server, self.path.partition("?")[0]
        with site.lock:
            site.requests.append(Request(path, self.headers, time.time(), self.path))
            responses = site.responses.get(path, [Response(status=404)])
            response = responses.pop(0) if len(responses) > 1 else responses[0]
            site.active_count += 1
            site.max_active_count = max(site.max_active_count, site.active_count)
        site.closed.wait(response.delay)
        with site.lock:
            site.active_count -= 1
        self._send_response(response)

    def _send_response(self, response):
        body = response.body.encode() if isinstance(response.body, str) else response.body
        self.send_response(response.status)
        for name, value in {"Content-Length": len(body), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if not response.drip:
            self.wfile.write(body)
            return
        for byte in body:
            self.wfile.write(bytes([byte]))
            if self.server.closed.wait(response.drip):
                return

    def log_message(self, *args):
        pass


def build_item(description, **elements):
    elements["description"] = description
    markup = "".join(f"<{name}>{escape(text)}</{name}>" for name, text in elements.items())
    return f"<item>{markup}</item>"


def build_rss(*items):
    """Items are markup from `item`, or plain descriptions."""
    markup = "\n".join(text if text.startswith("<item") else build_item(text) for text in items)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<rss version="2.0"><channel><title>Harbour Post</title>\n{markup}\n</channel></rss>'
    )


def build_page(*paragraphs):
    markup = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    return Response(
        "<!doctype html><html><head><title>Harbour Post</title></head><body>"
        '<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>'
        f"<article>{markup}</article><footer>Imprint and privacy</footer></body></html>",
        headers={"Content-Type": "text/html; charset=utf-8"},
    )


def build_redirect(url, status=302):
    return Response(status=status, headers={"Location": url})
