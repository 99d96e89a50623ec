"""Run the compose file's services as plain processes on loopback, with its settings."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml

from stream.runtime.embedded import find_redis_program
from tests.cluster.broker import KafkaBroker
from tests.deploy.files import (
    ALERTS_FILE,
    DASHBOARD_FILE,
    get_pod_templates,
    read_dashboard_queries,
    read_image_health_check,
)
from tests.deploy.tools import DEPLOY_DIRECTORY, SECRETS, fetch_prometheus_tool, run_command
from tests.harness import Framelex, find_free_port, wait_until

TOKEN = SECRETS["FRAMELEX_TOKEN"]
ENGLISH = {"text": "The town relies on the ferry, and the ferry relies on the weather."}
FRENCH = "La ville dépend du bac, et le bac dépend du temps qu'il fait sur la côte."


class LocalDeployment:
    """Runs the services, and maps each container port to a free port on loopback."""

    def __init__(self, services, directory, stack):
        self.services, self.directory, self.stack = services, directory, stack
        self.ports = {port: find_free_port() for port in ("6379", "8000", "9090", "9092", "9093")}

    def map_ports(self, text):
        pattern = r"(?:\b(?:kafka|redis|web|localhost|127\.0\.0\.1)|(?<=//)):(\d+)"
        return re.sub(pattern, lambda match: f"127.0.0.1:{self.ports[match[1]]}", text)

    def start_process(self, *arguments):
        process = subprocess.Popen(arguments, cwd=self.directory, stdout=subprocess.DEVNULL)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)

    def start_kafka(self):
        broker = KafkaBroker(self.directory)
        self.ports["19092"] = broker.server.partition(":")[2]
        # This is how the image reads its variables.
        settings = {
            name.removeprefix("KAFKA_").lower().replace("_", "."): self.map_ports(value)
            for name, value in self.services["kafka"]["environment"].items()
        } | {"log.dirs": self.directory / "kafka"}
        lines = (f"{name}={value}\n" for name, value in settings.items())
        (self.directory / "server.properties").write_text("".join(lines))
        broker.server = self.map_ports("localhost:9092")  # The listener for external producers.
        return self.stack.enter_context(broker)

    def start_redis(self):
        program, service = Path(find_redis_program()), self.services["redis"]
        port = str(self.ports["6379"])
        self.start_process(program, *service["command"][1:], "--bind", "127.0.0.1", "--port", port)
        client = f"{program.with_name('redis-cli')} -p {port}"
        check = service["healthcheck"]["test"][1].replace("redis-cli", client)
        variables = os.environ | service["environment"]
        wait_until(lambda: subprocess.run(check, shell=True, env=variables).returncode == 0)

    def start_framelex(self, name):
        service = self.services[name]
        variables = {key: self.map_ports(value) for key, value in service["environment"].items()}
        variables |= {"FRAMELEX_PORT": str(self.ports["8000"])}
        command = self.stack.enter_context(Framelex(self.directory / "data", **variables))
        command.start_command(*service["command"])
        return command

    def start_prometheus(self):
        config, token = self.directory / "prometheus.yml", self.directory / "token"
        [secret] = self.services["prometheus"]["secrets"]
        text = self.map_ports((DEPLOY_DIRECTORY / "prometheus" / "prometheus.yml").read_text())
        config.write_text(text.replace(secret["target"], str(token)).replace("15s", "2s"))
        token.write_text(TOKEN)
        (self.directory / ALERTS_FILE.name).symlink_to(ALERTS_FILE)
        run_command(fetch_prometheus_tool("promtool"), "check", "config", config)
        self.start_process(
            fetch_prometheus_tool("prometheus"),
            f"--config.file={config}",
            f"--storage.tsdb.path={self.directory / 'prometheus'}",
            self.map_ports("--web.listen-address=localhost:9090"),
        )

    def create_client(self, port, **options):
        address = self.map_ports(f"http://localhost:{port}")
        client = httpx.Client(base_url=address, trust_env=False, timeout=60, **options)
        return self.stack.enter_context(client)


def is_responding(client, path):
    with suppress(httpx.TransportError):
        return client.get(path).is_success


@pytest.fixture(scope="module")
def cluster(services, tmp_path_factory):
    with ExitStack() as stack:
        deployment = LocalDeployment(services, tmp_path_factory.mktemp("compose"), stack)
        broker = deployment.start_kafka()
        deployment.start_redis()
        worker = deployment.start_framelex("worker")
        deployment.start_framelex("web")
        deployment.start_prometheus()
        web = deployment.create_client(8000, headers={"Authorization": f"Bearer {TOKEN}"})
        wait_until(lambda: is_responding(web, "/readyz"), 240)
        assert web.post("/v1/documents", json=ENGLISH).status_code == 202
        broker.produce_values("framelex-documents", [FRENCH.encode()])
        wait_until(
            lambda: (status := web.get("/v1/status").json())["words"] and status["skipped"], 240
        )
        yield SimpleNamespace(deployment=deployment, worker=worker)


def test_doctor_finds_no_problem(cluster):
    assert "appendfsync always" in cluster.worker.run_command("doctor").stdout


def test_health_checks_pass_without_the_token(cluster, services, manifests):
    deployment = cluster.deployment
    run_command(sys.executable, *map(deployment.map_ports, read_image_health_check()[1:]))
    cluster.worker.run_command(*services["worker"]["healthcheck"]["test"][2:])
    [web] = get_pod_templates(manifests)["framelex-web"]["spec"]["containers"]
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert is_responding(deployment.create_client(8000), web[probe]["httpGet"]["path"])
    assert deployment.create_client(8000).get("/metrics").status_code == 401


def test_prometheus_has_every_metric_of_the_dashboard_and_alerts(cluster):
    prometheus = cluster.deployment.create_client(9090)

    def run_query(query):
        response = prometheus.get("/api/v1/query", params={"query": query})
        return response.raise_for_status().json()["data"]["result"]

    failing_feed = cluster.deployment.map_ports("http://localhost:8000/no-feed")
    cluster.worker.run_command("feeds", "add", failing_feed)
    wait_until(lambda: is_responding(prometheus, "/-/ready"))
    [group] = yaml.safe_load(ALERTS_FILE.read_text())["groups"]
    text = DASHBOARD_FILE.read_text() + " ".join(rule["expr"] for rule in group["rules"])
    names = set(re.findall(r"\bframelex_\w+", text))
    labelled = [
        'framelex_feeds{state="failing"}',
        'framelex_http_request_seconds_count{route="/v1/documents", status="202"}',
    ]
    for query in (*names, *labelled, *read_dashboard_queries()):
        wait_until(lambda query=query: run_query(query), 60)
    cluster.worker.run_command("feeds", "remove", failing_feed)
