"""Set-up from a fresh checkout, on a machine whose Python is not the one that framelex needs."""

import os
import re
import shutil
import sys

import pytest

from stream.provisioning.conda import fetch_conda_package
from tests.deploy.tools import run_command
from tests.harness import PROJECT_DIRECTORY, SAMPLE_DIRECTORY

PYTHON_VERSION = (PROJECT_DIRECTORY / ".python-version").read_text().strip()


@pytest.fixture(scope="module")
def newer_python():
    remedy = "The installation tests need it."
    return (
        fetch_conda_package("python", "3.15", with_dependencies=True, remedy=remedy) / "bin/python3"
    )


@pytest.fixture
def checkout(tmp_path):
    ignore = shutil.ignore_patterns(".venv", ".git", ".env", ".*_cache", "__pycache__", "tests")
    return shutil.copytree(PROJECT_DIRECTORY, tmp_path / "fresh checkout", ignore=ignore)


def create_environment(directory, scripts):
    """Return environment variables whose PATH starts with the given shell `scripts`, by name."""
    directory.mkdir()
    for name, script in scripts.items():
        (directory / name).write_text(f"#!/bin/sh\n{script}\n")
        (directory / name).chmod(0o755)
    inherited_names = os.environ.keys() - {"PYTHON", "MAKEFLAGS"}
    path = f"{directory}:{os.environ['PATH']}"
    return {name: os.environ[name] for name in inherited_names} | {"PATH": path}


def test_install_fetches_python_and_needs_no_checkout_afterwards(checkout, newer_python, tmp_path):
    # Like pyenv's, this python3 fails where .python-version names a version that is missing.
    scripts = {
        "python3": f'test ! -e .python-version && exec "{newer_python}" "$@"',
        f"python{PYTHON_VERSION}": "exit 127",
    }
    environment = create_environment(tmp_path / "shims", scripts)
    prefix = tmp_path / "prefix"
    stdout = run_command(
        "make", "install", f"PREFIX={prefix}", cwd=checkout, env=environment
    ).stdout
    assert "Fetching it from conda-forge" in stdout and f"Put {prefix}/bin first" in stdout
    assert set(re.findall(r"Building wheel for (\S+)", stdout)) == {"framelex"}
    shutil.rmtree(checkout)

    environment["FRAMELEX_DATA"] = str(tmp_path / "data")
    options = {"cwd": tmp_path, "env": environment}
    run_command(
        prefix / "bin/framelex", "feed", SAMPLE_DIRECTORY / "de.jsonl", "--workers", 1, **options
    )
    assert (
        "warten auf + Akk"
        in run_command(prefix / "bin/framelex", "show", "warten", **options).stdout
    )


def test_make_replaces_a_foreign_or_moved_venv_and_keeps_its_own(checkout, newer_python, tmp_path):
    scripts = {
        "python3": f'exec "{newer_python}" "$@"',
        f"python{PYTHON_VERSION}": f'exec "{sys.executable}" "$@"',
    }
    environment = create_environment(tmp_path / "shims", scripts)

    def is_venv_kept(directory):
        marker = directory / ".venv/.product"
        marker.touch()
        run_command("make", ".venv/pyvenv.cfg", cwd=directory, env=environment)
        assert (
            f"(python {PYTHON_VERSION})"
            in run_command(directory / ".venv/bin/pip", "--version").stdout
        )
        return marker.exists()

    run_command(newer_python, "-m", "venv", checkout / ".venv")
    assert not is_venv_kept(checkout)
    assert is_venv_kept(checkout)
    assert not is_venv_kept(checkout.rename(tmp_path / "moved"))


def test_a_wrong_python_is_rejected_before_the_venv_is_deleted(checkout, newer_python):
    run_command(newer_python, "-m", "venv", checkout / ".venv")
    stderr = run_command(
        "make", "demo", f"PYTHON={newer_python}", cwd=checkout, expect_success=False
    ).stderr
    assert f"is not a complete Python {PYTHON_VERSION}" in stderr
    assert (checkout / ".venv/bin/pip").exists()


def test_a_directory_that_is_no_venv_is_not_deleted(tmp_path):
    (tmp_path / "notes.txt").touch()
    assert (
        "Move it away"
        in run_command(
            PROJECT_DIRECTORY / "deploy/create-venv", tmp_path, expect_success=False
        ).stderr
    )
    assert (tmp_path / "notes.txt").exists()


def test_pip_on_a_newer_python_stops_before_it_builds_a_library(checkout, newer_python, tmp_path):
    run_command(newer_python, "-m", "venv", tmp_path / "venv")
    result = run_command(tmp_path / "venv/bin/pip", "install", checkout, expect_success=False)
    assert "'framelex' requires a different Python" in result.stderr
    assert ".tar.gz" not in result.stdout
