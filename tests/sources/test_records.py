import pytest

from framelex.errors import FramelexError
from stream.sources.records import parse_document, parse_json
from stream.text import limits
from stream.text.document import Document
from stream.text.limits import TooLargeError

DAY = 1728950400.0
URL = "https://example.org/1"
TEXT = "Plan fails\n\nIt rained.\n\nNobody came."
BODY = "It rained.\n\nNobody came."


def test_canonical_field_names_are_parsed():
    record = {"text": "Hi.", "id": 7, "lang": "en", "published": "2024-10-15", "source": "Post"}
    assert parse_document(record | {"url": URL}) == Document("Hi.", "7", "en", DAY, "Post", URL)


@pytest.mark.parametrize(
    "record",
    [
        {
            "title": "Plan fails",
            "maintext": BODY,
            "description": "It rained.",
            "text": None,
            "date_publish": "2024-10-15 00:00:00",
            "source_domain": "example.org",
        },
        {"title": "Plan fails", "text": TEXT, "raw_text": "x", "date": "2024-10-15", "source": URL},
        {
            "title": "Plan fails",
            "publishing_date": "2024-10-15 02:00:00+02:00",
            "url": URL,
            "body": {
                "summary": ["It rained."],
                "sections": [{"headline": [], "paragraphs": ["Nobody came."]}],
            },
        },
        {
            "Headline": "Plan fails",
            "Lead": "It rained.",
            "Article Text": "Nobody came.",
            "publishedAt": DAY,
            "SOURCE": {"id": 1, "name": "example.org"},
        },
        {
            "title": "Plan fails",
            "content": "<p>It rained.</p><p>Nobody <b>came</b>.</p>",
            "date": "15.10.2024",
            "link": URL,
        },
    ],
    ids=["news-please", "trafilatura", "fundus", "other spellings", "markup"],
)
def test_field_names_of_other_tools_are_parsed(record):
    document = parse_document(record)
    assert (document.text, document.published, document.source) == (TEXT, DAY, "example.org")


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (None, "not null"),
        ("It rained.", "not a string"),
        ({}, 'no "text" field'),
        ({"text": None}, "not null"),
        ({"text": 5}, "not a number"),
        ({"title": "Plan fails", "story": "It rained. " * 20}, "story"),
        ({"text": "Hi.", "published": "soon"}, "'soon' is no date"),
        ({"text": "Hi.", "published": "01/02/2024"}, "day or the month"),
    ],
)
def test_an_invalid_record_is_rejected_with_the_reason(record, reason):
    with pytest.raises(FramelexError, match=reason):
        parse_document(record)


def test_control_characters_are_removed_from_labels():
    record = {"id": "a\x001", "source": "Daily\r\n Post\x1b\x9b\u202e", "url": f"{URL}\x07"}
    expected = ("a1", "Daily Post", URL)
    document = parse_document(record | {"text": "Hi."})
    assert (document.id, document.source, document.url) == expected


def test_an_integral_float_id_is_formatted_as_an_integer():
    assert parse_document({"text": "Hi.", "id": 12.0}).id == "12"


def test_the_size_of_a_document_is_limited():
    assert parse_document({"text": "a" * limits.MAX_DOCUMENT_CHARACTERS})
    with pytest.raises(TooLargeError, match="10,000,000"):
        parse_document({"text": "a" * (limits.MAX_DOCUMENT_CHARACTERS + 1)})


def test_nan_and_lone_surrogates_are_accepted_and_removed():
    record = parse_json(rb'{"text": "Hi \ud83d.", "source": "P\udc00", "date": NaN}')
    assert parse_document(record) == Document("Hi .", source="P")


@pytest.mark.parametrize("data", [b'{"text":', b"", b"\xff\xfe\xfd", b"[" + b"1" * 5000 + b"x"])
def test_invalid_json_is_rejected(data):
    with pytest.raises(FramelexError, match="Not JSON"):
        parse_json(data)


@pytest.mark.parametrize("depth", [limits.MAX_JSON_DEPTH + 1, 1_000_000])
def test_the_depth_of_json_is_limited(depth):
    assert parse_json(b"[" * limits.MAX_JSON_DEPTH + b"]" * limits.MAX_JSON_DEPTH)
    with pytest.raises(TooLargeError, match="nested"):
        parse_json(b"[" * depth + b"]" * depth)
