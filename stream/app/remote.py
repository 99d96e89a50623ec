"""`framelex feed --url`: send documents to a service elsewhere."""

import logging
import time
from collections import Counter
from dataclasses import asdict
from typing import Any

import httpx

from framelex.errors import FramelexError
from stream.app.ingest import ProgressCallback
from stream.app.network import is_loopback
from stream.brokers.batch import BatchSource
from stream.text.document import Document

_OUTAGE_SECONDS = 90
_RETRIED_STATUSES = (429, 502, 503, 504)

log = logging.getLogger(__name__)


def create_client(url: str, token: str, *, allow_plain_http: bool) -> httpx.Client:
    try:
        address = httpx.URL(url.rstrip("/").removesuffix("/v1/documents"))
    except httpx.InvalidURL as error:
        raise FramelexError(f"--url is not a valid address: {error}") from error
    is_local = is_loopback(address.host)
    is_exposed = address.scheme == "http" and not is_local
    if (token or address.userinfo) and is_exposed and not allow_plain_http:
        raise FramelexError(
            f"The token would go to {address.host} unencrypted. Use an https:// address, unset "
            "FRAMELEX_TOKEN, or give --allow-plain-http."
        )
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    # An explicit transport bypasses HTTP_PROXY, which would see a loopback request's token.
    transport = httpx.HTTPTransport() if is_local else None
    return httpx.Client(base_url=address, headers=headers, timeout=60, transport=transport)


def send_source(
    client: httpx.Client, source: BatchSource, on_progress: ProgressCallback
) -> tuple[int, Counter[str]]:
    """Return the number of accepted documents, and the skips by reason."""
    skipped: Counter[str] = Counter()
    accepted_count = word_count = 0
    for batch in source.iter_batches():
        skipped += batch.skipped
        if batch.documents:
            items = _post_documents(client, batch.documents, was_reached=accepted_count > 0)
            for document, item in zip(batch.documents, items, strict=True):
                if "error" in item:
                    skipped["refused"] += 1
                    log.warning("%s: refused. %s", document.id or document.source, item["error"])
                else:
                    accepted_count += 1
                    word_count += document.text.count(" ") + 1
        on_progress(source.read_bytes, source.total_bytes, word_count)
    return accepted_count, skipped


def _post_documents(client: httpx.Client, documents: list[Document], *, was_reached: bool) -> Any:
    """Post until accepted. A repeat after a lost reply does no harm: sentences count once."""
    records = list(map(asdict, documents))
    deadline = time.monotonic() + _OUTAGE_SECONDS
    while True:
        try:
            response = client.post("v1/documents", json=records, params={"backfill": "true"})
        except httpx.HTTPError as error:
            if not was_reached or time.monotonic() > deadline:
                raise FramelexError(f"Cannot reach the service at --url: {error}") from error
            time.sleep(1)
            continue
        is_json = response.headers.get("content-type", "").startswith("application/json")
        if is_json and "items" in response.json():
            return response.json()["items"]
        if (status := response.status_code) == 429:
            deadline = time.monotonic() + _OUTAGE_SECONDS
        if status not in _RETRIED_STATUSES or time.monotonic() > deadline:
            raise FramelexError(f"The service answered {status}: {response.text[:300]}")
        delay = response.headers.get("retry-after", "")
        time.sleep(min(int(delay), 60) if delay.isdigit() else 1)
