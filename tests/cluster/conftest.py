import secrets
from contextlib import closing

import pytest

from stream.brokers.kafka import KafkaSender
from tests.cluster.admin import KafkaAdmin
from tests.cluster.broker import KafkaBroker
from tests.harness import Framelex


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    with KafkaBroker(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker


@pytest.fixture
def admin(kafka):
    return KafkaAdmin(kafka.server)


@pytest.fixture
def sender(kafka):
    """A client with all permissions, which creates topics with one partition."""
    with closing(KafkaSender(f"kafka://{kafka.server}?partitions=1")) as sender:
        yield sender


@pytest.fixture
def restricted_sender(kafka):
    """A client to which `admin.deny_operation` applies."""
    with closing(KafkaSender(kafka.secure_url)) as sender:
        yield sender


@pytest.fixture
def prefix():
    return f"test{secrets.token_hex(3)}"


@pytest.fixture
def cluster(kafka, redis_url, prefix, tmp_path):
    """The real command, on Kafka and a private Redis."""
    variables = {
        "FRAMELEX_REDIS": redis_url,
        "FRAMELEX_BROKER": kafka.url,
        "FRAMELEX_PREFIX": prefix,
    }
    with Framelex(tmp_path / "data", **variables) as command:
        yield command
