"""A Redis that is gone, rolled back or damaged is noticed, and the store comes back."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.compatibility import fixtures
from tests.harness import fetch_server_program, get_exact_fields, wait_until
from tests.recovery.inspection import (
    get_append_only_file,
    get_archive_files,
    get_lemmas,
    read_state,
    truncate_file,
    zero_middle,
)

LOSSES = {
    "directory deleted": lambda framelex: shutil.rmtree(framelex.data_directory / "redis"),
    "log halved": lambda framelex: truncate_file(get_append_only_file(framelex)),
    "log without its end": lambda framelex: truncate_file(get_append_only_file(framelex), 0.995),
    "zeros in the log": lambda framelex: get_append_only_file(framelex).write_bytes(
        bytes(4096) + get_append_only_file(framelex).read_bytes()[4096:]
    ),
    "log deleted": lambda framelex: get_append_only_file(framelex).unlink(),
    "snapshot halved": lambda framelex: truncate_file(
        next(framelex.data_directory.rglob("*.base.rdb"))
    ),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_loss_is_refused_until_a_rebuild_brings_everything_back(fed, later_news, loss):
    before = read_state(fed)
    LOSSES[loss](fed)
    for words in (["export"], ["feed", later_news], ["doctor"]):
        result = fed.run_command(*words, status=1)
        assert "framelex rebuild --yes" in result.stdout + result.stderr
    fed.run_command("rebuild", "--yes")
    assert read_state(fed) == before
    fed.run_command("doctor")


@pytest.mark.parametrize("loss", ["directory deleted", "log halved", "zeros in the log"])
def test_a_restore_and_a_catch_up_bring_everything_back(fed, later_news, tmp_path, loss):
    fed.run_command("backup", tmp_path / "backup")
    entries_at_backup = get_exact_fields(fed.export_entries())
    fed.run_command("feed", later_news)
    before = read_state(fed)
    LOSSES[loss](fed)
    fed.run_command("restore", tmp_path / "backup", "--yes")
    assert (get_exact_fields(fed.export_entries()), fed.get_status()["documents"]) == (
        entries_at_backup,
        300,
    )
    fed.run_command("rebuild", "--catch-up")
    assert read_state(fed) == before
    fed.run_command("doctor")


def test_a_catch_up_completes_a_store_that_was_rolled_back(fed):
    before = read_state(fed)
    LOSSES["log halved"](fed)
    fed.run_command("rebuild", "--catch-up")
    assert read_state(fed) == before


def test_zeros_after_the_log_lose_nothing(fed):
    before = read_state(fed)
    with get_append_only_file(fed).open("ab") as file:
        file.write(bytes(100_000))
    assert read_state(fed) == before


def test_a_snapshot_that_crashes_redis_counts_as_damaged(fed):
    path = next(fed.data_directory.rglob("*.base.rdb"))
    path.write_bytes(path.read_bytes()[:60] + bytes(9) + path.read_bytes()[69:])
    assert "cannot load its files" in fed.run_command("status", status=1).stderr


def test_damaged_files_are_moved_only_after_confirmation(fed):
    zero_middle(path := next(fed.data_directory.rglob("*.base.rdb")))
    fed.run_command("rebuild", input="n\n", status=1)
    assert path.exists()


def test_the_level_models_exclusions_and_feeds_come_back(framelex, news, later_news):
    framelex.run_command("feed", news, later_news, "--level", 0.001, "--model", "de=sm")
    framelex.run_command("rebuild", "--yes", "--without", "later")
    framelex.run_command("feeds", "add", "https://ann:secret@news.example/feed", "--every", "2h")
    framelex.run_command("feeds", "pause", "all")

    def describe_store():
        feeds = framelex.run_json_command("feeds", "list", "--json")
        return read_state(framelex), framelex.get_status()["made_by"], feeds

    before = describe_store()
    shutil.rmtree(framelex.data_directory / "redis")
    framelex.run_command("rebuild", "--yes")
    assert describe_store() == before and "de_core_news_sm" in before[1]["default:de"]


def test_the_loss_of_a_store_without_an_archive_is_noticed(framelex, later_news):
    framelex.run_command("feed", later_news, "--no-archive")
    assert not (framelex.data_directory / "archive").exists()
    LOSSES["log halved"](framelex)
    assert "rolled back" in framelex.run_command("export", status=1).stderr
    assert "--no-archive" in framelex.run_command("rebuild", "--yes", status=1).stderr
    assert "Feed it again" in framelex.run_command("rebuild", "--catch-up", status=1).stderr
    framelex.run_command("feed", later_news, "--no-archive")
    assert "account" in get_lemmas(framelex)


def test_a_format_1_archive_without_its_redis_is_rebuilt(framelex):
    expected = fixtures.extract_store("archived", framelex.data_directory)
    shutil.rmtree(framelex.data_directory / "redis")
    assert "rebuild" in framelex.run_command("status", status=1).stderr
    assert "--force" in framelex.run_command("reset", "--yes", status=1).stderr
    framelex.run_command("rebuild", "--yes", "--level", 0.01)
    assert get_exact_fields(framelex.export_entries()) == get_exact_fields(
        expected["entries"]["default"]
    )


def test_a_service_stops_when_its_redis_is_emptied(external, store, later_news):
    external.run_command("feed", later_news)
    before = read_state(external)
    server, _ = external.start_service("--workers", 1, stderr=subprocess.PIPE)
    store.redis.flushall()
    assert "framelex rebuild" in server.communicate(timeout=60)[1] and server.returncode == 1
    wait_until(lambda: not external.find_processes())
    external.run_command("rebuild", "--yes")
    assert read_state(external) == before


def test_a_redis_at_a_new_address_gets_a_copy_of_the_archive(fed, redis_url):
    before, files = read_state(fed), get_archive_files(fed)
    fed.run_command("rebuild", "--yes", "--redis", redis_url)
    assert read_state(fed, "--redis", redis_url) == before
    assert "still holds 1 file" in fed.run_command("reset", "--yes", "--redis", redis_url).stderr
    assert get_archive_files(fed) == files
    fed.run_command("doctor")


def test_an_older_redis_on_the_path_is_passed_over(fed):
    before, program = read_state(fed), fetch_server_program("redis-server", "7.0")
    fed.env["PATH"] = f"{Path(program).parent}:{fed.env['PATH']}"
    assert read_state(fed) == before
    fed.env["FRAMELEX_REDIS_SERVER"] = program
    assert "is older than" in fed.run_command("rebuild", "--yes", status=1).stderr
    del fed.env["FRAMELEX_REDIS_SERVER"]
    assert read_state(fed) == before
