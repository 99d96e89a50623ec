"""Let the Kafka consumer skip a record that it cannot decode."""

from collections.abc import Iterator

import msgpack
from aiokafka import ConsumerRecord
from aiokafka.consumer.fetcher import PartitionRecords
from aiokafka.errors import UnsupportedCodecError

from framelex.errors import FramelexError
from stream.brokers.messages import VERSION


class TolerantPartitionRecords(PartitionRecords):  # type: ignore[misc]
    """The records of one fetch, with a placeholder for the first that cannot be decoded.

    The placeholder is a message of a kind that no agent accepts, so it becomes a dead letter and
    is acknowledged in offset order. It covers one offset, because a corrupt batch's header cannot
    be trusted to say where the batch ends. The next fetch starts after it.
    """

    next_fetch_offset: int

    def _unpack_records(self) -> Iterator[ConsumerRecord]:
        try:
            yield from super()._unpack_records()
        except UnsupportedCodecError as error:
            raise FramelexError(
                f"Cannot decompress {self._format_position()} ({error}). "
                "Install framelex again, with all its dependencies."
            ) from error
        except MemoryError:
            raise
        except Exception as error:  # Each codec raises its own error class.
            yield self._skip_record(error)

    def _format_position(self) -> str:
        topic, partition = self._tp
        return f"offset {self.next_fetch_offset} of {topic}, partition {partition}"

    def _skip_record(self, error: Exception) -> ConsumerRecord:
        kind = f"the undecodable Kafka record at {self._format_position()} ({error})"
        value = msgpack.packb((VERSION, kind, None))
        self.next_fetch_offset += 1
        return ConsumerRecord(
            *self._tp,
            offset=self.next_fetch_offset - 1,
            timestamp=0,  # Part of the dead letter's id, which must not change on redelivery.
            timestamp_type=0,
            key=None,
            value=value,
            checksum=None,
            serialized_key_size=-1,
            serialized_value_size=len(value),
            headers=(),
        )
