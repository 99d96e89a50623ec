"""Small input that would need a large amount of memory once parsed."""

import gzip
import json

import pytest

from stream.brokers.external_messages import parse_external_message
from stream.sources.records import parse_json
from stream.text import limits
from stream.text.limits import TooLargeError
from tests.sources.helpers import ENGLISH, measure_peak_bytes, read_results, read_texts, write_file

RECORD = json.dumps({"text": ENGLISH})
DENSE_RECORD = '{"text": "It rained.", "tags": [' + "[]," * 3_000_000 + "[]]}"


@pytest.mark.parametrize("name", ["jsonl", "json"])
def test_too_many_json_values_are_rejected_and_the_next_record_is_read(tmp_path, name):
    data = gzip.compress(f"{RECORD}\n{DENSE_RECORD}\n{RECORD}\n".encode())
    documents, [problem] = read_results(write_file(tmp_path, "news.gz", data), format=name)
    assert [document.text for document in documents] == [ENGLISH] * 2
    assert problem.reason == "too large" and "2,000,000 values" in problem.detail


def test_a_message_with_too_many_values_is_rejected():
    with pytest.raises(TooLargeError, match="values"):
        parse_external_message(DENSE_RECORD.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("value", [[], {}, 0, 'a,[{"\\'])
def test_values_are_counted_exactly(monkeypatch, encoding, value):
    monkeypatch.setattr(limits, "MAX_JSON_VALUES", 100)
    assert parse_json(json.dumps([value] * 100).encode(encoding)) == [value] * 100
    with pytest.raises(TooLargeError, match="100 values"):
        parse_json(json.dumps([value] * 101).encode(encoding))


def test_a_list_in_a_file_is_limited_by_record(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JSON_VALUES", 100)
    path = write_file(tmp_path, "news.json", json.dumps([{"text": ENGLISH}] * 1000))
    assert read_texts(path) == [ENGLISH] * 1000


def test_pending_rows_retain_only_their_documents(tmp_path):
    line = json.dumps({"text": ENGLISH, "date": "01/02/2024", "tags": [[]] * 2000})
    last_line = json.dumps({"text": ENGLISH, "date": "25/02/2024"})
    path = write_file(tmp_path, "news.jsonl", f"{line}\n" * 200 + last_line)
    assert read_texts(path) == [ENGLISH] * 201
    assert measure_peak_bytes(lambda: read_texts(path))[1] < path.stat().st_size * 2


def test_sparse_pandas_columns_are_not_filled(tmp_path):
    columns = {"text": dict.fromkeys(range(1000), ENGLISH)} | {f"c{i}": {} for i in range(1000)}
    path = write_file(tmp_path, "news.json", json.dumps(columns))
    texts, peak_bytes = measure_peak_bytes(lambda: read_texts(path))
    assert texts == [ENGLISH] * 1000 and peak_bytes < path.stat().st_size * 50


@pytest.mark.parametrize("row", ["," * 600_000, '1,"It' + "\n" * 600_000], ids=["cells", "lines"])
def test_a_row_with_too_many_separators_is_rejected(tmp_path, row):
    rows = f'1,"{ENGLISH}"\n' * 10
    documents, [problem] = read_results(
        write_file(tmp_path, "news.csv", f"id,text\n{rows}{row}\n{rows}")
    )
    assert [document.text for document in documents] == [ENGLISH] * 20
    assert "500,000 separators" in problem.detail


def test_a_table_with_too_many_columns_is_rejected(tmp_path):
    path = write_file(tmp_path, "news.csv", "text" + ",a" * limits.MAX_TABLE_COLUMNS + "\n")
    documents, [problem] = read_results(path)
    assert documents == [] and "16,384" in problem.detail
