"""The commands and the API score every method against the same, whole table."""

import httpx
import pytest

from tests.harness import Framelex, write_jsonl
from tests.synthetic_news import generate_documents, generate_uses

ROWS = [
    ("eng", "verb", "rely", "pp:on"),
    ("eng", "verb", "cope", "pp:with"),
    ("eng", "noun", "demand", "pp:for"),
    ("ger", "verb", "warten", "pp:auf:acc"),
    ("ger", "verb", "hoffen", "pp:auf:acc"),
]
EXPECTED = [
    ("de-verb-prep", "default", 2, 50),
    ("de-verb-prep", "manning", 2, 0),
    ("en-noun-prep", "default", 1, 100),
    ("en-noun-prep", "manning", 1, 0),
    ("en-verb-prep", "default", 2, 50),
    ("en-verb-prep", "manning", 2, 50),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("server")
    records = generate_documents(90) + generate_uses("reported a strong demand for")
    with Framelex(directory / "data") as framelex:
        news = write_jsonl(directory / "news.jsonl", records)
        framelex.run_command("feed", news, "--method", "default", "--method", "manning")
        yield framelex, framelex.start_service("--workers", 1)[1]


def list_recalls(scores):
    return sorted((row["board"], row["method"], row["required"], row["recall"]) for row in scores)


@pytest.mark.parametrize("columns", [(0, 1, 2, 3), (1, 2, 3), (0, 2, 3), (2, 3)])
def test_omitted_columns_change_no_score(server, tmp_path, columns):
    framelex, url = server
    rows = [("lang", "pos", "lemma", "frame"), *ROWS]
    gold = tmp_path / "gold.csv"
    gold.write_text("\n".join(",".join(row[index] for index in columns) for row in rows))
    response = httpx.post(f"{url}/v1/methods/evaluate", content=gold.read_bytes())
    assert list_recalls(response.json()["scores"]) == EXPECTED
    assert list_recalls(framelex.run_json_command("compare", "--gold", gold, "--json")) == EXPECTED
    [report] = framelex.run_json_command("evaluate", gold, "--json", "--method", "manning")
    assert list_recalls(row | {"method": "manning"} for row in report["boards"]) == EXPECTED[1::2]


def test_a_lemma_that_is_only_counted_gives_its_language_and_word_class(server):
    table = "rely,pp:on\nwarten,pp:auf\nairline,pp:in"
    scores = httpx.post(f"{server[1]}/v1/methods/evaluate", content=table).json()["scores"]
    assert ("en-noun-prep", "default", 1, 0) in list_recalls(scores)


def test_an_ambiguous_row_is_refused_with_its_line(server, tmp_path):
    framelex, url = server
    gold = tmp_path / "gold.csv"
    gold.write_text("rely,pp:on\nwarten,pp:auf\nvertrauen,pp:in")
    response = httpx.post(f"{url}/v1/methods/evaluate", content=gold.read_bytes())
    assert response.is_client_error and "Line 3" in response.json()["error"]
    assert "Line 3" in framelex.run_command("evaluate", gold, status=1).stderr
