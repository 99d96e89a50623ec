"""The tagger interface, and the choice of an implementation for a language and a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from stream.lang.registry import load_language_data
from stream.lang.tokens import Depth, TokenArrays
from stream.tagging.fast.cache import prepare_converted_model
from stream.tagging.models import get_model_directory, is_standard_model, validate_model


class Tagger(Protocol):
    """Analyses each sentence independently of the others. Not thread-safe."""

    name: str
    """The model and its version."""

    def tag_sentences(self, sentences: Sequence[str], depth: Depth = Depth.PARSE) -> TokenArrays:
        """Return the tokens of `sentences`, in order, annotated to `depth`."""


def prepare_tagger(lang: str, model: str = "") -> Path | None:
    """Download and compile `model` if necessary. Return its converted directory, if it has one."""
    if not is_standard_model(model):
        validate_model(model)
        return None
    directory = get_model_directory(lang, model)
    is_compiled = load_language_data(lang, "model").get("compile", True)
    return prepare_converted_model(directory) if is_compiled else None


def load_tagger(lang: str, model: str = "") -> Tagger:
    """Return a tagger. `model` is empty, `sm`, `md`, or any spaCy pipeline's name or directory."""
    if converted_directory := prepare_tagger(lang, model):
        from stream.tagging.fast.tagger import FastTagger

        return FastTagger(converted_directory)
    from stream.tagging.stock import StockTagger

    source = get_model_directory(lang, model) if is_standard_model(model) else model
    return StockTagger(lang, str(source))
