"""What release 0.1.0 stored still opens, and what it documented still exists."""

import httpx
import pytest
import typer

from stream.cli.main import app
from tests.compatibility import fixtures
from tests.compatibility.create_fixture import describe_options, describe_store
from tests.harness import get_exact_fields, write_jsonl
from tests.synthetic_news import generate_uses


def assert_store_equals(framelex, expected):
    actual = describe_store(framelex)
    for description in (actual, expected):
        description["status"].pop("backlog_still_seconds", None)
    assert actual == expected


@pytest.mark.parametrize("name", ["archived", "unarchived"])
def test_a_data_directory_opens_whole_and_accepts_more_text(framelex, tmp_path, name):
    expected = fixtures.extract_store(name, framelex.data_directory)
    assert_store_equals(framelex, expected)
    framelex.run_command("feed", write_jsonl(tmp_path / "more.jsonl", generate_uses("bet on", 7)))
    added_count = 7 + fixtures.QUEUED_DOCUMENT_COUNT * (name == "archived")
    assert framelex.get_status()["documents"] == expected["status"]["documents"] + added_count


def test_a_backup_is_restored_whole(framelex):
    framelex.run_command("restore", fixtures.BACKUP)
    assert_store_equals(framelex, fixtures.EXPECTED["archived"])


def test_the_archive_is_counted_again_with_its_methods_and_level(framelex):
    fixtures.extract_store("archived", framelex.data_directory)
    framelex.run_command("feed", "-")
    before = [
        get_exact_fields(framelex.export_entries("--method", method))
        for method in ("default", "brent")
    ]
    framelex.run_command("rebuild", "--yes")
    assert [
        get_exact_fields(framelex.export_entries("--method", name)) for name in ("default", "brent")
    ] == before
    assert all(before) and "account" in {entry[1] for entry in before[0]}


def test_every_option_keeps_its_flag_and_variable():
    current = describe_options(typer.main.get_command(app))
    for command, options in fixtures.read_json("options").items():
        for flags, option in options.items():
            if flags in ("--yes -y", "--force"):
                option["variable"] = None
            assert current[command][flags] == option, (command, flags)


def test_the_openapi_description_keeps_every_operation_and_schema(framelex):
    _, url = framelex.start_service()
    current, released = httpx.get(f"{url}/openapi.json").json(), fixtures.read_json("openapi")
    for path, operations in released["paths"].items():
        assert current["paths"][path] == operations
    for name, schema in released["components"]["schemas"].items():
        assert current["components"]["schemas"][name] == schema


def test_doctor_keeps_the_names_of_its_checks(framelex):
    names = [finding["check"] for finding in framelex.run_json_command("doctor", "--json")]
    assert names[:5] == ["redis", "store", "durability", "space", "broker"]
    assert names[5:] == ["backlog", "failed", "counts", "archive", "feeds"]
