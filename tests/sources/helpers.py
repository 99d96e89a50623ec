"""Sample text and helpers for the tests of the readers."""

import io
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from stream.sources.files import ReadOptions, read_documents
from stream.text.document import Document, Problem
from stream.text.splitting import split_document

SHARED_DIRECTORY = Path(__file__).parents[2].parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED_DIRECTORY.is_dir(), reason="../shared is absent")

GERMAN = 'Die Bürger warten auf den Zug, der nicht kommt; "das ist kein Spaß", sagte Müller.'
ENGLISH = "Many towns rely on volunteers, and they don't complain."


def read_results(path, **options):
    """Return the documents and the problems."""
    results = list(read_documents(str(path), ReadOptions(**options)))
    return (
        [result for result in results if isinstance(result, Document)],
        [result for result in results if isinstance(result, Problem)],
    )


def write_file(directory, name, content):
    path = directory / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def create_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def measure_peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def read_valid_documents(path, **options):
    documents, problems = read_results(path, **options)
    assert problems == [], problems
    return documents


def read_texts(path, **options):
    return [document.text for document in read_valid_documents(path, **options)]


def read_sentences(path, **options):
    return [
        result
        for document in read_valid_documents(path, **options)
        for result in split_document(document).sentences
    ]


def create_page(body, head=""):
    menu = "<nav><a href='/'>Home</a> <a href='/sport'>Sport</a></nav>"
    return f"<!DOCTYPE html><html><head>{head}</head><body>{menu}{body}</body></html>"


def create_article_page(head=""):
    paragraphs = "".join(f"<p>Am {day}. Mai war es so: {GERMAN}</p>" for day in range(1, 6))
    return create_page(f"<article><h1>Stadt wartet auf Geld</h1>{paragraphs}</article>", head)
