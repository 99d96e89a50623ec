import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from framelex.errors import FramelexError
from stream.lang.tokens import Depth
from stream.tagging import stock
from stream.tagging.fast.cache import prepare_converted_model
from stream.tagging.models import get_model_directory
from stream.tagging.tagger import load_tagger, prepare_tagger
from tests.tagging.text import SAMPLE_SENTENCES, extract_annotations

FIRST_USE_SCRIPT = """
import sys
from stream.tagging.tagger import load_tagger, prepare_tagger

prepare_tagger("en", "sm")
assert not {"numba", "spacy"} & set(sys.modules)
from numba.core import event

with event.install_recorder("numba:compile") as compiled:
    tagger = load_tagger("en", "sm")
    [tokens] = tagger.tag_sentences(["Towns relied on them."]).build_sentences()
    print(tagger.name, tokens[1].lemma)
assert "spacy" not in sys.modules and not compiled.buffer
"""


def test_concurrent_processes_compile_the_model_once(tmp_path):
    # A package on the path counts as installed, so nothing is fetched.
    (tmp_path / "en_core_web_sm").symlink_to(get_model_directory("en", "sm").parent)
    environment = {"FRAMELEX_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path)}
    children = [
        subprocess.Popen(
            [sys.executable, "-c", FIRST_USE_SCRIPT],
            cwd=Path(__file__).parents[2],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        for _ in range(2)
    ]
    outputs, errors = zip(*(child.communicate() for child in children), strict=True)
    assert [child.returncode for child in children] == [0, 0], errors
    assert set(outputs) == {f"{get_model_directory('en', 'sm').name} rely\n"}
    assert "".join(errors).count("Compiling") == 1


def test_failed_conversion_names_the_model_and_is_retried(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELEX_CACHE", str(tmp_path))
    for _ in range(2):
        with pytest.raises(FramelexError, match="broken-model could not be compiled"):
            prepare_converted_model(tmp_path / "broken-model")


def test_unwritable_cache_error_names_the_variable(tmp_path, monkeypatch):
    model = get_model_directory("en")
    (tmp_path / "file").touch()
    monkeypatch.setenv("FRAMELEX_CACHE", str(tmp_path / "file"))
    with pytest.raises(FramelexError, match="Set FRAMELEX_CACHE"):
        prepare_converted_model(model)


@pytest.mark.parametrize("depth", Depth)
def test_stock_tagger_matches_fast_tagger(depth):
    stock_tagger, texts = (
        load_tagger("en", str(get_model_directory("en", "sm"))),
        SAMPLE_SENTENCES["en"][:2],
    )
    fast_tagger = load_tagger("en", "sm")
    assert isinstance(stock_tagger, stock.StockTagger)
    assert stock_tagger.name == fast_tagger.name
    assert extract_annotations(stock_tagger.tag_sentences(texts, depth)) == extract_annotations(
        fast_tagger.tag_sentences(texts, depth)
    )
    assert stock_tagger.tag_sentences([], depth).build_sentences() == []


@pytest.fixture
def blank_pipeline(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    return str(tmp_path)


def test_stock_tagger_bounds_its_string_store(blank_pipeline, monkeypatch):
    monkeypatch.setattr(stock, "MAX_NEW_STRINGS", 50)
    tagger = load_tagger("en", blank_pipeline)
    for text in ("Zq0", " ".join(f"Xv{i}" for i in range(50)), "Last"):
        tagger.tag_sentences([text], Depth.WORDS)
    assert "Last" in tagger._nlp.vocab.strings
    assert "Zq0" not in tagger._nlp.vocab.strings


def test_pipeline_without_a_parser_is_rejected(blank_pipeline):
    with pytest.raises(FramelexError, match="no DEP"):
        load_tagger("en", blank_pipeline).tag_sentences(["Towns rely on it."])


def test_pipeline_for_another_language_is_rejected(blank_pipeline):
    with pytest.raises(FramelexError, match="is for 'en'"):
        load_tagger("de", blank_pipeline)


def test_directory_without_a_pipeline_is_rejected(tmp_path):
    with pytest.raises(FramelexError, match="could not be loaded"):
        load_tagger("en", str(tmp_path))


@pytest.mark.parametrize("function", [prepare_tagger, load_tagger])
def test_unknown_model_and_language_are_rejected(function):
    with pytest.raises(FramelexError, match=r"no model 'huge'\. Choose sm, md"):
        function("en", "huge")
    with pytest.raises(FramelexError, match=r"No grammar for 'fr'\. Choose from: de, en"):
        function("fr")
