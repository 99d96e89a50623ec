"""Clients of the event stream, for tests and benchmarks."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from counters.filtering import schedule
from counters.jobs.status import get_status
from tests.harness import find_free_port, wait_until


class Event(NamedTuple):
    id: str | None
    kind: str
    data: dict


def create_client(url):
    # There is no TLS here, and loading certificates would take longer than most requests.
    return httpx.Client(base_url=url, trust_env=False, timeout=120, verify=False)


def serve_without_workers(framelex, *arguments, port=None, **options):
    """Start `serve` for a test that fills the store by itself. It is healthy, but never ready."""
    port = port or find_free_port()
    process = framelex.start_command("serve", "--workers", 0, "--port", port, *arguments, **options)
    url = f"http://127.0.0.1:{port}"

    def is_healthy():
        assert process.poll() is None, "serve has exited."
        with suppress(httpx.TransportError):
            return client.get("/healthz").is_success

    with create_client(url) as client:
        wait_until(is_healthy)
    return process, url


def wait_until_published(store):
    """Wait until the workers have counted and published everything."""
    wait_until(lambda: not get_status(store)["backlog"], 300)
    ticket = schedule.request_flush(store)
    wait_until(lambda: schedule.is_flushed(store, ticket))


def open_connection(url, target, headers="", buffer=None):
    """Send a request, and return the socket. A small `buffer` soon stalls the server's writes."""
    address = urlsplit(url)
    connection = socket.socket()
    if buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, buffer)
    connection.connect((address.hostname, address.port))
    connection.sendall(f"GET {target} HTTP/1.1\r\nHost: {address.netloc}\r\n{headers}\r\n".encode())
    return connection


class Subscriber:
    """Reads events in a thread, as a browser would. `last_id` is what it would resume from."""

    def __init__(self, url, query="", last_id="", paused=False):
        self.events, self.times, self.last_id, self.comment_count = [], [], None, 0
        self.is_reading = threading.Event()
        headers = f"Last-Event-ID: {last_id}\r\n" if last_id else ""
        self._socket = open_connection(
            url, f"/v1/events?{query}", headers, 2048 if paused else None
        )
        self._thread = threading.Thread(target=self._read_events, daemon=True)
        self._thread.start()
        if not paused:
            self.is_reading.set()
            wait_until(lambda: self.last_id)

    def _read_events(self):
        self.is_reading.wait()
        fields = {}
        with suppress(OSError, HTTPException), HTTPResponse(self._socket) as response:
            response.begin()
            for line in map(bytes.decode, response):
                name, _, value = line.rstrip("\n").partition(":")
                if line != "\n":
                    fields[name] = value.removeprefix(" ")
                    continue
                if "data" in fields:
                    data = json.loads(fields["data"])
                    self.times.append(time.perf_counter())
                    self.events.append(Event(fields.get("id"), fields["event"], data))
                self.comment_count += "" in fields
                self.last_id, fields = fields.get("id", self.last_id), {}

    def wait_for_cursor(self, cursor):
        wait_until(lambda: self.last_id == cursor)
        return self.events

    def wait_for_events(self, event_count, timeout=90):
        wait_until(lambda: len(self.events) >= event_count, timeout)
        return self.events[:event_count]

    def has_ended(self):
        return not self._thread.is_alive()

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self.is_reading.set()
        self._thread.join()
        self._socket.close()


_COMPARED_FIELDS = ("count", "total", "p_value", "status", "wording", "share", "interval")


def get_entry_key(entry):
    return entry["lang"], entry["pos"], entry["lemma"], entry["frame"]


def create_replica(entries):
    return {get_entry_key(entry): [entry[name] for name in _COMPARED_FIELDS] for entry in entries}


def apply_events(replica, events):
    """Apply `events` to `replica`, asserting that only `added` events have a new key."""
    for _, kind, entry in events:
        if kind == "reset":
            replica.clear()
            continue
        assert (get_entry_key(entry) in replica) == (kind != "added"), (kind, entry)
        replica |= create_replica([entry])
        if kind == "removed":
            del replica[get_entry_key(entry)]
    return replica


def fetch_export(client, **params):
    return [
        json.loads(line) for line in client.get("/v1/export", params=params).content.splitlines()
    ]
