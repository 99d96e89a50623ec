"""Prevent server-side request forgery: untrusted URLs may reach only public IP addresses."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


class PrivateAddressError(OSError):
    """An OSError, so that the HTTP client tries the host's other addresses."""


def is_public_address(address: str) -> bool:
    """Return whether an IP address belongs to the public internet.

    >>> [is_public_address(ip) for ip in ("8.8.8.8", "10.0.0.1", "::ffff:127.0.0.1")]
    [True, False, False]
    """
    try:
        ip = ip_address(address)
    except ValueError:  # Such as 0x7f.1, which the system would still connect to.
        return False
    if isinstance(ip, IPv6Address):
        if ip in _NAT64:
            return is_public_address(str(IPv4Address(ip.packed[-4:])))
        if ipv4 := ip.ipv4_mapped or ip.sixtofour:
            return is_public_address(str(ipv4))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


def create_public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Return a socket for a result of `getaddrinfo`, unless its address is private.

    The client connects to exactly this address, so DNS rebinding cannot bypass the check.
    """
    family, socket_type, protocol, _, (address, *_) = address_info
    if not is_public_address(address):
        raise PrivateAddressError("private address")
    return socket.socket(family, socket_type, protocol)
