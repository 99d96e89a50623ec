"""Posting text, with and without workers behind the server."""

import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.parse import urlsplit

from counters.jobs import backlog
from counters.jobs.status import get_status
from stream.app.demo import read_sample_documents
from stream.app.submission import MAX_REQUEST_DOCUMENTS
from stream.brokers.producer import MAX_BACKLOG_CHARACTERS
from stream.text import limits
from tests.harness import get_exact_fields, wait_until, write_jsonl
from tests.web.clients import (
    Subscriber,
    apply_events,
    create_client,
    create_replica,
    fetch_export,
    serve_without_workers,
    wait_until_published,
)

TEXT = "Many towns rely on volunteers."


def test_each_item_gets_its_own_result(server_url, store):
    with create_client(server_url) as client:
        response = client.post(
            "/v1/documents", json=[{"text": TEXT, "id": "a"}, None, {"text": 5}, {"text": TEXT}]
        )
        assert (response.status_code, response.json()["accepted"]) == (202, 2)
        first, null, number, last = response.json()["items"]
        assert (first, last) == ({"id": "a"}, {})
        assert "null" in null["error"] and "number" in number["error"]
        assert backlog.get_backlog_characters(store, "live") == 2 * len(TEXT)

        # As `curl -d` sends it, from a file that Notepad saved.
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        body = json.dumps({"text": TEXT}).encode("utf-8-sig")
        assert client.post("/v1/documents?backfill=true", content=body, headers=form).is_success
        assert backlog.get_backlog_characters(store, "backfill") == len(TEXT)


def test_bad_requests_are_refused_with_their_cause(server_url, store):
    cases = [
        (b'{"text":', 400, "Not JSON"),
        (b"", 400, "Not JSON"),
        (b'{"text": "\xff\xfe"}', 400, "UTF-8"),
        (b"null", 422, "null"),
        (b"[]", 422, "empty"),
        (b'{"\\ud83d": 1}', 422, '"text"'),
        (b"[" * 5000 + b"]" * 5000, 413, "nested"),
        (b"[%s0]" % (b"0," * MAX_REQUEST_DOCUMENTS), 413, "in parts"),
        (b"[[%s[]]]" % (b"[]," * limits.MAX_JSON_VALUES), 413, "2,000,000 values"),
        (b'{"text": "%s"}' % (b"a" * (limits.MAX_DOCUMENT_CHARACTERS + 1)), 413, "in parts"),
    ]
    with create_client(server_url) as client:
        for body, status, cause in cases:
            response = client.post("/v1/documents", content=body)
            assert response.status_code == status and cause in response.json()["error"], body[:20]
        compressed = client.post(
            "/v1/documents", content=b"x", headers={"Content-Encoding": "gzip"}
        )
        assert compressed.status_code == 415
    assert get_status(store)["backlog"] == 0


def test_a_large_request_is_refused_before_it_has_ended(server_url):
    declared = b"Content-Length: %d\r\n\r\n" % (limits.MAX_REQUEST_BYTES + 1)
    size = limits.MAX_REQUEST_BYTES + 1
    unfinished = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (size, b" " * size)
    for rest in (declared, unfinished):
        with socket.create_connection(("127.0.0.1", urlsplit(server_url).port), 20) as connection:
            connection.sendall(b"POST /v1/documents HTTP/1.1\r\nHost: localhost\r\n" + rest)
            with HTTPResponse(connection) as response:
                response.begin()
                assert response.status == 413


def test_full_backlog_full_redis_and_outage_have_distinct_statuses(server_url, store, redis_server):
    with create_client(server_url) as client:

        def post_document(query=""):
            response = client.post(f"/v1/documents{query}", json={"text": TEXT})
            return response.status_code, "retry-after" in response.headers

        backlog.register_message(
            store, "test/large", "backfill", MAX_BACKLOG_CHARACTERS["backfill"]
        )
        assert post_document("?backfill=true") == (429, True)
        assert post_document() == (202, False)
        store.redis.config_set("maxmemory", store.redis.info("memory")["used_memory"])
        assert post_document() == (507, False)
        redis_server.kill_server()
        assert post_document() == (503, True)
        assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        assert "framelex_redis_up 0.0" in client.get("/metrics").text
        redis_server.start_server()
        wait_until(lambda: post_document() == (202, False))


def test_feed_sends_to_a_service_with_its_token(framelex, store, tmp_path):
    _, url = serve_without_workers(framelex, "--redis", store.url, "--token", "sesame")
    path = write_jsonl(tmp_path / "news.jsonl", [{"text": TEXT, "published": "2024-03-01"}] * 3)
    assert "token" in framelex.run_command("feed", path, "--url", url, status=1).stderr
    assert backlog.get_backlog_characters(store, "backfill") == 0
    assert (
        "3 documents"
        in framelex.run_command("feed", path, "--url", url, "--token", "sesame").stderr
    )
    assert backlog.get_backlog_characters(store, "backfill") == 3 * len(TEXT)


def test_sigterm_under_load_keeps_accepted_text_and_subscribers_exact(framelex, store, api):
    options = "--redis", store.url, "--workers", 1
    process, url = framelex.start_service(*options, stderr=subprocess.PIPE)
    records = [{"text": document.text} for document in read_sample_documents()]
    with create_client(url) as client, ThreadPoolExecutor(4) as pool, ExitStack() as stack:

        def post_and_subscribe(record):
            assert client.post("/v1/documents", json=record).status_code == 202
            time.sleep(0.1)
            snapshot = client.get("/v1/snapshot").json()
            subscriber = stack.enter_context(Subscriber(url, last_id=snapshot["cursor"]))
            return create_replica(snapshot["entries"]), subscriber

        subscriptions = list(pool.map(post_and_subscribe, records[:-20]))
        assert client.post("/v1/documents", json=records[-20:]).status_code == 202
        process.terminate()
        assert "Traceback" not in process.communicate(timeout=10)[1]
        wait_until(lambda: all(subscriber.has_ended() for _, subscriber in subscriptions))

    _, url = framelex.start_service(*options)
    wait_until_published(store)
    with create_client(url) as client:
        export = client.get("/v1/export")
        entries = fetch_export(client)
    assert get_exact_fields(entries) == get_exact_fields(fetch_export(api))
    for replica, subscriber in subscriptions[::5]:
        with Subscriber(url, last_id=subscriber.last_id) as resumed:
            events = subscriber.events + resumed.wait_for_cursor(export.headers["Framelex-Cursor"])
        assert apply_events(replica, events) == create_replica(entries)
