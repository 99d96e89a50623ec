"""Detect the format of a file, by its content before its name, and call its reader."""

import re
from collections.abc import Callable
from pathlib import PurePath

from stream.sources.files import signatures
from stream.sources.files.json_reader import read_json, read_json_lines
from stream.sources.files.layout import is_text_header
from stream.sources.files.options import UnsupportedOptionError
from stream.sources.files.source import UNKNOWN_FORMAT, Results, Source
from stream.sources.files.tables import read_table
from stream.sources.files.text import read_leipzig, read_text
from stream.sources.files.warc import read_warc
from stream.sources.files.web import read_feed, read_page
from stream.text.document import Problem

_READERS: dict[str, Callable[[Source], Results]] = {
    "text": read_text,
    "jsonl": read_json_lines,
    "json": read_json,
    "csv": read_table,
    "tsv": read_table,
    "leipzig": read_leipzig,
    "html": read_page,
    "feed": read_feed,
    "warc": read_warc,
}

_FORMATS_BY_SUFFIX = {
    **dict.fromkeys([".txt", ".text", ".md", ""], "text"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv"], "csv"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".rss", ".atom", ".rdf"], "feed"),
    ".json": "json",
}
_JSON_START = re.compile(r"""\{\s*(?:["}]|$)|\[\s*(?:[{\[\]]|"(?:[^"\\]|\\.)*+"\s*[,\]]|$)""")
_OBJECT_START = re.compile(r"\{\s*\S")
_ROOT = re.compile(r"<(?:(rss|feed|rdf:RDF)|!doctype html|html|head|body|p|article)[\s>]", re.I)
_HTML_ROOT = re.compile(r"<(?:!doctype )?html[\s>]", re.I)
_LABEL_PREFIX = re.compile(r'"?\w{1,30}"?[;,|](?! |\d{3} )')
_LEIPZIG = re.compile(r"\d++\t[^\t]*+\s*+")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_PROSE = re.compile(r"""[^\w\s.,;:!?'"‘’“”„«»–—-]|_""")
_SAMPLE_LINES = 20


def read_content(source: Source) -> Results:
    if source.is_head_complete and not source.sample.strip():
        return
    if detail := signatures.get_store_file_detail(source.head):
        yield source.create_problem(signatures.STORE_FILE, detail)
    elif source.head.startswith(signatures.DOCUMENT_SIGNATURES):
        yield _report_unknown_format(source)
    elif source.options.format == "xlsx":
        raise UnsupportedOptionError("The file is not .xlsx. Feed it without --format xlsx.")
    elif name := source.options.format or _detect_format(source):
        source.options.check_format(name)
        yield from _READERS[name](source)
    else:
        yield _report_unknown_format(source)


def _report_unknown_format(source: Source) -> Problem:
    detail = "Unrecognized format. Convert it to text, JSON or CSV, or set --format and --encoding."
    if _is_binary(source) and (description := signatures.describe_format(source.head)):
        detail = f"The format {description} is not supported. Convert it to text, CSV or .xlsx."
    return source.create_problem(UNKNOWN_FORMAT, detail)


def _detect_format(source: Source) -> str | None:
    if source.head.startswith(b"WARC/"):
        return "warc"
    if _is_binary(source):
        return None
    sample = source.sample.lstrip()
    lines = [line for line in sample.split("\n", 10 * _SAMPLE_LINES)[:-1] if line.strip()]
    lines = lines[:_SAMPLE_LINES] or [sample]
    suffix_format = _FORMATS_BY_SUFFIX.get(PurePath(source.name).suffix.lower())
    if _JSON_START.match(sample):
        has_lines = len(lines) > 1 or source.pipe_fd is not None
        return "jsonl" if has_lines and _is_json_lines(lines) else "json"
    if sample.startswith("<"):
        is_xml = sample.startswith("<?xml") or source.name.lower().endswith(".xml")
        if is_xml and not _HTML_ROOT.search(sample) and suffix_format != "html":
            return "feed"  # In XML, <article> and <body> are a record and its field.
        if root := _ROOT.search(sample):
            return "feed" if root[1] else "html"
    if suffix_format not in (None, "text"):
        return suffix_format
    if _matches_majority(lines, _LEIPZIG.fullmatch) and not any(map(is_text_header, lines[:5])):
        return "tsv" if source.options.text_column else "leipzig"
    if _matches_majority(lines, lambda line: line.startswith('{"')):
        return "jsonl"
    if is_text_header(lines[0]) or _has_columns(lines):
        return "csv"
    is_text = suffix_format or len(_NOT_PROSE.findall(sample)) < len(sample) / 50
    return "text" if is_text else None


def _is_binary(source: Source) -> bool:
    return (
        source.head.startswith(signatures.DOCUMENT_SIGNATURES)
        or source.encoding is None
        or len(_CONTROL.findall(source.sample)) > max(len(source.sample) / 100, 2)
    )


def _is_json_lines(lines: list[str]) -> bool:
    """Return whether most `lines` start an object. Invalid lines are tolerated, even the first."""
    return lines[0].startswith("{") and _matches_majority(lines, _OBJECT_START.match)


def _has_columns(lines: list[str]) -> bool:
    """Return whether all `lines` have equally many tabs, or start with a label and delimiter."""
    tab_counts = {line.strip().count("\t") for line in lines}
    is_tabbed = len(tab_counts) == 1 and 0 not in tab_counts
    return len(lines) > 1 and (is_tabbed or all(map(_LABEL_PREFIX.match, lines)))


def _matches_majority(lines: list[str], predicate: Callable[[str], object]) -> bool:
    return sum(bool(predicate(line)) for line in lines) > len(lines) / 2
