"""SQLite: one table each for entries, slots, fillers and examples."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from operator import attrgetter
from typing import BinaryIO

import orjson

from counters.exports.contents import ExportContents
from counters.model.control_characters import replace_controls
from framelex import Entry, Frame, Slot

_SCHEMA = """
CREATE TABLE snapshot (cursor TEXT, method TEXT);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, lang TEXT, lemma TEXT, pos TEXT, frame TEXT, count NUMERIC,
    total NUMERIC, p_value REAL, status TEXT, wording TEXT, share REAL, documents INTEGER,
    first TEXT, last TEXT, reason TEXT, share_low REAL, share_high REAL
);
CREATE TABLE slots (entry INTEGER REFERENCES entries, slot TEXT);
CREATE TABLE fillers (entry INTEGER REFERENCES entries, slot TEXT, word TEXT, count INTEGER);
CREATE TABLE examples (
    entry INTEGER REFERENCES entries, text TEXT, source TEXT, url TEXT, published TEXT, spans TEXT
);
CREATE INDEX entries_by_lemma ON entries (lemma);
CREATE INDEX slots_by_slot ON slots (slot);
CREATE INDEX fillers_by_entry ON fillers (entry);
CREATE INDEX examples_by_entry ON examples (entry);
"""
_TEXT_TYPES = (str, Frame, Slot)
_get_entry_columns = attrgetter(
    *("lang", "lemma", "pos", "frame", "count", "total", "p_value", "status", "wording"),
    *("share", "documents", "first", "last"),
)


def write_database(contents: ExportContents, output: BinaryIO) -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        with database:
            _insert_rows(database, "snapshot", [(contents.cursor, contents.method)])
            for id, entry in enumerate(contents.entries, 1):
                _insert_entry(database, id, entry)
        output.write(database.serialize())


def _insert_entry(database: sqlite3.Connection, id: int, entry: Entry) -> None:
    row = id, *_get_entry_columns(entry), entry.reason or None, *entry.interval
    _insert_rows(database, "entries", [row])
    _insert_rows(database, "slots", [(id, slot) for slot in entry.frame])
    fillers = [(id, slot, *each) for slot, words in (entry.fillers or {}).items() for each in words]
    _insert_rows(database, "fillers", fillers)
    examples = [
        (id, text, source, url, published, orjson.dumps(spans).decode())
        for text, spans, published, source, url, _ in entry.examples or ()
    ]
    _insert_rows(database, "examples", examples)


def _insert_rows(
    database: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]
) -> None:
    if rows:
        database.executemany(
            f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})",
            (
                [replace_controls(str(v)) if isinstance(v, _TEXT_TYPES) else v for v in row]
                for row in rows
            ),
        )
