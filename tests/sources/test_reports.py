"""Pages and web archives of the kinds that bug reports against text extractors describe."""

import json
from pathlib import Path

import pytest

from stream.text.splitting import split_document
from tests.sources.helpers import read_valid_documents

DIRECTORY = Path(__file__).with_name("reports")
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sentences_are_as_expected(name):
    expected, documents = EXPECTED[name], read_valid_documents(DIRECTORY / name)
    text = "\n".join(
        sentence for document in documents for sentence in split_document(document).sentences
    )
    assert len(documents) == expected["documents"]
    assert [phrase for phrase in expected["has"] if phrase not in text] == []
    assert [phrase for phrase in expected["lacks"] if phrase in text] == []
