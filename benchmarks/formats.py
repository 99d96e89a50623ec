"""Measure the speed and peak memory of each reader, at two input sizes.

    python -m benchmarks.formats [FORMAT]...

The text is the benchmark news, or the bundled sample if that is missing, repeated as needed.
Each file is read in a process of its own. The run fails if the larger file is read at less than
half the speed of the smaller one, or needs over a quarter more memory.
"""

import bz2
import csv
import gzip
import html
import io
import json
import lzma
import multiprocessing
import sys
import tarfile
import time
import zipfile
from compression import zstd
from concurrent.futures import ProcessPoolExecutor
from itertools import batched, chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from benchmarks.corpus import get_news_path
from stream.sources.files import ReadOptions, read_documents
from stream.text.document import Document
from stream.text.splitting import split_document, split_sentences
from tests.harness import SAMPLE_DIRECTORY

MIN_SPEED_RATIO, MAX_MEMORY_RATIO = 0.5, 1.25
ITEMS_PER_FEED = 50


def read_texts(lang):
    path = get_news_path(lang)
    path = path if path.exists() else SAMPLE_DIRECTORY / f"{lang}.jsonl"
    return [d.text for d in read_documents(str(path), ReadOptions()) if isinstance(d, Document)]


def encode_json_lines(texts):
    return "".join(json.dumps({"text": t, "date": "2024-10-15"}) + "\n" for t in texts).encode()


def encode_csv(texts):
    file = io.StringIO()
    csv.writer(file).writerows([("date", "text"), *(("15.10.2024", text) for text in texts)])
    return file.getvalue().encode()


def encode_leipzig(texts):
    lines = chain.from_iterable(split_sentences(text, "en") for text in texts)
    return "".join(f"{number}\t{line}\n" for number, line in enumerate(lines)).encode()


def encode_page(text):
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
    menu = "<li><a href='/more'>More</a></li>" * 100
    return f"<html><body><nav>{menu}</nav><article>{paragraphs}</article></body></html>".encode()


def encode_feeds(texts):
    items = (f"<item><description>{html.escape(text)}</description></item>" for text in texts)
    for channel in map("".join, batched(items, ITEMS_PER_FEED, strict=False)):
        yield f"<rss><channel>{channel}</channel></rss>".encode()


def encode_warc(texts, record_type):
    file = io.BytesIO()
    writer = WARCWriter(file)
    for text in texts:
        if record_type == "response":
            headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
            data, options = encode_page(text), {"http_headers": headers}
        else:
            data, options = text.encode(), {"warc_content_type": "text/plain"}
        record = writer.create_warc_record(
            "https://example.org/", record_type, io.BytesIO(data), len(data), **options
        )
        writer.write_record(record)
    return file.getvalue()


def encode_zip(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("news.jsonl", data)
    return file.getvalue()


def encode_tar(data):
    entry = tarfile.TarInfo("news.jsonl")
    entry.size = len(data)
    return entry.tobuf() + data + bytes(-len(data) % 512 + 1024)


# Suffix: (article count of the smaller run, function from articles to file contents).
FORMATS = {
    "txt": (300, lambda texts: ["\n\n".join(texts).encode()]),
    "jsonl": (300, lambda texts: [encode_json_lines(texts)]),
    "json": (300, lambda texts: [json.dumps([{"text": t} for t in texts], indent=1).encode()]),
    "csv": (300, lambda texts: [encode_csv(texts)]),
    "sentences.txt": (300, lambda texts: [encode_leipzig(texts)]),
    "html": (20, lambda texts: map(encode_page, texts)),
    "rss": (100, encode_feeds),
    "warc.gz": (20, lambda texts: [encode_warc(texts, "response")]),
    "wet.gz": (300, lambda texts: [encode_warc(texts, "conversion")]),
    "jsonl.gz": (300, lambda texts: [gzip.compress(encode_json_lines(texts), 1)]),
    "jsonl.bz2": (300, lambda texts: [bz2.compress(encode_json_lines(texts))]),
    "jsonl.xz": (300, lambda texts: [lzma.compress(encode_json_lines(texts), preset=0)]),
    "jsonl.zst": (300, lambda texts: [zstd.compress(encode_json_lines(texts))]),
    "zip": (300, lambda texts: [encode_zip(encode_json_lines(texts))]),
    "tar": (300, lambda texts: [encode_tar(encode_json_lines(texts))]),
}


def measure_reader(directory):
    """Return the word count, the words per CPU second, and the peak memory in MB."""
    process = psutil.Process()
    word_count = peak_bytes = 0
    for index, document in enumerate(read_documents(directory, ReadOptions())):  # Also the warm-up.
        assert isinstance(document, Document), document
        word_count += len(document.text.split())
        if index % 20 == 0:
            peak_bytes = max(peak_bytes, process.memory_info().rss)
    start_time = time.process_time()
    for _ in read_documents(directory, ReadOptions()):
        pass
    return word_count, word_count / (time.process_time() - start_time), peak_bytes / 1e6


def measure_format(name, texts):
    with TemporaryDirectory() as directory:
        for number, data in enumerate(FORMATS[name][1](texts)):
            Path(directory, f"{number}.{name}").write_bytes(data)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
            return executor.submit(measure_reader, directory).result()


def report_splitting(lang):
    texts = read_texts(lang)[::4]
    split_document(Document(texts[0]))
    start_time = time.process_time()
    for text in texts:
        split_document(Document(text))
    seconds = time.process_time() - start_time
    word_count = sum(len(text.split()) for text in texts)
    print(f"split, {lang}: {1e6 * seconds / word_count:.2f} CPU µs per word")


def run_benchmark(names):
    texts = read_texts("en")
    failed_formats = []
    print(f"{'format':14}" + f"{'words':>10}{'words/s':>12}{'MB':>5}" * 2)
    for name in names or FORMATS:
        article_count = FORMATS[name][0]
        step = max(len(texts) // article_count, 1)
        sample_texts = list(islice(cycle(texts[::step]), article_count))
        small, large = measure_format(name, sample_texts), measure_format(name, 10 * sample_texts)
        print(f"{name:14}" + ("{:10,}{:12,.0f}{:5.0f}" * 2).format(*small, *large))
        if large[1] < MIN_SPEED_RATIO * small[1] or large[2] > MAX_MEMORY_RATIO * small[2]:
            failed_formats.append(name)
    for lang in ("en", "de"):
        report_splitting(lang)
    return f"Slower or larger with size: {', '.join(failed_formats)}" if failed_formats else 0


if __name__ == "__main__":
    sys.exit(run_benchmark(sys.argv[1:]))
