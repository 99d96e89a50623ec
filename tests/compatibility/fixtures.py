"""The stores, backup and interface of release 0.1.0, as `create_fixture.py` recorded them."""

import json
import lzma
import tarfile
from pathlib import Path

DIRECTORY = Path(__file__).with_name("format1")
BACKUP = DIRECTORY / "archived.backup"
EXPECTED = json.loads(lzma.decompress((DIRECTORY / "expected.json.xz").read_bytes()))
QUEUED_DOCUMENT_COUNT = 30


def extract_store(name, data_directory):
    """Extract the store `archived` or `unarchived`, and return what the release printed for it."""
    with tarfile.open(DIRECTORY / f"{name}.tar.xz") as tar:
        tar.extractall(data_directory)
    return EXPECTED[name]


def read_json(name):
    return json.loads((DIRECTORY / f"{name}.json").read_text())
