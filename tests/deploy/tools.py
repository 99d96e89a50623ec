"""The programs that check the deployment files. Each is fetched into the cache on first use."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from stream.provisioning.conda import fetch_conda_package, get_cache_directory
from tests.harness import PROJECT_DIRECTORY

DEPLOY_DIRECTORY = PROJECT_DIRECTORY / "deploy"
SECRETS = {"FRAMELEX_TOKEN": "token-of-the-test", "REDIS_PASSWORD": "password-of-the-test"}
_VERSIONS = {"docker-compose": "5", "kustomize": "5", "trivy": "0.70"}


def run_command(*arguments, expect_success=True, **options):
    process = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)
    assert (process.returncode == 0) == expect_success, process.stdout + process.stderr
    return process


def fetch_conda_tool(name):
    remedy = "The deployment tests need it."
    return (
        fetch_conda_package(name, _VERSIONS[name], with_dependencies=True, remedy=remedy)
        / "bin"
        / name
    )


def fetch_prometheus_tool(name):
    """Return `prometheus` or `promtool`. Installing Debian's package would start a server."""
    if path := shutil.which(name):
        return Path(path)
    directory = get_cache_directory() / "packages" / "debian-prometheus"
    if not directory.exists():
        directory.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=directory.parent) as temporary_directory:
            run_command("apt-get", "download", "prometheus", cwd=temporary_directory)
            run_command(
                "dpkg-deb",
                "--extract",
                *Path(temporary_directory).glob("*.deb"),
                f"{temporary_directory}/files",
            )
            Path(temporary_directory, "files").rename(directory)
    return directory / "usr" / "bin" / name


def resolve_compose_config(variables, *, expect_success=True):
    """Resolve the compose file with only `variables`, ignoring the checkout's .env."""
    program = fetch_conda_tool("docker-compose")
    flags = ("--env-file", os.devnull, "--profile", "monitoring")
    arguments = (program, *flags, "config", "--format", "json")
    return run_command(
        *arguments, cwd=PROJECT_DIRECTORY, env=variables, expect_success=expect_success
    )


def find_trivy_failures(path, kind):
    """Return the titles of the failed checks, among those built into Trivy."""
    offline = ("--skip-check-update", "--skip-version-check", "--disable-telemetry")
    flags = ("--cache-dir", get_cache_directory() / "trivy", "--misconfig-scanners", kind)
    process = run_command(
        fetch_conda_tool("trivy"), "config", *offline, *flags, "--format", "json", path
    )
    [result] = json.loads(process.stdout)["Results"]  # There is none for a file it cannot parse.
    assert result["MisconfSummary"]["Successes"]
    return {failure["Title"] for failure in result.get("Misconfigurations", ())}
