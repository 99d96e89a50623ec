"""Unsafe servers and options that cannot take effect are refused, with the remedy."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import redis

from counters.store.connection import Store
from stream.brokers.producer import DocumentProducer
from stream.text.document import Document
from tests.harness import (
    FAULT_INJECTION,
    RedisServer,
    fetch_server_program,
    find_free_port,
    write_jsonl,
)
from tests.synthetic_news import generate_uses

HIDDEN_CONFIG = ("--rename-command", "CONFIG", "")


@pytest.fixture
def news(tmp_path):
    return write_jsonl(tmp_path / "news.jsonl", generate_uses("rely on"))


@pytest.mark.parametrize(
    ("version", "options", "remedy"),
    [
        ("8", ("--appendonly", "no"), "appendonly yes"),
        ("8", ("--appendfsync", "no"), "appendfsync always"),
        ("8", ("--appendfsync", "no", *HIDDEN_CONFIG), "appendfsync always"),
        ("7.0", ("--appendfsync", "everysec"), "Redis 7.2"),
        ("7.0", HIDDEN_CONFIG, "Redis 7.2"),
        ("8", ("--cluster-enabled", "yes", "--cluster-port", "FREE"), "cluster-enabled no"),
        ("8", ("--user", "default", "on", "nopass", "~*", "resetchannels", "+@all"), "&framelex:*"),
    ],
)
def test_an_unsafe_redis_is_refused_at_start(framelex, tmp_path, version, options, remedy):
    options = [str(find_free_port()) if option == "FREE" else option for option in options]
    program = fetch_server_program("redis-server", version)
    with RedisServer(tmp_path, *options, program=program) as server:
        framelex.env["FRAMELEX_REDIS"] = server.url
        assert remedy in framelex.run_command("serve", "--port", 0, status=1, timeout=90).stderr
        assert remedy in framelex.run_command("doctor", status=1).stdout
        assert redis.Redis.from_url(server.url).keys("framelex:meta") == []


def test_a_redis_without_an_append_only_file_can_still_be_read(framelex, store, news, tmp_path):
    framelex.env["FRAMELEX_REDIS"] = store.url
    framelex.run_command("feed", news)
    store.redis.config_set("appendonly", "no")
    assert framelex.export_entries()
    framelex.run_command("backup", tmp_path / "backup")


def test_waitaof_is_used_if_redis_refuses_config(tmp_path):
    with RedisServer(tmp_path, "--appendfsync", "everysec", *HIDDEN_CONFIG) as server:
        store = Store(server.url)
        DocumentProducer(store, tmp_path).accept_documents([Document("It rains.")])
        assert store.redis.info("commandstats")["cmdstat_waitaof"]["calls"] == 1


def test_an_acl_user_limited_to_the_prefix_can_feed_restore_and_rebuild(framelex, tmp_path, news):
    rules = ("on", "nopass", "~framelex:*", "resetchannels", "&framelex:*", "+@all")
    with RedisServer(tmp_path, "--user", "default", *rules) as server:
        framelex.env["FRAMELEX_REDIS"] = server.url
        backup = tmp_path / "backup"
        for arguments in (["feed", news], ["backup", backup], ["restore", backup, "-y"]):
            framelex.run_command(*arguments)
        framelex.run_command("rebuild", "--yes")
        assert framelex.get_status()["sentences"] == 30


@pytest.mark.parametrize("arguments", [["doctor"], ["reset", "--yes"], ["status"]])
def test_doctor_reset_and_status_create_no_store(framelex, redis_url, arguments):
    framelex.run_command(*arguments)
    framelex.run_command(*arguments, "--redis", redis_url)
    assert not framelex.data_directory.exists() and redis.Redis.from_url(redis_url).keys() == []


def test_no_archive_is_honoured_by_running_workers(framelex, news):
    framelex.start_service("--workers", 1)
    framelex.run_command("feed", news, "--no-archive")
    assert (
        framelex.get_status()["sentences"] == 30
        and not (framelex.data_directory / "archive").exists()
    )


def test_options_that_running_workers_would_ignore_are_refused(framelex, news):
    framelex.start_service("--workers", 1, "--no-archive")
    broker = f"kafka://127.0.0.1:{find_free_port()}"
    for arguments, expected in [
        (["feed", news, "--archive"], "--archive set to off"),
        (["worker"], "--archive set to off"),
        (["feed", news, "--interval", 5], "--interval set to 0.1"),
        (["feed", news, "--patience", 5], "--patience set to 120"),
        (["feed", news, "--model", "en=md"], "en model set to sm"),
        (["rebuild", "--model", "en=md", "--yes"], "en model set to sm"),
        (["feed", news, "--broker", broker], "Redis streams"),
    ]:
        assert expected in framelex.run_command(*arguments, status=1, timeout=60).stderr
    framelex.run_command("feed", news, "--patience", 120, "--model", "en=sm")
    assert framelex.get_status()["documents"] == 30


@pytest.mark.parametrize(
    "option", ["--method brent", "--model md", "--level 0.1", "--no-archive", "--prefix other"]
)
def test_options_that_a_remote_service_would_ignore_are_refused(framelex, news, option):
    url = f"http://127.0.0.1:{find_free_port()}"
    result = framelex.run_command("feed", news, "--url", url, *option.split(), status=2)
    assert f"{option.split()[0]} has no effect with --url" in result.stderr


class RecordingProxy(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.authorizations.append(self.headers["Authorization"])
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(400)


def test_a_token_needs_consent_to_go_to_another_host_without_tls(framelex, news):
    with HTTPServer(("127.0.0.1", 0), RecordingProxy) as proxy:
        proxy.authorizations = []
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        framelex.env |= {"http_proxy": f"http://127.0.0.1:{proxy.server_port}", "no_proxy": ""}
        framelex.env["FRAMELEX_TOKEN"] = "secret"
        arguments = ("feed", news, "--url", "http://news.example")
        assert "unencrypted" in framelex.run_command(*arguments, status=1).stderr
        assert proxy.authorizations == []
        framelex.run_command(*arguments, "--allow-plain-http", status=1)
        assert proxy.authorizations == ["Bearer secret"]
        proxy.shutdown()


def test_a_loopback_request_does_not_go_through_a_proxy(framelex, news):
    _, url = framelex.start_service("--workers", 1, "--token", "secret")
    proxy = f"http://127.0.0.1:{find_free_port()}"
    framelex.env |= {"http_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
    assert (
        "accepted 30"
        in framelex.run_command("feed", news, "--url", url, "--token", "secret").stderr
    )


def test_a_store_keeps_its_model_and_refuses_another(framelex, store, tmp_path):
    framelex.env["FRAMELEX_REDIS"] = store.url
    sentences = ("Die Pendler warten auf den Zug.", "Die Kinder freuen sich auf die Ferien.")
    framelex.run_command("feed", "-", "--model", "de=sm", input=sentences[0])
    result = framelex.run_command("feed", "-", "--model", "de=md", input=sentences[1], status=1)
    assert "counted by de_core_news_sm" in result.stderr and framelex.get_status()["backlog"] == 0
    framelex.run_command("feed", "-", input=sentences[1])
    assert framelex.get_status()["made_by"]["default:de"].count("de_core_news") == 1
    framelex.run_command("rebuild", "--yes", "--model", "de=md")
    assert framelex.get_status()["made_by"]["default:de"].startswith("de_core_news_md")

    store.redis.hset(store.build_key("notes"), "default:de", "de_core_news_md-3.8.0, grammar 0.0.1")
    assert "framelex rebuild" in framelex.run_command("feed", "-", status=1).stderr
    framelex.run_command("rebuild", "--yes")
    framelex.run_command("feed", "-")


@pytest.mark.parametrize("fault", ["classifier", "estimator"])
def test_a_classifier_exception_is_reported_until_a_retry_succeeds(framelex, news, fault):
    framelex.env |= FAULT_INJECTION | {"INJECTED_FAULT": fault}
    assert "entries are stale" in framelex.run_command("feed", news, status=1).stderr
    [failure] = framelex.run_json_command("failed", "list", "--json")
    assert (failure["stage"], failure["reason"]) == ("filter", "ValueError: injected")
    assert "failed list" in framelex.run_command("doctor", status=1).stdout
    framelex.run_command("failed", "retry", status=1)
    del framelex.env["INJECTED_FAULT"]
    framelex.run_command("failed", "retry")
    assert (
        framelex.get_status()["failed"] == 0
        and "[pp:on]" in framelex.run_command("show", "rely").stdout
    )
