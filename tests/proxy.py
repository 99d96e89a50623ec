"""A loopback proxy to Redis that can drop the reply to a write."""

import socket
import threading
from contextlib import suppress


class LossyProxy:
    def __init__(self, port):
        self._server_port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self._marker = None
        self.reply_dropped = threading.Event()
        threading.Thread(target=self._accept_connections, daemon=True).start()

    def drop_reply_to(self, marker):
        """Forward the next request that contains `marker`, and close its connection unanswered."""
        self.reply_dropped.clear()
        self._marker = marker

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept_connections(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._forward_replies, args=(client,), daemon=True).start()

    def _forward_replies(self, client):
        should_drop = threading.Event()
        with (
            suppress(OSError),
            client,
            socket.create_connection(("127.0.0.1", self._server_port)) as server,
        ):
            for connection in (client, server):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(
                target=self._forward_requests, args=(client, server, should_drop), daemon=True
            ).start()
            while (reply := server.recv(2**18)) and not should_drop.is_set():
                client.sendall(reply)
            if should_drop.is_set():
                self.reply_dropped.set()
            client.shutdown(socket.SHUT_RDWR)

    def _forward_requests(self, client, server, should_drop):
        with suppress(OSError):
            while request := client.recv(2**18):
                if (marker := self._marker) and marker in request:
                    self._marker = None
                    should_drop.set()
                server.sendall(request)
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)
