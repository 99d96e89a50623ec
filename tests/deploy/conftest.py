import json

import pytest
import yaml

from tests.deploy.tools import (
    DEPLOY_DIRECTORY,
    SECRETS,
    fetch_conda_tool,
    resolve_compose_config,
    run_command,
)


@pytest.fixture(scope="session")
def services():
    """The compose file's services, as Docker Compose resolves them."""
    process = resolve_compose_config(SECRETS)
    assert not process.stderr
    return json.loads(process.stdout)["services"]


@pytest.fixture(scope="session")
def manifests():
    """The Kubernetes objects, as `kubectl apply -k` would send them."""
    process = run_command(fetch_conda_tool("kustomize"), "build", DEPLOY_DIRECTORY / "kubernetes")
    return list(yaml.safe_load_all(process.stdout))
