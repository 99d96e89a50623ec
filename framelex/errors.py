"""Errors that are reported to the user without a traceback."""


class FramelexError(Exception):
    """An error that the user can correct. The message names the value and the remedy."""


class BacklogFullError(FramelexError):
    """The backlog has reached its limit. Retry later."""


class StoreFullError(FramelexError):
    """The disk or Redis has no free space for more text."""


class BrokerUnavailableError(FramelexError, ConnectionError):
    """Kafka is unreachable. The outage may be temporary."""


class RollbackError(FramelexError):
    """Redis has lost writes that it had acknowledged."""


class DamagedRedisError(FramelexError):
    """The embedded Redis cannot load its files."""
