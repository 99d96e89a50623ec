"""Full storage, hung workers, dead letters and secured Redis servers."""

import os
import signal
from collections import namedtuple

import pytest
import redis
import trustme

from counters.jobs import backlog
from framelex.errors import StoreFullError
from stream.brokers import producer
from stream.brokers.messages import DocumentBatch
from stream.text.document import Document
from tests.harness import FAULT_INJECTION, RedisServer, find_free_port, wait_until, write_jsonl
from tests.synthetic_news import generate_documents


@pytest.fixture
def news(tmp_path):
    return write_jsonl(tmp_path / "news.jsonl", generate_documents(60))


def test_an_undecodable_internal_message_leaves_the_backlog(framelex, store):
    framelex.env["FRAMELEX_REDIS"] = store.url
    message = DocumentBatch("job/0", "live", ("of-a-later-release",), [Document("It rains.")], {})
    producer.DocumentProducer(store, framelex.data_directory).send_batch(message, store)
    framelex.run_command("feed", "-")
    assert (framelex.get_status()["backlog"], framelex.get_status()["failed"]) == (0, 1)


def test_a_dead_letter_is_counted_on_retry_after_the_fault_is_fixed(framelex):
    text = "Towns rely on trade. The council relies on hemlock. Farms depend on rain."
    framelex.env |= FAULT_INJECTION
    assert "set aside: 1" in framelex.run_command("feed", "-", input=text, status=1).stderr
    assert "hemlock" in framelex.run_command("failed", "list").stdout
    assert "failed list" in framelex.run_command("doctor", status=1).stdout
    del framelex.env["PYTHONPATH"]
    framelex.run_command("failed", "retry")
    assert [framelex.get_status()[name] for name in ("documents", "sentences", "failed")] == [
        1,
        3,
        0,
    ]
    assert "PROBLEM" not in framelex.run_command("doctor").stdout


def test_malformed_messages_become_dead_letters_and_do_not_block_the_topic(framelex, store):
    framelex.env["FRAMELEX_REDIS"] = store.url
    for value in ('{"text": "Towns rely on trade."}', '{"text":', "null", "Farms depend on rain."):
        store.redis.xadd(store.build_key("topic:documents"), {"value": value})
    framelex.start_command("worker")
    wait_until(lambda: framelex.get_status()["sentences"] == 2)
    dead_letters = framelex.run_json_command("failed", "list", "--json")
    assert [dead_letter["text"] for dead_letter in dead_letters] == ['{"text":', "null"]
    assert "still cannot be read" in framelex.run_command("failed", "retry", status=1).stderr
    framelex.run_command("failed", "drop", *(dead_letter["id"] for dead_letter in dead_letters))
    assert framelex.get_status()["failed"] == 0


def test_a_hung_worker_is_replaced(framelex, news):
    framelex.start_command("worker", "--patience", 10)
    framelex.run_command("feed", news, "--workers", 0)
    [worker] = framelex.find_workers()
    os.kill(worker.pid, signal.SIGSTOP)
    framelex.run_command("feed", "-", "--workers", 0, input="Towns rely on trade.")
    assert not worker.is_running() and framelex.get_status()["sentences"] == 601


def test_a_full_redis_rejects_new_text_and_loses_no_accepted_text(framelex, store, tmp_path):
    framelex.env["FRAMELEX_REDIS"] = store.url
    store.redis.config_set("maxmemory", store.redis.info("memory")["used_memory"] + 1_500_000)
    news = write_jsonl(tmp_path / "news.jsonl", generate_documents(3000))
    assert "nearly full" in framelex.run_command("feed", news, status=1).stderr
    assert framelex.get_status()["backlog"]
    store.redis.config_set("maxmemory", 0)
    framelex.run_command("feed", "-")
    report = framelex.get_status()
    assert report["sentences"] == 10 * report["documents"] > 0 and not report["failed"]


def test_a_full_disk_rejects_new_text(store, tmp_path, monkeypatch):
    usage = namedtuple("usage", "free")
    monkeypatch.setattr(producer.shutil, "disk_usage", lambda _: usage(free=2**20))
    with pytest.raises(StoreFullError, match="disk"):
        producer.DocumentProducer(store, tmp_path).accept_documents([Document("It rains.")])
    assert not backlog.get_open_jobs(store)


def test_documents_are_on_disk_when_accepted_by_a_redis_that_syncs_every_second(store, tmp_path):
    store.redis.config_set("appendfsync", "everysec")
    producer.DocumentProducer(store, tmp_path).accept_documents([Document("It rains.")])
    assert store.redis.info("commandstats")["cmdstat_waitaof"]["calls"] == 1


def test_tls_and_a_password_work_and_the_password_is_never_shown(framelex, news, tmp_path):
    authority, port = trustme.CA(), find_free_port()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate_path = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(certificate_path)
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate_path,
        "--tls-key-file",
        certificate_path,
    ]
    options = [*tls, "--tls-auth-clients", "no", "--requirepass", "hunter2"]
    url = f"rediss://:hunter2@127.0.0.1:{port}?ssl_ca_certs={tmp_path / 'ca.pem'}"
    framelex.env["FRAMELEX_REDIS"] = url
    with RedisServer(tmp_path, *map(str, options)):
        results = [
            framelex.run_command(*arguments)
            for arguments in (["feed", news], ["status"], ["doctor"])
        ]
        assert redis.Redis.from_url(url).hget("framelex:figures", "documents") == b"60"
    assert not any("hunter2" in result.stdout + result.stderr for result in results)
