"""Open the listening socket. This runs before any worker starts, so that errors show early."""

import errno
import os
import socket
from ipaddress import ip_address

from framelex.errors import FramelexError
from stream.app.network import is_loopback

_LISTEN_BACKLOG = 2048


def open_listener(
    host: str, port: int, token: str, *, allow_any_port: bool = False
) -> socket.socket:
    """Open a socket, beyond loopback only with `token`. `allow_any_port` takes any free port."""
    try:
        addresses = socket.getaddrinfo(
            host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        family, *_, address = min(addresses)  # IPv4, where a name has both.
        _check_token(host, str(address[0]), token)
        return socket.create_server(address, family=family, backlog=_LISTEN_BACKLOG)
    except (socket.gaierror, UnicodeError) as error:
        raise FramelexError(f"The host {host!r} is not known. Choose another --host.") from error
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            reason = os.strerror(error.errno or 0)
            raise FramelexError(f"Cannot listen on {host}, port {port}: {reason}.") from error
        if allow_any_port:
            return open_listener(host, 0, token)
        raise FramelexError(f"Port {port} is taken. Choose another with --port.") from error


def _check_token(host: str, address: str, token: str) -> None:
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise FramelexError("A token may hold only ASCII letters, digits and punctuation.")
    if not token and not is_loopback(address):
        raise FramelexError(
            f"Other machines could reach {host!r}, so a token is needed. Set FRAMELEX_TOKEN to a "
            "long secret, such as the output of `openssl rand -hex 24`."
        )


def get_server_url(listener: socket.socket) -> str:
    """Return the URL at which a browser on this machine reaches the server."""
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
