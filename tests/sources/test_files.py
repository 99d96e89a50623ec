import bz2
import gzip
import io
import json
import lzma
import os
import random
import subprocess
import sys
import tarfile
from compression import zstd
from concurrent.futures import ThreadPoolExecutor

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from framelex.errors import FramelexError
from stream.sources.files import ReadOptions, get_total_size, read_documents
from stream.text.splitting import split_document
from tests.sources.helpers import (
    ENGLISH,
    GERMAN,
    create_article_page,
    create_page,
    create_zip,
    read_results,
    read_sentences,
    read_texts,
    read_valid_documents,
    write_file,
)

CONTENTS = {
    "news.txt": f"{GERMAN}\n\n{ENGLISH}\n",
    "news.jsonl": "".join(
        json.dumps({"text": t}, ensure_ascii=False) + "\n" for t in (GERMAN, ENGLISH)
    ),
    "news.tsv": f"id\ttext\n1\t{GERMAN}\n2\t{ENGLISH}\n",
    "sentences.txt": f"1\t{GERMAN}\n2\t{ENGLISH}\n",
}


def create_tar(files):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman"]
)
def test_encodings_and_newlines_are_detected(tmp_path, name, newline, encoding):
    data = CONTENTS[name].replace("\n", newline).encode(encoding)
    assert read_sentences(write_file(tmp_path, name, data)) == [GERMAN, ENGLISH]


def test_an_invalid_byte_does_not_change_the_detected_encoding(tmp_path):
    data = GERMAN.encode() + " Sie sitzen im Café.".encode("cp1252")
    assert read_sentences(write_file(tmp_path, "news.txt", data)) == [GERMAN, "Sie sitzen im Café."]


def test_an_invalid_byte_leaves_the_document_text_intact(tmp_path):
    data = GERMAN.encode() + " Café".encode("cp1252")
    assert read_texts(write_file(tmp_path, "news.txt", data)) == [f"{GERMAN} Café"]


def test_the_encoding_option_is_applied(tmp_path):
    path = write_file(tmp_path, "news.txt", "It costs 5 €.".encode("iso-8859-15"))
    assert read_texts(path, encoding="iso-8859-15") == ["It costs 5 €."]


@pytest.mark.parametrize(
    "option", [{"encoding": "klingon"}, {"encoding": "hex"}, {"format": "pdf"}, {"lang": "fr"}]
)
def test_an_invalid_option_is_rejected(option):
    with pytest.raises(FramelexError, match=next(iter(option.values()))):
        ReadOptions(**option)


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_compression_is_detected_by_content(tmp_path, name, compress):
    data = CONTENTS[name].encode()
    path = write_file(tmp_path, name, compress(data[:50]) + compress(data[50:]))
    assert read_sentences(path) == [GERMAN, ENGLISH]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_a_truncated_file_yields_its_complete_lines_and_a_problem(tmp_path, compress):
    data = CONTENTS["sentences.txt"].encode() * 20
    path = write_file(tmp_path, "news.gz", compress(data + b"3\tIt ra") + compress(data)[:-30])
    documents, [problem] = read_results(path)
    assert [document.text for document in documents[:40]] == [GERMAN, ENGLISH] * 20
    assert problem.reason == "unreadable file"


@pytest.mark.parametrize("create_archive", [create_zip, create_tar])
def test_nested_archives_are_read_without_ignored_members(tmp_path, create_archive):
    files = {
        "./a/one.txt.gz": gzip.compress(GERMAN.encode()),
        "a/.hidden": b"It is hidden.",
        "a/deu_news_2020_10K-words.txt": b"1\tder\t50\n2\tdie\t40\n",
        "a/logo.png": b"\x89PNG\r\n\x1a\n" + bytes(100),
        "inner.zip": create_zip({"two.txt": ENGLISH}),
    }
    documents, [problem] = read_results(write_file(tmp_path, "news", create_archive(files)))
    assert [(result.source, result.text) for result in documents] == [
        ("one.txt", GERMAN),
        ("two.txt", ENGLISH),
    ]
    assert (problem.location, problem.reason) == (f"{tmp_path}/news/a/logo.png", "unknown format")


def test_excessive_archive_depth_is_rejected(tmp_path):
    data = ENGLISH.encode()
    for _ in range(20):
        data = gzip.compress(data)
    assert [problem.reason for problem in read_results(write_file(tmp_path, "news", data))[1]] == [
        "too large"
    ]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("photo.txt", random.Random(1).randbytes(5000)),
        ("paper.pdf", b"%PDF-1.4\nIt is a paper."),
        ("script.py", b"def main(args):\n    return args[0] + 1\n"),
        ("data.xml", b"<?xml version='1.0'?><rows><row>It rained.</row></rows>"),
        ("news.xlsx", create_zip({"[Content_Types].xml": "<a/>", "sheet.txt": ENGLISH})),
        ("news.zip", create_zip({"news.txt": ENGLISH})[:-30]),
        ("notice.html", create_page("<p>We use cookies to improve your visit.</p>").encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsupported_file_is_reported(tmp_path, name, data):
    documents, [problem] = read_results(write_file(tmp_path, name, data))
    assert (documents, problem.location) == ([], str(tmp_path / name))


@pytest.mark.parametrize("name", ["news.txt", "corpus.en"])
@pytest.mark.parametrize(
    "start", ["Body, mind and soul", "[Update] It rained", "1,000 came", "{sic}"]
)
def test_prose_is_detected_as_plain_text(tmp_path, name, start):
    text = f"{start}\n" + f"{ENGLISH}\n" * 5
    assert read_texts(write_file(tmp_path, name, text)) == [text]


def test_a_directory_is_read_in_order_with_progress(tmp_path):
    for name in ("b/2.txt", "b/.git/3.txt", "a.txt", ".4.txt"):
        write_file(tmp_path, name, ENGLISH)
    write_file(tmp_path, "c.zip", create_zip({"5.txt": ENGLISH}))
    (tmp_path / "b/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    byte_counts = []
    results = read_documents(str(tmp_path), ReadOptions(lang="en"), byte_counts.append)
    assert [(result.source, result.lang) for result in results] == [
        ("a.txt", "en"),
        ("2.txt", "en"),
        ("5.txt", "en"),
    ]
    assert sum(byte_counts) == get_total_size([str(tmp_path)])
    assert get_total_size(["-"]) is None


def test_a_missing_file_is_a_problem(tmp_path):
    [problem] = read_results(tmp_path / "gone.txt")[1]
    assert (problem.reason, problem.detail) == ("unreadable file", "No such file or directory.")


@pytest.mark.parametrize("content", ["", "id,text\n", "[[], []]"])
def test_a_file_without_records_is_a_counted_skip(tmp_path, content):
    [document] = read_valid_documents(write_file(tmp_path, "news.csv", content))
    assert split_document(document).skipped == {"empty": 1}


@pytest.mark.parametrize("separator", [" ", "\n", "\n\n"])
def test_long_text_is_split_at_sentence_boundaries(tmp_path, separator):
    expected = [f"Trader Zq{number} relies on Dr. Lee." for number in range(20_000)]
    path = write_file(tmp_path, "news.txt", separator.join(expected))
    assert max(map(len, read_texts(path))) <= 100_000
    assert read_sentences(path) == expected


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u202f", "&nbsp;"], ids=ascii)
def test_space_variants_do_not_hide_a_change_of_language(tmp_path, space):
    content = "\n\n".join([ENGLISH, GERMAN, GERMAN]).replace(" ", space)
    assert read_sentences(write_file(tmp_path, "news.txt", content)) == [ENGLISH, GERMAN, GERMAN]


def test_markup_is_removed_from_numbered_sentences(tmp_path):
    path = write_file(tmp_path, "sentences.txt", f"1\t<b>{ENGLISH}</b>\n2\t{GERMAN}\n")
    assert read_texts(path) == [ENGLISH, GERMAN]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Po\x1bst", ENGLISH),
        ("news.csv", f"text\tsource\n{ENGLISH}\tPo\x07st\n"),
        ("news.rss", "<rss><channel><title>Po\x7fst</title><item><title>Hi</title></item></rss>"),
    ],
)
def test_control_characters_are_removed_from_the_source(tmp_path, name, content):
    assert [
        document.source for document in read_valid_documents(write_file(tmp_path, name, content))
    ] == ["Post"]


def test_xhtml_is_read_as_html(tmp_path):
    path = write_file(tmp_path, "news.xml", f'<?xml version="1.0"?>{create_article_page()}')
    assert read_texts(path)[0].count(GERMAN) == 5


def test_a_saved_feed_yields_its_items(tmp_path):
    item = f"<item><link>https://example.org/1</link><description>{ENGLISH}</description></item>"
    [document] = read_valid_documents(
        write_file(tmp_path, "news.xml", f"<rss><channel>{item}</channel></rss>")
    )
    assert (document.text, document.source) == (ENGLISH, "example.org")


def create_warc(*responses):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=False)
    for status, media_type, body in responses:
        headers = StatusAndHeaders(status, [("Content-Type", media_type)], protocol="HTTP/1.1")
        data = body.encode()
        record = writer.create_warc_record(
            "https://example.org/1", "response", io.BytesIO(data), len(data), http_headers=headers
        )
        writer.write_record(record)
    return file.getvalue()


def test_a_warc_file_yields_its_articles(tmp_path):
    news = ("200 OK", "text/html", create_article_page())
    data = create_warc(
        news, ("404 Gone", "text/html", create_article_page()), ("200 OK", "image/png", "x"), news
    )
    documents, [problem] = read_results(write_file(tmp_path, "crawl.warc", data[:-200]))
    assert [(result.source, result.text.count(GERMAN)) for result in documents] == [
        ("example.org", 5)
    ]
    assert "record 4" in problem.location


@pytest.mark.parametrize(
    "lines",
    [
        [f"{ENGLISH}\n", f"{GERMAN}\n"],
        CONTENTS["news.jsonl"].splitlines(keepends=True),
        CONTENTS["sentences.txt"].splitlines(keepends=True),
        [f"id\ttext\n1\t{ENGLISH}\n", f"2\t{GERMAN}\n"],
        ["Council backs plan\n", "Many towns rely\non volunteers.\n"],
    ],
    ids=["text", "JSON Lines", "Leipzig", "table", "headline and wrapped text"],
)
def test_a_pipe_yields_each_document_before_eof(tmp_path, lines):
    os.mkfifo(path := tmp_path / "pipe")
    results = read_documents(str(path), ReadOptions())
    with ThreadPoolExecutor(1) as reader, path.open("r+b", buffering=0) as pipe:
        for line in lines:
            pipe.write(line.encode())
            document = reader.submit(next, results).result(timeout=30)
            assert len(split_document(document).sentences) == 1
            assert document.text[-10:].strip() in line


def test_compressed_standard_input_is_read():
    program = (
        "from stream.sources.files import *\n"
        "print(*(document.source for document in read_documents('-', ReadOptions())))"
    )
    data = gzip.compress(CONTENTS["news.jsonl"].encode())
    result = subprocess.run(
        [sys.executable, "-c", program], input=data, capture_output=True, check=True
    )
    assert result.stdout.split() == [b"stdin", b"stdin"]
