"""Common user errors, and unusual environments."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from stream.provisioning.conda import get_cache_directory
from stream.text.limits import MAX_REQUEST_BYTES
from tests.harness import COMMAND, Framelex, wait_until, write_jsonl
from tests.synthetic_news import generate_documents


@pytest.fixture(scope="module")
def populated(tmp_path_factory):
    """A store whose data directory is inside the input directory that it has counted."""
    directory = tmp_path_factory.mktemp("populated")
    write_jsonl(directory / "news.jsonl", generate_documents(30))
    with Framelex(directory / "data") as framelex:
        framelex.run_command("feed", directory)
        yield framelex


def test_a_data_directory_inside_the_input_is_not_read(populated):
    summary = populated.run_command("feed", populated.data_directory.parent).stderr
    assert "Counted 0 sentences" in summary and "Skipped" not in summary
    assert populated.get_status()["sentences"] == 300


@pytest.mark.parametrize(
    "command",
    ["show rely", "export -o x.csv", "trends", "compare rely", "feeds pause all", "failed retry"],
)
def test_a_missing_data_directory_is_an_error(framelex, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "no store in" in framelex.run_command(*command.split(), status=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["status", "feeds list", "failed list"])
def test_listing_a_missing_data_directory_warns_and_creates_no_store(framelex, command):
    assert "no store in" in framelex.run_command(*command.split()).stderr
    assert not framelex.data_directory.exists()


def test_a_closed_standard_input_is_treated_as_empty(framelex):
    process = framelex.start_command(
        "analyze", preexec_fn=lambda: os.close(0), stderr=subprocess.PIPE
    )
    assert process.stderr.read().startswith("Error: There is no text")


def test_an_export_is_not_given_the_suffix_of_another_format(populated, tmp_path):
    assert (
        "--format"
        in populated.run_command("export", "-o", tmp_path / "lexicon.xlsx", status=1).stderr
    )
    populated.run_command("export", "-o", tmp_path / "lexicon.db", "--format", "sqlite")
    assert [file.name for file in tmp_path.iterdir()] == ["lexicon.db"]


@pytest.mark.parametrize("command", ["export", "status"])
def test_a_full_disk_is_reported_in_one_line(populated, command):
    with Path("/dev/full").open("w") as full_device:
        process = populated.start_command(command, stdout=full_device, stderr=subprocess.PIPE)
    assert process.communicate()[1] == "Error: [Errno 28] No space left on device\n"
    assert process.returncode == 1


def test_output_to_a_latin_1_terminal_succeeds(populated):
    latin_env = populated.env | {"PYTHONIOENCODING": "latin-1"}
    assert b"[pp:auf:acc]" in subprocess.check_output([COMMAND, "show", "warten"], env=latin_env)


def test_analyze_rejects_empty_and_oversized_input(framelex):
    assert "no text" in framelex.run_command("analyze", input="\n", status=1).stderr
    assert (
        "64 MiB"
        in framelex.run_command("analyze", input="a" * (MAX_REQUEST_BYTES + 1), status=1).stderr
    )


def test_an_unwritable_cache_is_reported(tmp_path):
    (tmp_path / "file").touch()
    variables = {"FRAMELEX_CACHE": str(tmp_path / "file"), "FRAMELEX_REDIS_SERVER": "", "PATH": ""}
    with Framelex(tmp_path / "data", **variables) as framelex:
        assert "Set FRAMELEX_CACHE" in framelex.run_command("status", status=1, timeout=60).stderr


def test_a_partly_unwritable_data_directory_is_reported(framelex):
    (framelex.data_directory / "redis" / "server").mkdir(parents=True)
    assert "Cannot start Redis in" in framelex.run_command("watch", status=1, timeout=60).stderr


def test_a_command_needs_no_standard_output(populated):
    assert populated.start_command("status", preexec_fn=lambda: os.close(1)).wait(60) == 0


def test_a_narrow_terminal_truncates_no_url(framelex):
    framelex.run_command(
        "feeds", "add", "https://news.example/politics/europe/all-stories/latest.rss"
    )
    framelex.env |= {"COLUMNS": "80"}
    master_fd, slave_fd = pty.openpty()
    framelex.start_command("feeds", "list", stdout=slave_fd).wait(60)
    output = os.read(master_fd, 65536).decode()
    os.close(master_fd), os.close(slave_fd)
    assert "…" not in output and "latest.rss" in "".join(output.split())


def test_the_progress_bar_tracks_counted_text_and_not_read_text(framelex, tmp_path):
    news = write_jsonl(tmp_path / "news.jsonl", generate_documents(3))
    framelex.env |= {"TERM": "xterm", "NO_COLOR": "1"}
    master_fd, slave_fd = pty.openpty()
    feed_process = framelex.start_command("feed", news, "--workers", 0, stderr=slave_fd)
    output = b""
    while output.count(b"0 words") < 8:
        output += os.read(master_fd, 65536)
    feed_process.send_signal(signal.SIGINT)
    assert feed_process.wait(30) == 130
    os.close(master_fd), os.close(slave_fd)
    assert b"100%" not in output


def test_ctrl_c_during_the_first_compilation_leaves_nothing_running(populated, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "packages").symlink_to(get_cache_directory() / "packages")
    with Framelex(tmp_path / "data", FRAMELEX_CACHE=str(tmp_path / "cache")) as framelex:
        feed_process = framelex.start_command(
            "feed", write_jsonl(tmp_path / "news.jsonl", generate_documents(1))
        )
        wait_until(lambda: framelex.find_processes("fast.convert"))
        feed_process.send_signal(signal.SIGINT)
        feed_process.wait(30)
        wait_until(lambda: not framelex.find_processes(), 3)
