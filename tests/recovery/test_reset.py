"""After `reset`, no text remains, and none is counted again."""

import shutil
import subprocess

import httpx

from tests.harness import FAULT_INJECTION, Framelex, wait_until
from tests.recovery.inspection import find_files_with_text, get_archive_files, get_lemmas
from tests.synthetic_news import generate_uses

TEXT = "Mitarbeitern"


def test_no_file_holds_text_afterwards(fed):
    [path] = get_archive_files(fed)
    shutil.copy(path, path.with_stem(f"{path.stem}-unlisted"))  # As after a killed worker.
    assert len(find_files_with_text(fed.data_directory, TEXT)) == 3
    fed.env["FRAMELEX_YES"] = "1"
    fed.run_command("reset", status=1)
    assert fed.get_status()["documents"] == 300
    fed.run_command("reset", "--yes")
    assert (
        find_files_with_text(fed.data_directory, TEXT) == [] and fed.get_status()["documents"] == 0
    )
    fed.run_command("doctor")


def test_a_lost_store_is_deleted(fed):
    shutil.rmtree(fed.data_directory / "redis")
    fed.run_command("reset", "--yes")
    assert (
        find_files_with_text(fed.data_directory, TEXT) == [] and fed.get_status()["documents"] == 0
    )


def test_a_killed_reset_is_noticed_and_can_be_repeated(external, later_news, redis_url):
    external.run_command("feed", later_news)
    variables = FAULT_INJECTION | {"INJECTED_FAULT": "kill in reset", "FRAMELEX_REDIS": redis_url}
    with Framelex(external.data_directory, **variables) as faulty:
        faulty.run_command("reset", "--yes", status=-9)
    assert "half emptied" in external.run_command("export", status=1).stderr
    external.run_command("reset", "--yes")
    assert find_files_with_text(external.data_directory, "towns") == []


def test_another_data_directory_is_refused(external, later_news, tmp_path):
    external.run_command("feed", later_news)
    result = external.run_command("reset", "--yes", "--data", tmp_path / "other", status=1)
    assert "would stay on disk" in result.stderr and "account" in get_lemmas(external)
    external.run_command("reset", "--yes")
    assert get_archive_files(external) == []


def test_a_running_service_goes_on_with_an_empty_store(fed):
    _, url = fed.start_service("--workers", 1, stderr=subprocess.DEVNULL)
    fed.run_command("reset", "--yes")
    assert httpx.post(f"{url}/v1/documents", json=generate_uses("bet on")).status_code == 202
    wait_until(lambda: "bet" in get_lemmas(fed))
    fed.run_command("rebuild", "--yes")
    assert (
        fed.get_status()["documents"] == 30 and find_files_with_text(fed.data_directory, TEXT) == []
    )
