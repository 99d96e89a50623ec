"""The topic configuration under which Kafka neither deletes nor rejects accepted text."""

from collections.abc import Callable, Mapping

from stream.brokers.kafka_admin import TopicDescription
from stream.text.limits import MAX_DOCUMENT_CHARACTERS

MAX_MESSAGE_BYTES = 5 * MAX_DOCUMENT_CHARACTERS
"""The longest document in UTF-8, and the rest of its batch."""

# Kafka's retention deletes records whether or not they were read, so it is set to a century,
# and the workers trim. That value also distinguishes our queue topics from an operator's.
_RETENTION_MS = 100 * 365 * 86_400_000

CHANGES_CONFIG = {"cleanup.policy": "delete"}
"""A compacted topic rejects records without a key, and ours have none."""
QUEUE_CONFIG = CHANGES_CONFIG | {
    "max.message.bytes": str(MAX_MESSAGE_BYTES),
    "retention.bytes": "-1",
    "retention.ms": str(_RETENTION_MS),
}

_IS_SAFE: dict[str, Callable[[str], bool]] = {
    "cleanup.policy": lambda value: "compact" not in value,
    "max.message.bytes": lambda value: int(value) >= MAX_MESSAGE_BYTES,
    "retention.bytes": lambda value: int(value) < 0,
    "retention.ms": lambda value: not 0 <= int(value) < _RETENTION_MS,
}


def is_managed(topic: TopicDescription, expected_config: Mapping[str, str]) -> bool:
    """Return whether `topic` has the value that marks it as created by framelex."""
    key = "retention.ms" if "retention.ms" in expected_config else "max.message.bytes"
    return topic.overrides.get(key) == QUEUE_CONFIG[key]


def find_corrections(
    config: Mapping[str, str], expected_config: Mapping[str, str]
) -> dict[str, str]:
    """Return the items of `expected_config` for which `config` has an unsafe value or none.

    >>> config = QUEUE_CONFIG | {"retention.ms": "-1", "retention.bytes": "1000"}
    >>> find_corrections(config, QUEUE_CONFIG)
    {'retention.bytes': '-1'}
    """
    return {
        key: value
        for key, value in expected_config.items()
        if key not in config or not _IS_SAFE[key](config[key])
    }
