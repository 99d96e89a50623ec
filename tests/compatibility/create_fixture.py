"""Record what a release stores and exposes. Run it in a checkout of that release:

python -m tests.compatibility.create_fixture OUTPUT_DIRECTORY
"""

import json
import lzma
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import redis
import typer

from stream.cli.main import app
from tests.harness import SAMPLE_DIRECTORY, Framelex, find_free_port, wait_until, write_jsonl
from tests.synthetic_news import generate_uses


def read_sample_documents():
    lines = (
        line for lang in ("en", "de") for line in (SAMPLE_DIRECTORY / f"{lang}.jsonl").open("rb")
    )
    return [json.loads(line) for line in lines][::3]


def describe_options(command, name="framelex"):
    """Return the flags and variables of each command, with the default of each flag."""
    prefix = command.context_settings.get("auto_envvar_prefix")
    options = {
        " ".join(sorted(parameter.opts + parameter.secondary_opts)): {
            "variable": parameter.envvar
            or (
                prefix and f"{prefix}_{parameter.name.upper()}"
                if parameter.allow_from_autoenv
                else None
            ),
            "default": parameter.default,
        }
        for parameter in command.params
        if parameter.opts[0].startswith("-")
    }
    described = {name: options}
    for word, subcommand in getattr(command, "commands", {}).items():
        described |= describe_options(subcommand, f"{name} {word}")
    return described


def describe_store(framelex):
    status = framelex.get_status()
    return {
        "status": status,
        "entries": {
            method: framelex.export_entries("--method", method) for method in status["methods"]
        },
        "feeds": framelex.run_json_command("feeds", "list", "--json")[0],
        "failed": framelex.run_json_command("failed", "list", "--json"),
    }


def pack_data_directory(data_directory, path):
    def sanitize_member(member):
        if ".log" not in member.name:  # Logs contain absolute paths.
            return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(path, "w:xz") as tar:
        tar.add(data_directory, ".", filter=sanitize_member)


def create_archived_store(framelex, news, output_directory):
    """Create a store with two methods, a level, a feed, a dead letter and queued documents."""
    framelex.run_command("feed", news, "--method", "default", "--method", "brent", "--level", 0.01)
    framelex.run_command(
        "feeds", "add", "https://news.example/feed.xml", "--every", "2h", "--lang", "de"
    )
    framelex.run_command("feeds", "pause", "all")
    server, url = framelex.start_service(stderr=subprocess.DEVNULL)
    write_json(output_directory / "openapi.json", httpx.get(f"{url}/openapi.json").json())
    with redis.Redis(
        unix_socket_path=str(framelex.data_directory / "redis" / "redis.sock")
    ) as client:
        client.xadd("framelex:topic:documents", {"value": '{"text":'})
    wait_until(lambda: framelex.get_status()["failed"])
    server.terminate()
    server.wait()
    port = find_free_port()
    server = framelex.start_command("serve", "--workers", 0, "--port", port)
    with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
        documents = [
            record | {"published": "2026-09-01"} for record in generate_uses("account for")
        ]
        client.post(f"http://127.0.0.1:{port}/v1/documents", json=documents).raise_for_status()
    server.terminate()
    server.wait()
    framelex.run_command("backup", output_directory / "archived.backup")


def write_json(path, value):
    path.write_text(json.dumps(value, sort_keys=True, separators=(",", ":")) + "\n")


def create_fixture(output_directory, scratch_directory):
    news = write_jsonl(scratch_directory / "news.jsonl", read_sample_documents())
    expected = {"documents": read_sample_documents()}
    for name in ("archived", "unarchived"):
        with Framelex(scratch_directory / name) as framelex:
            if name == "archived":
                create_archived_store(framelex, news, output_directory)
            else:
                framelex.run_command("feed", news, "--no-archive")
            expected[name] = describe_store(framelex)
        pack_data_directory(framelex.data_directory, output_directory / f"{name}.tar.xz")
    (output_directory / "expected.json.xz").write_bytes(
        lzma.compress(json.dumps(expected).encode())
    )
    write_json(output_directory / "options.json", describe_options(typer.main.get_command(app)))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        create_fixture(Path(sys.argv[1]), Path(scratch))
