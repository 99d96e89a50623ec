import gzip
import shutil
import subprocess
import sys
from compression import zstd

import msgpack
import pytest

from stream.brokers import messages
from stream.text.document import Document
from tests.compatibility import fixtures
from tests.sources.helpers import ENGLISH, create_zip, read_results, read_texts, write_file


@pytest.fixture
def data_directory(tmp_path):
    directory = tmp_path / "news" / "data"
    fixtures.extract_store("archived", directory)
    for name in ("d7950b0a.manifest", "archive/d7950b0a.manifest"):
        write_file(directory, name, "It lists the files of a store.")
    return directory


@pytest.fixture(params=["rebuild", "restore"])
def store_file(request, data_directory):
    """An archive file or a backup, and the command that reads it."""
    [archive_file] = data_directory.glob("archive/*.zst")
    path = archive_file if request.param == "rebuild" else fixtures.BACKUP
    return path, f"`framelex {request.param}`"


@pytest.mark.parametrize("options", [{}, {"format": "text", "encoding": "utf-8"}])
def test_a_store_file_is_rejected_in_any_form(tmp_path, store_file, options):
    path, command = store_file
    data = path.read_bytes()
    write_file(tmp_path, f"directory/{path.name}", data)
    for copy in (
        path,
        tmp_path / "directory",
        write_file(tmp_path, "renamed.txt", data),
        write_file(tmp_path, "decompressed.txt", zstd.decompress(data)),
        write_file(tmp_path, "recompressed.gz", gzip.compress(data)),
        write_file(tmp_path, "files.zip", create_zip({path.name: data})),
    ):
        documents, [problem] = read_results(copy, **options)
        assert documents == [] and command in problem.detail, copy


def test_a_store_file_is_rejected_on_standard_input(store_file):
    path, command = store_file
    program = (
        "from stream.sources.files import *\n"
        "[problem] = read_documents('-', ReadOptions()); print(problem.detail)"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], input=path.read_bytes(), capture_output=True, check=True
    )
    assert command in result.stdout.decode()


@pytest.mark.parametrize("sentence_count", [1, 100, 10_000])
def test_a_message_of_any_size_is_recognized(tmp_path, sentence_count):
    message = messages.DocumentBatch("a/0", "live", (), [Document(ENGLISH * sentence_count)], {})
    documents, [problem] = read_results(
        write_file(tmp_path, "a", msgpack.packb(messages.pack_message(message)))
    )
    assert (documents, problem.reason) == ([], "framelex file")


@pytest.mark.parametrize("has_redis", [True, False])
def test_a_data_directory_among_the_news_is_skipped(tmp_path, data_directory, has_redis):
    if not has_redis:
        shutil.rmtree(data_directory / "redis")
    write_file(data_directory, "archive/2024.txt", ENGLISH)
    write_file(data_directory.parent, "today.txt", ENGLISH)
    assert read_texts(data_directory) == [ENGLISH]
    assert read_texts(data_directory.parent) == [ENGLISH] * 2
    for archive_format in ("zip", "tar"):
        path = shutil.make_archive(tmp_path / "copy", archive_format, data_directory.parent)
        assert read_texts(path) == [ENGLISH] * 2


@pytest.mark.parametrize("name", [".", "archive", "redis"])
def test_a_data_directory_without_news_is_rejected(data_directory, name):
    documents, [problem] = read_results(data_directory / name)
    assert documents == [] and "`framelex rebuild`" in problem.detail


@pytest.mark.parametrize(
    ("data", "options", "name"),
    [
        (b"%PDF-1.4\nIt is a paper.", {}, "PDF"),
        (b"%PDF-1.4\nIt is a paper.", {"format": "text"}, "PDF"),
        (b"{\\rtf1 It is a letter.}", {}, "RTF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), {}, "Microsoft Office"),
        (b"PAR1" + bytes(100), {}, "Parquet"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(100), {}, "7-Zip"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), {}, "PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_binary_format_is_named(tmp_path, data, options, name):
    documents, [problem] = read_results(write_file(tmp_path, "news.txt", data), **options)
    assert (documents, problem.reason) == ([], "unknown format")
    assert name in problem.detail
