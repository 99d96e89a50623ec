import json

import pytest

from stream.text import limits
from tests.sources.helpers import ENGLISH, GERMAN, read_results, read_texts, write_file

RECORDS = [{"id": 1, "text": GERMAN}, {"id": 2, "text": ENGLISH}]


@pytest.mark.parametrize("name", ["news.json", "news.jsonl", "news"])
@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        "".join(map(json.dumps, RECORDS)),
        json.dumps({"title": "Post", "meta": {"page": 1}, "response": {"articles": RECORDS}}),
        json.dumps({"a": RECORDS[0], "b": RECORDS[1]}, indent=1),
        json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": GERMAN, "1": ENGLISH}}),
        json.dumps([GERMAN, ENGLISH]),
    ],
    ids=[
        "lines",
        "list",
        "indented",
        "in a row",
        "no breaks",
        "wrapped",
        "by key",
        "pandas",
        "strings",
    ],
)
def test_json_structures_yield_the_same_texts(tmp_path, name, content):
    assert read_texts(write_file(tmp_path, name, content)) == [GERMAN, ENGLISH]


def test_a_list_larger_than_the_buffer_limit_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BUFFER_BYTES", 100_000)
    assert (
        read_texts(write_file(tmp_path, "news.json", json.dumps(RECORDS * 5000)))
        == [GERMAN, ENGLISH] * 5000
    )


def test_invalid_lines_are_reported_with_their_location(tmp_path):
    lines = ['{"text":', json.dumps(RECORDS[0]), "null", '{"id": 3}', json.dumps(RECORDS[1])]
    path = write_file(
        tmp_path, "news.jsonl", "\n".join([*lines, '{"a":' * 5000 + "1" + "}" * 5000])
    )
    documents, problems = read_results(path)
    assert [document.text for document in documents] == [GERMAN, ENGLISH]
    assert [(problem.location, problem.reason) for problem in problems] == [
        (f"{path}:1", "broken line"),
        (f"{path}:3", "broken line"),
        (f"{path}:4", "no text"),
        (f"{path}:6", "too large"),
    ]


def test_parsing_resumes_after_an_invalid_object_in_a_list(tmp_path):
    content = json.dumps([{"text": "BROKEN"}, *RECORDS], indent=2).replace('"BROKEN"', "oops")
    documents, [problem] = read_results(write_file(tmp_path, "news.json", content))
    assert [document.text for document in documents] == [GERMAN, ENGLISH]
    assert problem.location.endswith("news.json:3")


@pytest.mark.parametrize("removed_length", [1, 10])
def test_a_truncated_list_is_reported(tmp_path, removed_length):
    documents, problems = read_results(
        write_file(tmp_path, "news.json", json.dumps(RECORDS)[:-removed_length])
    )
    assert (documents[0].text, len(problems)) == (GERMAN, 1)


def test_parsing_resumes_after_an_oversized_line(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BUFFER_BYTES", 100_000)
    records = [RECORDS[0], {"text": "a" * 300_000}, RECORDS[1]]
    documents, [problem] = read_results(
        write_file(tmp_path, "news.jsonl", "\n".join(map(json.dumps, records)))
    )
    assert (len(documents), problem.reason) == (2, "too large")


def test_text_column_selects_an_unknown_field(tmp_path):
    path = write_file(tmp_path, "news.jsonl", json.dumps({"id": 1, "story": ENGLISH}))
    [problem] = read_results(path)[1]
    assert "story" in problem.detail and "--text-column" in problem.detail
    assert read_texts(path, text_column="Story") == [ENGLISH]
