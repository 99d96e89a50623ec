import tomllib

from tests.deploy.files import DOCKERFILE, read_instructions
from tests.deploy.tools import find_trivy_failures
from tests.harness import PROJECT_DIRECTORY


def test_trivy_accepts_the_dockerfile():
    assert find_trivy_failures(DOCKERFILE, "dockerfile") == set()


def test_the_image_has_the_python_of_the_checkout():
    versions = {
        image.removeprefix("python:").partition("-")[0] for image in read_instructions("FROM")
    }
    assert versions == {(PROJECT_DIRECTORY / ".python-version").read_text().strip()}


def test_the_build_context_has_exactly_the_package_files():
    lines = [
        line
        for line in (PROJECT_DIRECTORY / ".dockerignore").read_text().splitlines()
        if line[0] != "#"
    ]
    included = {line[1:] for line in lines if line.startswith("!")}
    project = tomllib.loads((PROJECT_DIRECTORY / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert lines[0] == "*"
    assert included == {
        "pyproject.toml",
        "constraints.txt",
        "NOTICE.md",
        project["project"]["readme"],
        *packages,
    }
    assert [name for name in included if not (PROJECT_DIRECTORY / name).exists()] == []
