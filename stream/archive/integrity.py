"""Compare an archive's files with the store's ledger, and keep the ledger complete."""

from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path

from counters.store.connection import Store
from counters.store.ledger import FileEntry, Ledger
from stream.archive.files import compute_crc32, get_archive_directory, list_files
from stream.archive.records import HASH_BYTES, hash_documents, read_records


@dataclass(slots=True)
class ArchiveReport:
    """What the intact records of an archive contain, and what is lost."""

    damaged_files: dict[str, str] = field(default_factory=dict)
    """A description of the damage, by file name."""
    lost_digests: set[int] = field(default_factory=set)
    """Records that the store has counted and no file holds."""
    document_counts: dict[int, int] = field(default_factory=dict)
    """By record digest."""
    sources: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    file_count: int = 0

    def describe_damage(self, data_directory: Path) -> str:
        """Return what is lost and the remedy, or "" if the archive is whole."""
        directory = get_archive_directory(data_directory)
        if self.damaged_files:
            name, damage = min(self.damaged_files.items())
            other_count = len(self.damaged_files) - 1
            others = f", and so are {other_count:,} more" if other_count else ""
            problem = f"The archive file {directory / name} is damaged ({damage}){others}."
        elif lost_count := len(self.lost_digests):
            problem = f"The archive in {directory} is damaged: it lacks {lost_count:,} batches."
        else:
            return ""
        return f"{problem} Copy it back, restore a backup, or feed the original text again."


def register_files(store: Store, data_directory: Path) -> None:
    """Add to the ledger the records that are on disk only, as after a crash or a restore."""
    ledger, store_id = Ledger(store), store.get_id()
    entries = ledger.get_entries()
    for name in sorted(entries.keys() | {p.name for p in list_files(data_directory, store_id)}):
        path, previous = (
            get_archive_directory(data_directory) / name,
            entries.get(name, FileEntry()),
        )
        length, index = previous.length, bytearray()
        for record in read_records(path, length):
            if record.start != length:
                break
            length = record.end
            index += hash_documents(record.documents)
        if index:
            entry = FileEntry(
                length,
                compute_crc32(path, previous.length, length, previous.crc32),
                previous.document_count + len(index) // HASH_BYTES,
            )
            ledger.extend_entry(name, previous, entry, bytes(index), store_id)
        size = path.stat().st_size if path.is_file() else -1
        # A file of release 0.1.0 has no recorded length, so an invalid tail may be damage.
        if name in entries and (size < length or (size > length and not previous.length)):
            ledger.set_damaged(True)


def verify_archive(store: Store, data_directory: Path) -> ArchiveReport:
    """Read the whole archive. Damage whose documents have all been fed again is cleared."""
    ledger, report = Ledger(store), ArchiveReport()
    # Read first: a digest is counted only after its record is in the ledger.
    counted_digests = ledger.get_counted_digests()
    register_files(store, data_directory)
    entries = ledger.get_entries()
    for name, entry in entries.items():
        path = get_archive_directory(data_directory) / name
        if damage := _find_damage(path, entry):
            report.damaged_files[name] = damage
        for record in read_records(path):
            report.document_counts[record.digest] = len(record.documents)
            report.sources.update(document.source for document in record.documents)
            report.methods.update(record.methods)
    report.lost_digests = counted_digests - report.document_counts.keys()
    if report.damaged_files and _is_repaired(ledger, data_directory, entries, report):
        accept_damage(store, data_directory, report)
        return verify_archive(store, data_directory)
    report.file_count = len(entries)
    ledger.set_damaged(bool(report.damaged_files or report.lost_digests))
    return report


def _find_damage(path: Path, entry: FileEntry) -> str:
    if not path.is_file():
        return "it is missing"
    if (size := path.stat().st_size) < entry.length:
        return f"it has {size:,} of {entry.length:,} bytes"
    if compute_crc32(path, 0, entry.length) != entry.crc32:
        return "its checksum differs"
    return ""


def _is_repaired(
    ledger: Ledger, data_directory: Path, entries: dict[str, FileEntry], report: ArchiveReport
) -> bool:
    """Return whether every document of the damaged files is in some intact record."""
    missing_hashes: set[tuple[int, ...]] = set()
    for name in report.damaged_files:
        index = ledger.get_index(name)
        if not entries[name].length or len(index) != entries[name].document_count * HASH_BYTES:
            return False  # What the file held is not known.
        missing_hashes.update(batched(index, HASH_BYTES, strict=True))
    for name in entries:
        for record in read_records(get_archive_directory(data_directory) / name):
            hashes = hash_documents(record.documents)
            missing_hashes.difference_update(batched(hashes, HASH_BYTES, strict=True))
    return not missing_hashes


def accept_damage(store: Store, data_directory: Path, report: ArchiveReport) -> None:
    """Make the ledger describe the damaged files as they now are."""
    ledger = Ledger(store)
    ledger.remove_digests(report.lost_digests)
    for name in report.damaged_files:
        path = get_archive_directory(data_directory) / name
        if path.is_file():
            size = path.stat().st_size
            index = b"".join(hash_documents(record.documents) for record in read_records(path))
            entry = FileEntry(size, compute_crc32(path, 0, size), len(index) // HASH_BYTES)
            ledger.replace_entry(name, entry, index)
        else:
            ledger.remove_entries([name])
    ledger.set_damaged(False)
