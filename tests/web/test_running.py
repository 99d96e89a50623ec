"""Start-up, health checks and the demo's temporary store."""

import re
import signal
import socket
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from counters.jobs import backlog
from counters.jobs.presence import ROLES, Presence
from framelex.errors import FramelexError
from stream.app.queries.health import STALL_TIMEOUT_SECONDS
from stream.web.listening import get_server_url, open_listener
from tests.harness import wait_until
from tests.web.clients import create_client, serve_without_workers


def test_a_port_in_use_is_an_error_unless_any_port_is_allowed(framelex):
    with socket.create_server(("127.0.0.1", 0)) as occupied:
        port = occupied.getsockname()[1]
        message = framelex.run_command("serve", "--port", port, status=1).stderr
        assert message == f"Error: Port {port} is taken. Choose another with --port.\n"
        with open_listener("127.0.0.1", port, "", allow_any_port=True) as other:
            assert get_server_url(other) != get_server_url(occupied)
    assert not framelex.data_directory.exists()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_listening_beyond_loopback_needs_a_token(host):
    with pytest.raises(FramelexError, match="FRAMELEX_TOKEN"):
        open_listener(host, 0, "")


def test_readiness_needs_workers_and_backlog_progress(server_url, store):
    with create_client(server_url) as client:

        def fetch_readiness_error():
            response = client.get("/readyz")
            assert response.status_code == (503 if "error" in response.json() else 200)
            return response.json().get("error")

        assert "No worker" in fetch_readiness_error()
        partial_worker = Presence(store, worker="one", roles=ROLES[1:])
        assert ROLES[0] in fetch_readiness_error()
        other_worker = Presence(store, roles=ROLES[:1])
        backlog.register_message(store, "test/waiting", "live", 10)
        assert fetch_readiness_error() is None
        store.redis.hincrby(
            store.build_key("meta"), "progress", -1000 * (STALL_TIMEOUT_SECONDS + 1)
        )
        assert "stalled" in fetch_readiness_error()
        assert client.head("/healthz").is_success
        backlog.split_message(store, "test/waiting", "live")
        assert fetch_readiness_error() is None
        partial_worker.close()
        other_worker.close()


def test_readiness_and_sigterm_work_while_redis_hangs(framelex, redis_server):
    process, url = serve_without_workers(framelex, "--redis", redis_server.url)
    with create_client(url) as client:
        redis_server.process.send_signal(signal.SIGSTOP)
        assert client.get("/readyz", timeout=10).status_code == 503
        process.terminate()
        assert process.wait(10) == 0


def test_metrics_agree_with_the_status_and_name_no_lemma(api):
    api.get("/v1/lexicon/en/rely")
    api.get("/rely")
    text, status = api.get("/metrics").text, api.get("/v1/status").json()
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    values = {(sample.name, sample.labels.get("method")): sample.value for sample in samples}
    assert values["framelex_words_total", "default"] == status["words"] > 0
    assert values["framelex_entries", "default"] == status["entries"] > 0
    assert values["framelex_ready", None] == 1
    assert "/v1/lexicon/{lang}/{lemma}" in text and "rely" not in text


@pytest.mark.parametrize(
    ("own_redis", "signal_number"), [(False, signal.SIGINT), (True, signal.SIGTERM)]
)
def test_the_demo_removes_its_files_and_keys(framelex, store, own_redis, signal_number):
    before = set(store.redis.keys())
    store_options = ("--redis", store.url) if own_redis else ()
    process = framelex.start_command(
        "demo", "--port", 0, "--workers", 1, *store_options, stderr=subprocess.PIPE
    )
    with create_client(re.search(r"http://[\d.]+:\d+", process.stderr.readline())[0]) as client:
        wait_until(lambda: client.get("/v1/status").json()["documents"])
    process.send_signal(signal_number)
    assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 0
    assert not list(framelex.data_directory.iterdir())
    assert set(store.redis.keys()) == before
