"""The read routes, on the sample as `demo` counts it."""

import re
import subprocess

import pytest

from counters.model.export_formats import EXPORT_FORMATS
from tests.harness import PROJECT_DIRECTORY
from tests.web.clients import create_replica, fetch_export

GOLD = "Lemma;Frame\r\nrely;pp:on\r\nwait;pp:for\r\nwait;that\r\n".encode("utf-16")
EXAMPLE_URLS = {
    "/v1/lexicon/{lang}/{lemma}": "/v1/lexicon/en/say?candidates=true&history=true",
    "/v1/lexicon/{lang}/{lemma}/examples": "/v1/lexicon/de/warten/examples",
    "/v1/search": "/v1/search?q=re",
    "/v1/compare": "/v1/compare?lang=en&a=rely&b=wait",
    "/v1/methods/compare": "/v1/methods/compare?lemma=rely",
    "/v1/trends": "/v1/trends?lang=en",
    **{f"/v1/{name}": f"/v1/{name}" for name in ("entries", "frames", "snapshot", "changes")},
    **{f"/v1/{name}": f"/v1/{name}" for name in ("status", "activity", "sources", "feeds")},
}


def test_an_entry_has_counts_fillers_and_highlighted_examples(api):
    result = api.get("/v1/lexicon/de/warten", params={"history": True}).json()
    entry = result["entries"][0]
    assert (entry["frame"], entry["wording"]) == ("pp:auf:acc", "warten auf + Akk")
    assert entry["fillers"]["pp:auf:acc"]
    assert sum(period["count"] for period in entry["history"]) == entry["count"]
    for example in entry["examples"]:
        assert any("wart" in example["text"][a:b].lower() for a, b in example["spans"])
    del entry["history"]
    assert entry == fetch_export(api, lemma="warten")[0]


def test_a_lemma_is_found_by_its_forms_and_in_any_unicode_normalization(api):
    for word, lemma in (
        ("en/relied", "rely"),
        ("en/RELY", "rely"),
        ("de/ku\u0308mmern", "kümmern"),
    ):
        assert api.get(f"/v1/lexicon/{word}").json()["lemma"] == lemma


def test_candidates_are_returned_only_on_request_with_a_reason(api):
    established = {(entry["lang"], entry["lemma"]) for entry in fetch_export(api)}
    candidates = fetch_export(api, candidates=True, lang="en")
    lemma = next(e["lemma"] for e in candidates if ("en", e["lemma"]) not in established)
    assert "candidates=true" in api.get(f"/v1/lexicon/en/{lemma}").json()["error"]
    entries = api.get(f"/v1/lexicon/en/{lemma}?candidates=true").json()["entries"]
    assert all(entry["status"] == "candidate" and entry["reason"] for entry in entries)


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("lexicon/en/zzz", 404, "'zzz'"),
        ("lexicon/en/%00%ff*", 404, "nothing"),
        ("lexicon/en/rely?pos=noun", 404, "'rely'"),
        ("lexicon/fr/aller", 422, "'fr': Choose from: de, en."),
        ("lexicon/en/rely?method=guess", 422, "brent"),
        ("search?limit=0", 422, "`limit`"),
        (f"search?q={'a' * 999}", 422, "200"),
        ("events?kind=new", 422, "added"),
        ("compare?lang=en&a=rely", 422, "`b`"),
        ("trends?lang=en&later=soon", 400, "'soon' is not a period"),
        ("export?format=pdf", 422, "csv"),
        ("export?method=default&method=manning", 400, "one method"),
        ("nothing", 404, "Not Found"),
    ],
)
def test_an_error_response_names_its_cause(api, url, status, cause):
    response = api.get(f"/v1/{url}")
    assert response.status_code == status and cause in response.json()["error"]


def test_search_by_prefix_form_and_frame(api):
    def get_lemmas(path, **params):
        return [item["lemma"] for item in api.get(f"/v1/{path}", params=params).json()["items"]]

    assert {"rely", "refuse", "responsible"} <= set(get_lemmas("search", q="Re"))
    assert get_lemmas("search", q="re", pos="adj", lang="en") == ["responsible"]
    assert get_lemmas("search", q="kumm") == ["kümmern"]
    assert get_lemmas("search", q="wartet") == ["warten"]
    verbs = {e["lemma"] for e in fetch_export(api, pos="verb") if "pp:auf:acc" in e["frame"]}
    assert (
        set(get_lemmas("entries", frame="auf + Akk", pos="verb")) == verbs >= {"warten", "freuen"}
    )
    exact_lemmas = get_lemmas("entries", frame="pp:auf:acc", exact=True)
    assert "warten" in exact_lemmas and "freuen" not in exact_lemmas


@pytest.mark.parametrize(
    "path", ["entries", "entries?order=lemma", "search", "frames", "lexicon/en/rely/examples"]
)
def test_pages_concatenate_to_the_full_result(api, path):
    url = f"/v1/{path}{'&' if '?' in path else '?'}"
    all_results, items, offset = api.get(f"{url}limit=1000").json(), [], 0
    while offset is not None:
        page = api.get(f"{url}limit=4&offset={offset}").json()
        items, offset = items + page["items"], page["next"]
    assert items == all_results["items"] and len(items) == all_results["total"] > 4


@pytest.mark.parametrize("method", ["default", "manning"])
def test_snapshot_entries_frames_and_export_agree(api, method):
    def get_json(path, **params):
        return api.get(f"/v1/{path}", params={"method": method, **params}).json()

    export = fetch_export(api, method=method)
    assert {entry["method"] for entry in export} == {method}
    assert (
        create_replica(get_json("snapshot")["entries"])
        == create_replica(get_json("entries", limit=1000)["items"])
        == create_replica(export)
    )
    assert sum(frame["lemmas"] for frame in get_json("frames", limit=1000)["items"]) == len(export)
    assert get_json("status")["entries"] == len(export)


@pytest.mark.parametrize("name", EXPORT_FORMATS)
def test_an_export_is_a_file_named_after_its_cursor(api, name):
    with_examples, without_examples = (
        api.get(f"/v1/export?format={name}&examples={flag}") for flag in (True, False)
    )
    cursor = api.get("/v1/snapshot").json()["cursor"]
    assert with_examples.headers["Framelex-Cursor"] == cursor
    assert with_examples.headers["Content-Disposition"].endswith(
        f'{cursor}{EXPORT_FORMATS[name].suffix}"'
    )
    assert b"rely" in without_examples.content and len(without_examples.content) < len(
        with_examples.content
    )


def test_lemmas_and_methods_are_compared(api):
    rows = api.get("/v1/compare?lang=en&a=relies&b=wait").json()["frames"]
    sides = {row["frame"]: (bool(row["a"]), bool(row["b"])) for row in rows}
    assert (sides["pp:on"], sides["pp:for"]) == ((True, False), (False, True))
    row = api.get("/v1/methods/compare?lemma=rely").json()["frames"][0]
    assert (row["frame"], list(row["methods"])) == ("pp:on", ["default", "manning"])


def test_methods_are_scored_against_an_uploaded_table(api):
    scores = api.post("/v1/methods/evaluate", content=GOLD).json()["scores"]
    best = {s["method"]: (s["precision"], s["recall"]) for s in scores if "prep" in s["board"]}
    assert best == {"default": (100, 100), "manning": (100, 100)}
    assert "lemma and frame" in api.post("/v1/methods/evaluate", content=b"hello").json()["error"]


def test_analysis_stores_nothing(api):
    before = api.get("/v1/status").json()["documents"]
    response = api.post("/v1/analyze", json={"text": "The old mill relies on the river."}).json()
    cue = next(cue for cue in response["sentences"][0]["cues"] if cue["pos"] == "verb")
    assert (cue["lemma"], cue["frame"], cue["roles"]) == ("rely", "pp:on", {"pp:on": "argument"})
    assert api.get("/v1/status").json()["documents"] == before
    assert "No grammar" in api.post("/v1/analyze", json={"text": "Oui.", "lang": "fr"}).text


def find_undocumented_fields(value, schema, schemas):
    """Yield the fields of a response that its schema lacks."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    schema = next((s for s in schema.get("anyOf", ()) if "$ref" in s), schema)
    if "$ref" in schema:
        yield from find_undocumented_fields(value, schema, schemas)
    elif isinstance(value, list):
        for item in value:
            yield from find_undocumented_fields(item, schema.get("items", {}), schemas)
    elif isinstance(value, dict):
        for name, field in value.items():
            field_schema = schema.get("properties", {}).get(
                name, schema.get("additionalProperties")
            )
            yield from (
                find_undocumented_fields(field, field_schema, schemas)
                if isinstance(field_schema, dict)
                else [name]
            )


@pytest.mark.parametrize("route", EXAMPLE_URLS)
def test_openapi_documents_every_response_field(api, route):
    openapi = api.get("/openapi.json").json()
    content = openapi["paths"][route]["get"]["responses"]["200"]["content"]
    response = api.get(EXAMPLE_URLS[route]).raise_for_status().json()
    schemas = openapi["components"]["schemas"]
    assert not set(
        find_undocumented_fields(response, content["application/json"]["schema"], schemas)
    )


def test_the_docs_name_every_route_and_parameter(api):
    pages = "".join(
        (PROJECT_DIRECTORY / "docs" / name).read_text("utf-8")
        for name in ("api.md", "subscribing.md")
    )
    for path, operations in api.get("/openapi.json").json()["paths"].items():
        for http_method, operation in operations.items():
            assert f"{http_method.upper()} {path}`" in pages
            names = (p["name"] for p in operation.get("parameters", ()) if p["in"] == "query")
            assert [name for name in names if f"`{name}`" not in pages] == []


def test_the_documented_requests_work(demo, tmp_path):
    page = (PROJECT_DIRECTORY / "docs" / "api.md").read_text("utf-8")
    commands = [c for c in re.findall(r"^curl .*", page, re.MULTILINE) if "/v1/documents" not in c]
    (tmp_path / "gold.csv").write_bytes(GOLD)
    assert len(commands) > 5
    for command in commands:
        command = command.replace("localhost:8000", demo) + " --fail --silent --noproxy '*'"
        assert (
            subprocess.run(command, shell=True, cwd=tmp_path, stdout=subprocess.PIPE).returncode
            == 0
        ), command
