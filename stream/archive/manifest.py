"""A store's description on disk, which outlasts its Redis.

It is `<store id>.manifest`, a JSON file in the archive directory. A store with an embedded Redis
and no archive files has it in the data directory instead.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from counters.store.ledger import FileEntry
from stream.archive.files import get_archive_directory, get_store_id, list_files, sync_path
from stream.archive.records import read_records

EMBEDDED_SERVER = "embedded"
_SUFFIX = ".manifest"


@dataclass(frozen=True, slots=True)
class Manifest:
    store_id: str
    prefix: str = ""
    """Empty if no manifest exists, as for files of release 0.1.0."""
    servers: list[str] = field(default_factory=list)
    """The Redis addresses, without credentials, under which the store was opened."""
    checkpoint: int = 0
    """Redis confirmed this value of its counter before the manifest was written."""
    revision: str = ""
    """Changes whenever the store's counts, lexicon or backlog do."""
    files: dict[str, FileEntry] = field(default_factory=dict)
    has_unarchived_text: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    feeds: list[dict[str, Any]] = field(default_factory=list)


def read_manifests(data_directory: Path) -> list[Manifest]:
    """Return the readable manifests of all stores, the highest checkpoint last."""
    manifests = []
    for path in _list_paths(data_directory, "*"):
        with suppress(OSError, ValueError, TypeError, LookupError):
            fields = json.loads(path.read_bytes())
            files = {name: FileEntry(**entry) for name, entry in fields["files"].items()}
            manifests.append(Manifest(**fields | {"files": files}))
    return sorted(manifests, key=lambda manifest: manifest.checkpoint)


def list_undescribed_ids(data_directory: Path) -> list[str]:
    """Return the stores that have files and no readable manifest, the last one written last."""
    described_ids = {manifest.store_id for manifest in read_manifests(data_directory)}
    paths = sorted(list_files(data_directory), key=lambda path: path.stat().st_mtime, reverse=True)
    store_ids = dict.fromkeys(get_store_id(path.name) for path in paths)
    return [store_id for store_id in reversed(store_ids) if store_id not in described_ids]


def infer_manifest(data_directory: Path, store_id: str) -> Manifest:
    """Describe files that have no manifest. One with an invalid frame will count as damaged."""
    files = {}
    for path in list_files(data_directory, store_id):
        size = path.stat().st_size
        if sum(record.end - record.start for record in read_records(path)) != size:
            files[path.name] = FileEntry(length=size)
    return Manifest(store_id, files=files)


def write_manifest(data_directory: Path, manifest: Manifest) -> None:
    """Replace the store's manifest atomically. The caller holds the data directory's lock."""
    archive_directory = get_archive_directory(data_directory)
    has_files = list_files(data_directory, manifest.store_id) or manifest.files
    directory = archive_directory if has_files and archive_directory.is_dir() else data_directory
    path = directory / f"{manifest.store_id}{_SUFFIX}"
    fields = asdict(manifest) | {"files": {n: e._asdict() for n, e in manifest.files.items()}}
    draft_path = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        draft_path.touch(0o600)  # The addresses of feeds may hold passwords.
        draft_path.write_text(json.dumps(fields, indent=1))
        sync_path(draft_path)
        draft_path.replace(path)
    finally:
        draft_path.unlink(missing_ok=True)
    sync_path(directory)
    for outdated_path in set(_list_paths(data_directory, manifest.store_id)) - {path}:
        outdated_path.unlink()


def delete_manifest(data_directory: Path, store_id: str) -> None:
    for path in _list_paths(data_directory, store_id):
        path.unlink()


def _list_paths(data_directory: Path, store_id: str) -> list[Path]:
    directories = (data_directory, get_archive_directory(data_directory))
    return [path for parent in directories for path in parent.glob(f"{store_id}{_SUFFIX}")]
