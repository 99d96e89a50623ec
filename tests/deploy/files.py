"""Parse the deployment files."""

import json
import shlex

from tests.deploy.tools import DEPLOY_DIRECTORY

DOCKERFILE = DEPLOY_DIRECTORY / "Dockerfile"
UNIT_FILE = DEPLOY_DIRECTORY / "framelex.service"
ALERTS_FILE = DEPLOY_DIRECTORY / "prometheus" / "alerts.yml"
DASHBOARD_FILE = DEPLOY_DIRECTORY / "grafana" / "framelex.json"


def read_instructions(name):
    """Return the arguments of the Dockerfile's instructions of type `name`."""
    lines = DOCKERFILE.read_text().replace("\\\n", " ").splitlines()
    return [line.partition(" ")[2].strip() for line in lines if line.startswith(f"{name} ")]


def read_image_variables():
    return dict(pair.split("=") for line in read_instructions("ENV") for pair in shlex.split(line))


def read_image_health_check():
    return json.loads(read_instructions("HEALTHCHECK")[0].partition("CMD")[2])


def read_unit_settings():
    lines = UNIT_FILE.read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if "=" in line and line[0] != "#")


def get_pod_templates(manifests):
    deployments = (manifest for manifest in manifests if manifest["kind"] == "Deployment")
    return {manifest["metadata"]["name"]: manifest["spec"]["template"] for manifest in deployments}


def read_dashboard_queries():
    """Return the panels' queries, with Grafana's variables filled in."""
    panels = json.loads(DASHBOARD_FILE.read_text())["panels"]
    return [
        target["expr"].replace("$job", "framelex").replace("$__rate_interval", "5m")
        for panel in panels
        for target in panel["targets"]
    ]
