import pytest

from framelex.errors import FramelexError
from stream.brokers.address import parse_kafka_address


@pytest.mark.parametrize(
    ("url", "expected_message"),
    [
        ("kafka://127.0.0.1?partitions=", "whole numbers"),
        ("kafka://127.0.0.1?tls", "only these options"),
        ("kafkas://127.0.0.1?key=client.pem", "needs the option cert"),
        ("kafka://127.0.0.1?mechanism=SCRAM-SHA-512", "needs a user name"),
        ("kafka://:secret@127.0.0.1", "needs a user name"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(url, expected_message):
    with pytest.raises(FramelexError, match=expected_message):
        parse_kafka_address(url)
