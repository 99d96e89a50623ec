"""Messages, topics and producers, for Redis streams and Kafka."""
