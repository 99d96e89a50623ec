"""Kafka administration for tests, independent of the product's code."""

import asyncio
import time

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.protocol.admin import CreateAclsRequest

from tests.cluster.broker import USER
from tests.harness import wait_until

# Codes of the Kafka protocol.
_OPERATIONS = {"All": 2, "Delete": 6, "Describe": 8, "DescribeConfigs": 10, "AlterConfigs": 11}
_RESOURCE_TYPES = {"topic": 2, "group": 3}
_PREFIXED_PATTERN, _DENY, _ALLOW = 4, 2, 3


class KafkaAdmin:
    def __init__(self, server):
        self._server = server

    def _call_client(self, send_request):
        async def run_request():
            client = AIOKafkaAdminClient(bootstrap_servers=self._server)
            await client.start()
            try:
                return await send_request(client)
            finally:
                await client.close()

        return asyncio.run(run_request())

    def create_topic(self, topic, config, partition_count=1):
        new_topic = NewTopic(topic, partition_count, 1, None, config)
        self._call_client(lambda client: client.create_topics([new_topic]))
        wait_until(lambda: self.get_config(topic))

    def get_config(self, name, resource_type=ConfigResourceType.TOPIC):
        resource = ConfigResource(resource_type, name)
        [response] = self._call_client(lambda client: client.describe_configs([resource]))
        return {key: value for key, value, *_ in response.resources[0][-1]}

    def set_config(self, name, config, resource_type=ConfigResourceType.TOPIC):
        """Replace the dynamic configuration of a resource, and wait until it applies."""
        previous_config = self.get_config(name, resource_type)
        resource = ConfigResource(resource_type, name, config)
        self._call_client(lambda client: client.alter_configs([resource]))
        wait_until(lambda: self.get_config(name, resource_type) != previous_config)

    def set_broker_config(self, config):
        self.set_config("1", config, ConfigResourceType.BROKER)

    def deny_operation(self, operation, prefix, resource_type="topic"):
        """Allow `USER` all operations but one on the resources whose names start with `prefix`."""
        resource = (_RESOURCE_TYPES[resource_type], prefix, _PREFIXED_PATTERN)
        for name, permission in (("All", _ALLOW), (operation, _DENY)):
            request = CreateAclsRequest(
                *resource, f"User:{USER}", "*", _OPERATIONS[name], permission
            )
            self._call_client(lambda client, request=request: client._send_request(request))
        time.sleep(1)  # The broker applies an ACL after the controller has acknowledged it.

    def get_committed_offset(self, group_id, topic):
        """Return the offset of `group_id` in partition 0, or None."""
        return self._call_consumer(
            lambda consumer: consumer.committed(TopicPartition(topic, 0)), group_id=group_id
        )

    def get_start_offset(self, topic, partition_index=0):
        """Return the offset of the first record that the partition still holds."""
        partition = TopicPartition(topic, partition_index)
        offsets = self._call_consumer(lambda consumer: consumer.beginning_offsets([partition]))
        return offsets[partition]

    def _call_consumer(self, send_request, **options):
        async def run_request():
            async with AIOKafkaConsumer(bootstrap_servers=self._server, **options) as consumer:
                return await send_request(consumer)

        return asyncio.run(run_request())
