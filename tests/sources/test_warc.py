import gzip
import zlib
from compression import zstd

import brotli
import pytest

from stream.text import limits
from tests.sources.helpers import (
    GERMAN,
    create_article_page,
    measure_peak_bytes,
    read_results,
    read_sentences,
    write_file,
)
from tests.sources.warc_records import create_conversion, create_response

PAGE = create_article_page().encode()
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=4),
    "zstd": zstd.compress,
    "gzip, BR": lambda data: brotli.compress(gzip.compress(data), quality=4),
}


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("encoding", COMPRESSORS)
def test_content_encodings_are_decoded(tmp_path, encoding, is_chunked):
    body, headers = COMPRESSORS[encoding](PAGE), f"Content-Encoding: {encoding}\r\n"
    if is_chunked:
        body = b"9\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (body[:9], len(body) - 9, body[9:])
        headers += "Transfer-Encoding: Chunked\r\n"
    sentences = read_sentences(write_file(tmp_path, "crawl.warc", create_response(body, headers)))
    assert sentences == read_sentences(write_file(tmp_path, "page.html", PAGE))


def test_a_page_that_the_crawler_decompressed_is_read(tmp_path):
    record = create_response(PAGE, "Content-Encoding: br\r\nTransfer-Encoding: chunked\r\n")
    sentences = read_sentences(write_file(tmp_path, "crawl.warc", record))
    assert sentences == read_sentences(write_file(tmp_path, "page.html", PAGE))


@pytest.mark.parametrize("encoding", COMPRESSORS)
def test_a_decompression_bomb_skips_only_its_record(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(limits, "MAX_PAGE_BYTES", limits.MEBIBYTE)
    body = COMPRESSORS[encoding](bytes(64 * limits.MEBIBYTE))
    bomb = create_response(body, f"Content-Encoding: {encoding}\r\n")
    path = write_file(tmp_path, "crawl.warc", bomb + create_response(PAGE))
    documents, [problem] = read_results(path)
    assert (documents[0].text.count(GERMAN), problem.reason) == (5, "too large")
    _, peak_bytes = measure_peak_bytes(lambda: read_results(path))
    assert peak_bytes < 16 * limits.MEBIBYTE


def test_a_corrupt_payload_is_reported(tmp_path):
    record = create_response(b"\x01corrupt", "Content-Encoding: zstd\r\n")
    documents, [problem] = read_results(write_file(tmp_path, "crawl.warc", record))
    assert (documents, problem.reason) == ([], "unreadable file")
    assert "zstd" in problem.detail


@pytest.mark.parametrize(
    ("http_headers", "warc_headers"),
    [
        ("", "WARC-Truncated: length\r\n"),
        ("", "WARC-Segment-Number: 1\r\n"),
        ("Content-Length: 99999\r\n", ""),
    ],
)
def test_the_incomplete_sentence_of_a_truncated_page_is_dropped(
    tmp_path, http_headers, warc_headers
):
    body = PAGE.replace(b"</article></body></html>", b"<p>Es regnet oft. Die Pendler warten a")
    record = create_response(body, http_headers, warc_headers)
    expected = [*read_sentences(write_file(tmp_path, "page.html", PAGE)), "Es regnet oft."]
    assert read_sentences(write_file(tmp_path, "crawl.warc", record)) == expected


def test_a_truncated_gzip_stream_gives_its_complete_sentences(tmp_path):
    expected = [f"Town {index} relies on volunteers." for index in range(500)]
    body = gzip.compress(f"<html><body><article><p>{' '.join(expected)}".encode())[:-200]
    record = create_response(body, "Content-Encoding: gzip\r\n", "WARC-Truncated: time\r\n")
    sentences = read_sentences(write_file(tmp_path, "crawl.warc", record))
    assert len(sentences) > 300 and sentences == expected[: len(sentences)]


@pytest.mark.parametrize(
    ("headers", "sentence_count"), [("WARC-Truncated: length\r\n", 1), ("", 2)]
)
def test_only_a_truncated_text_record_loses_its_last_words(tmp_path, headers, sentence_count):
    expected = ["Many towns rely on volunteers.", "The crew waited for"]
    record = create_conversion("\n".join(expected).encode(), headers)
    assert read_sentences(write_file(tmp_path, "crawl.wet", record)) == expected[:sentence_count]
