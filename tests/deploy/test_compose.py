from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.deploy.files import DASHBOARD_FILE, read_image_variables, read_instructions
from tests.deploy.tools import DEPLOY_DIRECTORY, SECRETS, resolve_compose_config
from tests.harness import PROJECT_DIRECTORY


def get_mounts(service):
    return {volume["target"]: volume["source"] for volume in service["volumes"]}


@pytest.mark.parametrize("name", SECRETS)
@pytest.mark.parametrize("value", [None, ""])
def test_compose_requires_each_secret(name, value):
    variables = {key: text for key, text in (SECRETS | {name: value}).items() if text is not None}
    assert (
        f"required variable {name}"
        in resolve_compose_config(variables, expect_success=False).stderr
    )


def test_ports_are_on_loopback(services):
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert [str(port["target"]) for port in services["web"]["ports"]] == read_instructions("EXPOSE")


def test_every_service_has_a_health_check(services):
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["web"]
    assert read_instructions("HEALTHCHECK")


def test_persistent_data_is_in_volumes(services):
    data = read_image_variables()["FRAMELEX_DATA"]
    assert get_mounts(services["web"])[data] == get_mounts(services["worker"])[data]
    assert services["kafka"]["environment"]["KAFKA_LOG_DIRS"] in get_mounts(services["kafka"])


def test_the_kafka_image_is_the_release_that_is_tested(services):
    pom = ElementTree.parse(PROJECT_DIRECTORY / "tests" / "cluster" / "pom.xml")
    version = pom.findtext("{*}dependencies/{*}dependency/{*}version")
    assert services["kafka"]["image"] == f"apache/kafka:{version}"


def test_mounted_files_exist(services):
    volumes = [volume for service in services.values() for volume in service["volumes"]]
    sources = [Path(volume["source"]) for volume in volumes if volume["type"] == "bind"]
    assert sources
    assert all(source.exists() for source in sources)


def test_grafana_finds_its_dashboard_and_prometheus(services):
    [provider] = yaml.safe_load((DEPLOY_DIRECTORY / "grafana/dashboards.yml").read_text())[
        "providers"
    ]
    [source] = yaml.safe_load((DEPLOY_DIRECTORY / "grafana/datasources.yml").read_text())[
        "datasources"
    ]
    home = services["grafana"]["environment"]["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]
    assert get_mounts(services["grafana"])[home] == str(DASHBOARD_FILE)
    assert str(Path(home).parent) == provider["options"]["path"]
    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
