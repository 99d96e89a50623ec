"""The feeds' state in Redis. Every method blocks, and raises RedisError during an outage."""

from redis import RedisError as RedisError
