"""Connections that send a request too slowly are closed."""

import asyncio
import select
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from stream.web import bodies
from tests.harness import wait_until
from tests.web.clients import Subscriber

HEADER_START = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"


def is_closed_after_sending(connection, data):
    with suppress(ConnectionError):
        connection.sendall(data)
        return bool(select.select([connection], [], [], 0.1)[0]) and not connection.recv(1)
    return True


def test_connections_without_a_complete_header_are_closed_and_event_streams_are_not(server_url):
    address = "127.0.0.1", urlsplit(server_url).port
    with Subscriber(server_url) as subscriber, ExitStack() as stack:
        silent, slow, reused = (
            stack.enter_context(socket.create_connection(address, 30)) for _ in range(3)
        )
        reused.sendall(HEADER_START + b"\r\n")
        with HTTPResponse(reused) as response:
            response.begin()
            assert b"ok" in response.read()
        slow.sendall(HEADER_START)
        reused.sendall(HEADER_START)
        cases = [(silent, b""), (slow, b"a"), (reused, b"a")]
        wait_until(lambda: sum(is_closed_after_sending(*case) for case in cases) == len(cases))
        assert not subscriber.has_ended()


def test_a_body_that_arrives_a_byte_at_a_time_is_refused(monkeypatch):
    monkeypatch.setattr(bodies, "BODY_TIMEOUT_SECONDS", 0.5)

    async def receive_byte():
        await asyncio.sleep(0.05)
        return {"type": "http.request", "body": b" ", "more_body": True}

    async def read_body():
        request = Request({"type": "http", "headers": []}, receive_byte)
        async with bodies.BodyReader().read_body(request, max_bytes=100):
            pass

    with pytest.raises(HTTPException, match="408"):
        asyncio.run(read_body())
