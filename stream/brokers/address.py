"""Parse `--broker`: Kafka's servers and credentials, and the layout of new topics."""

import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from framelex.errors import FramelexError

_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")
_OPTIONS = ("partitions", "replicas", "mechanism", "ca", "cert", "key")
_URL_SYNTAX = "kafka://[user:password@]host:port[,host:port], or kafkas://... for TLS"


@dataclass(frozen=True, slots=True)
class KafkaAddress:
    servers: tuple[str, ...]
    partition_count: int
    replica_count: int  # 0 means 3, or the number of brokers if that is smaller.
    ssl_context: ssl.SSLContext | None
    mechanism: str
    user: str
    password: str = field(repr=False)

    def get_client_options(self) -> dict[str, Any]:
        """Return the arguments that every aiokafka client takes."""
        protocol = "SSL" if self.ssl_context else "PLAINTEXT"
        return {
            "bootstrap_servers": list(self.servers),
            "security_protocol": f"SASL_{protocol}" if self.user else protocol,
            "ssl_context": self.ssl_context,
            "sasl_mechanism": self.mechanism,
            "sasl_plain_username": self.user or None,
            "sasl_plain_password": self.password or None,
        }


def parse_kafka_address(url: str) -> KafkaAddress:
    """Parse `url`. No error message quotes it, because it may contain a password.

    >>> parse_kafka_address("kafka://ann:p%40ss@one:9092,two?partitions=4").servers
    ('one:9092', 'two:9092')
    """
    scheme, _, remainder = url.partition("://")
    location, _, query = remainder.partition("?")
    credentials, _, hosts = location.rstrip("/").rpartition("@")
    user, _, password = map(unquote, credentials.partition(":"))
    options = dict(parse_qsl(query, keep_blank_values=True))
    try:
        servers = tuple(map(_parse_server, hosts.split(",")))
        partitions, replicas = int(options.get("partitions", 12)), int(options.get("replicas", 0))
    except ValueError:
        servers = ()
    if scheme not in ("kafka", "kafkas") or not servers or partitions < 1 or replicas < 0:
        raise FramelexError(f"Write --broker as {_URL_SYNTAX}, with whole numbers as options.")
    if options.keys() - set(_OPTIONS):
        raise FramelexError(f"--broker takes only these options: {', '.join(_OPTIONS)}.")
    mechanism = options.get("mechanism", "PLAIN").upper()
    if mechanism not in _MECHANISMS:
        raise FramelexError(f"--broker's mechanism must be one of: {', '.join(_MECHANISMS)}.")
    if scheme == "kafka" and options.keys() & {"ca", "cert", "key"}:
        raise FramelexError("--broker names a certificate, so it must start with kafkas://.")
    if "key" in options and "cert" not in options:
        raise FramelexError("--broker has the option key, so it also needs the option cert.")
    if not user and (password or "mechanism" in options):
        raise FramelexError("--broker has a password or a mechanism, so it needs a user name.")
    context = _create_ssl_context(options) if scheme == "kafkas" else None
    return KafkaAddress(servers, partitions, replicas, context, mechanism, user, password)


def _parse_server(text: str) -> str:
    parts = urlsplit(f"//{text.removeprefix('kafka://')}")
    if not parts.hostname or parts.path:
        raise ValueError
    return parts.netloc if parts.port else f"{parts.netloc}:9092"


def _create_ssl_context(options: dict[str, str]) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=options.get("ca"))
        if "cert" in options:
            context.load_cert_chain(options["cert"], options.get("key"))
    except OSError as error:
        raise FramelexError(f"Cannot load the certificates that --broker names: {error}") from error
    return context
