"""A real Apache Kafka broker on loopback, in KRaft mode, and plain clients of it."""

import asyncio
import hashlib
import socket
import subprocess
import time
import uuid
from base64 import urlsafe_b64encode
from pathlib import Path

import trustme
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from stream.provisioning.conda import get_cache_directory
from tests.harness import find_free_port, wait_until

USER, PASSWORD = "reader", "s3cret-of-kafka"
_POM = Path(__file__).with_name("pom.xml")
_JAVA_COMMAND = ("java", "-Xmx700m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
_LOGIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule"


def _fetch_classpath():
    directory = (
        get_cache_directory() / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:12]}"
    )
    if not (directory / ".complete").exists():
        goals = ("enforcer:enforce", "dependency:copy-dependencies")
        subprocess.run(
            ["mvn", "-q", "-B", "-f", _POM, *goals, f"-DoutputDirectory={directory}"], check=True
        )
        (directory / ".complete").touch()
    return directory / "*"


class KafkaBroker:
    def __init__(self, directory):
        self.directory = directory
        plain_port, secure_port, controller_port = (find_free_port() for _ in range(3))
        self._port = plain_port
        self.server = f"127.0.0.1:{plain_port}"
        self.url = f"kafka://{self.server}?partitions=4"
        self.secure_server = f"127.0.0.1:{secure_port}"
        self.ca_path = directory / "ca.pem"
        self.secure_url = (
            f"kafkas://{USER}:{PASSWORD}@{self.secure_server}?ca={self.ca_path}&partitions=1"
        )
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_path)
        _write_keystore(authority.issue_cert("127.0.0.1"), directory / "broker.pem")
        listeners = f"PLAINTEXT://{self.server},SASL_SSL://{self.secure_server}"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@127.0.0.1:{controller_port}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{listeners},CONTROLLER://127.0.0.1:{controller_port}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": (
                "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"
            ),
            "log.dirs": directory / "logs",
            "log.retention.check.interval.ms": 200,
            "log.initial.task.delay.ms": 0,
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS",
            "allow.everyone.if.no.acl.found": "true",
            "group.initial.rebalance.delay.ms": 0,
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 500,
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f'{_LOGIN_MODULE} required user_{USER}="{PASSWORD}";'
            ),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": directory / "broker.pem",
        }
        self._settings_path = directory / "server.properties"
        self._settings_path.write_text(
            "".join(f"{name}={value}\n" for name, value in settings.items())
        )

    def _start_java(self, *arguments):
        with (self.directory / "broker.log").open("a") as log:
            command = [*_JAVA_COMMAND, "-cp", _fetch_classpath(), *arguments]
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.directory)

    def start_server(self):
        self.process = self._start_java("kafka.Kafka", self._settings_path)
        wait_until(self._is_ready, 240)

    def _is_ready(self):
        assert self.process.poll() is None, (self.directory / "broker.log").read_text()[-3000:]
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def kill_server(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        cluster_id = urlsafe_b64encode(b"k" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        arguments = ("format", "--cluster-id", cluster_id, "--config", self._settings_path)
        assert self._start_java("kafka.tools.StorageTool", *arguments).wait() == 0
        self.start_server()
        return self

    def __exit__(self, *exc_info):
        self.kill_server()

    def produce_values(self, topic, values, days_ago=0, **producer_options):
        """Write to one partition, as a third-party producer would."""
        timestamp_ms = int((time.time() - days_ago * 86400) * 1000)

        async def send_values():
            async with AIOKafkaProducer(
                bootstrap_servers=self.server, acks="all", **producer_options
            ) as producer:
                for value in values:
                    await producer.send_and_wait(
                        topic, value, key=b"same", timestamp_ms=timestamp_ms
                    )

        asyncio.run(send_values())

    def produce_transaction(self, topic, values, *, commit):
        """Write `values` to partition 0 in one transaction, and commit or abort it."""

        async def send_values():
            async with AIOKafkaProducer(
                bootstrap_servers=self.server, transactional_id=topic
            ) as producer:
                await producer.begin_transaction()
                for value in values:
                    await producer.send_and_wait(topic, value, partition=0)
                await (producer.commit_transaction() if commit else producer.abort_transaction())

        asyncio.run(send_values())

    def list_topics(self):
        async def fetch_topics():
            async with AIOKafkaConsumer(bootstrap_servers=self.server) as consumer:
                return await consumer.topics()

        return asyncio.run(fetch_topics())

    def consume_values(self, topic):
        """Return all the values of a topic that has one partition."""

        async def fetch_values():
            async with AIOKafkaConsumer(bootstrap_servers=self.server) as consumer:
                partition = TopicPartition(topic, 0)
                consumer.assign([partition])
                await consumer.seek_to_beginning()
                end_offset = (await consumer.end_offsets([partition]))[partition]
                record_count = end_offset - await consumer.position(partition)
                return [(await consumer.getone()).value for _ in range(record_count)]

        return asyncio.run(fetch_values())


def _write_keystore(certificate, path):
    from cryptography.hazmat.primitives import serialization

    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(pkcs8 + b"".join(pem.bytes() for pem in certificate.cert_chain_pems))
