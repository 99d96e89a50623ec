"""Real processes for tests and benchmarks: the command, and a Redis on loopback."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import redis

from stream.provisioning.conda import fetch_conda_package
from stream.runtime.embedded import find_redis_program

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent
SHARED_DIRECTORY = PROJECT_DIRECTORY.parent / "shared"
SAMPLE_DIRECTORY = PROJECT_DIRECTORY / "stream" / "sources" / "sample"
COMMAND = str(Path(sys.executable).with_name("framelex"))
FAULT_INJECTION = {"PYTHONPATH": str(PROJECT_DIRECTORY / "tests" / "fault_injection")}
_EXACT_FIELDS = ("lang", "lemma", "pos", "frame", "count", "total", "p_value", "status")


def wait_until(condition, timeout=90):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {timeout} s: {condition}"
        time.sleep(0.05)
    return value


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def get_exact_fields(entries):
    """Return the fields that must not depend on input order, crashes or the number of workers."""
    return sorted(tuple(entry[name] for name in _EXACT_FIELDS) for entry in entries)


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def fetch_server_program(package, version):
    """Return the path of a redis-server or valkey-server from conda-forge."""
    directory = fetch_conda_package(package, version, with_dependencies=True, remedy="")
    return str(directory / "bin" / package)


class RedisServer:
    def __init__(self, directory, *options, program=None):
        self.program = program or find_redis_program()
        self.directory, self.options, self.port = directory, options, find_free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start_server(self):
        settings = ["--bind", "127.0.0.1", "--port", str(self.port), "--dir", str(self.directory)]
        persistence = ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
        command = [self.program, *settings, *persistence, *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._is_ready)

    def _is_ready(self):
        assert self.process.poll() is None, "Redis did not start."
        try:
            with redis.Redis.from_url(self.url, retry=None) as client:
                return client.ping()
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False

    def kill_server(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start_server()
        return self

    def __exit__(self, *exc_info):
        self.kill_server()


class Framelex:
    """Runs the command on one store. Its processes are found by a marker in their environment."""

    def __init__(self, directory, **variables):
        self.data_directory = directory
        self._marker = secrets.token_hex(8)
        self._started_processes = []
        self.env = (
            os.environ | {"FRAMELEX_DATA": str(directory), "TEST_MARKER": self._marker} | variables
        )

    def run_command(self, *arguments, input=None, status=0, timeout=500):
        result = subprocess.run(
            [COMMAND, *map(str, arguments)],
            input=input or "",
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert status is None or result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def start_command(self, *arguments, **options):
        process = subprocess.Popen(
            [COMMAND, *map(str, arguments)], env=self.env, encoding="utf-8", **options
        )
        self._started_processes.append(process)
        return process

    def start_service(self, *arguments, port=None, **options):
        """Start `serve`; return the process and its address once it is ready."""
        import httpx

        port = port or find_free_port()
        process = self.start_command("serve", "--port", port, *arguments, **options)
        url = f"http://127.0.0.1:{port}"

        def is_ready():
            assert process.poll() is None, "serve has ended."
            with suppress(httpx.TransportError):
                return httpx.get(f"{url}/readyz", trust_env=False).is_success

        wait_until(is_ready, 180)
        return process, url

    def run_json_command(self, *arguments, **options):
        return [
            json.loads(line)
            for line in self.run_command(*arguments, **options).stdout.split("\n")
            if line
        ]

    def export_entries(self, *arguments):
        return self.run_json_command("export", *arguments)

    def get_status(self, *arguments):
        return self.run_json_command("status", "--json", *arguments)[0]

    def find_processes(self, text=""):
        """Return this object's running processes whose command line contains `text`."""
        matches = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_marked = process.environ().get("TEST_MARKER") == self._marker
                if (is_marked or self._is_redis(process)) and text in " ".join(process.cmdline()):
                    matches.append(process)
        return matches

    def _is_redis(self, process):
        # Redis overwrites its environment with its process title.
        return process.name() == "redis-server" and process.cwd() == str(
            self.data_directory / "redis"
        )

    def find_workers(self):
        return self.find_processes("stream.agents.worker")

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        for process in self._started_processes:
            process.terminate()
        try:
            for process in self._started_processes:
                process.wait(30)
            wait_until(lambda: not self.find_processes(), 30)
        finally:
            for process in self.find_processes():
                process.kill()
