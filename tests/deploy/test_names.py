"""Every command, option, variable and path in the deployment files exists in the product."""

import json
import re
import shlex

import pytest
from typer.main import get_command

from stream.cli.main import app
from tests.deploy.files import get_pod_templates, read_instructions, read_unit_settings
from tests.deploy.tools import DEPLOY_DIRECTORY
from tests.harness import PROJECT_DIRECTORY

MANUAL_PAGE = PROJECT_DIRECTORY / "docs" / "deployment.md"
FILES = [
    PROJECT_DIRECTORY / "docker-compose.yml",
    MANUAL_PAGE,
    *(p for p in DEPLOY_DIRECTORY.rglob("*") if p.is_file()),
]
DEPLOYMENT_TEXT = "\n".join(path.read_text() for path in FILES)


def parse_command(arguments):
    """Find a command and check its options and their values, without running it."""
    command, arguments = get_command(app), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    command.make_context("framelex", arguments)
    return command


def get_variable_names(command):
    return {f"FRAMELEX_{option.name.upper()}" for option in command.params}


def test_compose_commands(services):
    for service in (services["web"], services["worker"]):
        assert service["environment"].keys() <= get_variable_names(
            parse_command(service["command"])
        )


def test_kubernetes_commands(manifests):
    for pod in get_pod_templates(manifests).values():
        [container] = pod["spec"]["containers"]
        assert {variable["name"] for variable in container["env"]} <= get_variable_names(
            parse_command(container["args"])
        )
        if probe := container["readinessProbe"].get("exec"):
            assert parse_command(probe["command"][1:]).name == "status"


def test_image_and_unit_commands():
    unit = read_unit_settings()
    assert json.loads(*read_instructions("ENTRYPOINT")) == ["framelex"]
    assert parse_command(json.loads(*read_instructions("CMD"))).name == "serve"
    assert (
        parse_command(shlex.split(read_instructions("RUN")[-1].partition("&&")[0])[1:]).name
        == "prepare"
    )
    assert parse_command(unit["ExecStartPre"].split()[1:]).name == "prepare"
    assert parse_command(unit["ExecStart"].split()[1:]).name == "serve"


@pytest.mark.parametrize(
    "command_line", sorted(set(re.findall(r"`framelex ([^`]+)`", DEPLOYMENT_TEXT)))
)
def test_commands_in_prose(command_line):
    parse_command(shlex.split(command_line))


def test_commands_in_examples():
    blocks = "".join(re.findall(r"```\w*\n(.*?)```", MANUAL_PAGE.read_text(), re.DOTALL))
    command_lines = re.findall(r"(?:^|web |-- |bin/)framelex ([^#\n]+)", blocks, re.MULTILINE)
    assert len([parse_command(shlex.split(command_line)) for command_line in command_lines]) >= 5


def test_variables():
    source = "".join(path.read_text() for path in (PROJECT_DIRECTORY / "stream").rglob("*.py"))
    known_names = set(re.findall(r'environ\.get\("(FRAMELEX_\w+)"', source))
    known_names |= get_variable_names(parse_command(["serve"])) | get_variable_names(
        parse_command(["worker"])
    )
    assert set(re.findall(r"FRAMELEX_[A-Z_]+", DEPLOYMENT_TEXT)) <= known_names


def test_referenced_files_exist():
    mentioned_paths = set(re.findall(r"\b(?:deploy|docs|tests)/[\w/.-]*\w", DEPLOYMENT_TEXT))
    linked_paths = {f"docs/{name}" for name in re.findall(r"\]\(([\w.-]+\.md)", DEPLOYMENT_TEXT)}
    assert [
        name for name in mentioned_paths | linked_paths if not (PROJECT_DIRECTORY / name).exists()
    ] == []
