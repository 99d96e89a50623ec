"""Damage to the archive is noticed, refused and repairable."""

import json
import random
import shutil
import zlib

import pytest

from counters.store.ledger import Ledger
from stream.archive.integrity import verify_archive
from stream.archive.records import encode_record, read_records
from stream.archive.writer import ArchiveWriter
from stream.text.document import Document
from tests.compatibility import fixtures
from tests.harness import write_jsonl
from tests.recovery.inspection import get_archive_files, read_state, truncate_file, zero_middle
from tests.synthetic_news import generate_documents


def drop_last_record(path):
    *_, last = read_records(path)
    path.write_bytes(path.read_bytes()[: last.start])


def delete_file(path):
    path.unlink()


def assert_damage_is_refused(framelex, tmp_path):
    for words in (["doctor"], ["backup", tmp_path / "backup"], ["rebuild", "--yes"]):
        result = framelex.run_command(*words, status=1)
        assert "is damaged" in result.stdout + result.stderr
    assert not (tmp_path / "backup").exists()


def test_the_manifest_describes_each_file(fed):
    [path], [manifest_path] = (
        get_archive_files(fed),
        (fed.data_directory / "archive").glob("*.manifest"),
    )
    manifest, content = json.loads(manifest_path.read_text()), path.read_bytes()
    entry = {"length": len(content), "crc32": zlib.crc32(content), "document_count": 300}
    assert path.name.startswith(manifest["store_id"]) and manifest["files"] == {path.name: entry}


@pytest.mark.parametrize("damage", [truncate_file, drop_last_record, zero_middle, delete_file])
def test_damage_is_refused_until_the_originals_are_fed_again(fed, tmp_path, damage):
    before = read_state(fed)
    damage(get_archive_files(fed)[0])
    assert_damage_is_refused(fed, tmp_path)
    assert read_state(fed) == before
    fed.run_command(
        "feed", write_jsonl(tmp_path / "reordered.jsonl", generate_documents(300)[::-1])
    )
    fed.run_command("doctor")
    fed.run_command("rebuild", "--yes")
    assert read_state(fed)[1] == before[1] and fed.get_status()["sentences"] == 3000


def test_feeding_repairs_a_truncated_file_before_any_check_has_run(fed, news):
    before = read_state(fed)
    truncate_file(get_archive_files(fed)[0])
    fed.run_command("feed", news)
    fed.run_command("rebuild", "--yes")
    assert read_state(fed) == before


def test_a_backup_repairs_a_damaged_file(fed, tmp_path):
    fed.run_command("backup", tmp_path / "backup")
    [path] = get_archive_files(fed)
    content = path.read_bytes()
    zero_middle(path)
    fed.run_command("restore", tmp_path / "backup", "--yes")
    assert path.read_bytes() == content
    fed.run_command("doctor")


def test_force_keeps_every_intact_record(fed, tmp_path):
    [path] = get_archive_files(fed)
    first, *others = read_records(path)
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    fed.run_command("backup", tmp_path / "backup", "--force")
    fed.run_command("rebuild", "--yes", "--force")
    assert others and fed.get_status()["documents"] == 300 - len(first.documents)
    fed.run_command("doctor")


def test_an_incomplete_last_write_is_no_damage(fed):
    [path], before = get_archive_files(fed), read_state(fed)
    path.write_bytes(path.read_bytes() + path.read_bytes()[:500])
    fed.run_command("doctor")
    fed.run_command("rebuild", "--yes")
    assert read_state(fed) == before


def test_damage_is_noticed_without_redis(fed):
    truncate_file(get_archive_files(fed)[0])
    shutil.rmtree(fed.data_directory / "redis")
    assert "is damaged" in fed.run_command("rebuild", "--yes", status=1).stderr
    assert "rebuild" in fed.run_command("export", status=1).stderr


def test_a_truncated_file_of_format_1_is_noticed_and_repaired(framelex, tmp_path):
    fixtures.extract_store("archived", framelex.data_directory)
    truncate_file(get_archive_files(framelex)[0])
    assert_damage_is_refused(framelex, tmp_path)
    originals = write_jsonl(tmp_path / "news.jsonl", fixtures.EXPECTED["documents"])
    framelex.run_command("feed", originals, "--method", "default", "--method", "brent")
    framelex.run_command("rebuild", "--yes")
    assert framelex.get_status()["sentences"] == 230 + fixtures.QUEUED_DOCUMENT_COUNT


def test_every_truncation_and_every_changed_byte_is_noticed(store, tmp_path):
    writer, generator = ArchiveWriter(store, store.get_id(), tmp_path), random.Random(0)
    for index, record in enumerate(generate_documents(5)):
        batch = [Document(record["text"])]
        writer.write_record(*encode_record(f"job/{index}", "live", ["default"], batch, {}), batch)
    [path] = (tmp_path / "archive").iterdir()
    content, entries = path.read_bytes(), Ledger(store).get_entries()
    assert not verify_archive(store, tmp_path).damaged_files
    for offset in generator.sample(range(len(content)), 40):
        changed = content[:offset] + bytes([content[offset] ^ 0xFF]) + content[offset + 1 :]
        for damaged_content in (content[:offset], changed):
            path.write_bytes(damaged_content)
            assert list(verify_archive(store, tmp_path).damaged_files) == [path.name]
            assert Ledger(store).get_entries() == entries
