"""The default method: applies `extract_cues` of `stream.lang.<code>.grammar` to a parse."""

from importlib import import_module
from typing import cast

from counters.methods.classifier import Rates
from stream.lang import registry
from stream.lang.tokens import Depth
from stream.methods import CueExtractor

LANGUAGES = registry.LANGUAGES
DEPTH = Depth.PARSE
USES_RATES = False


def create_extractor(lang: str, rates: Rates) -> CueExtractor:
    grammar = import_module(f"stream.lang.{registry.validate_language(lang)}.grammar")
    return cast(CueExtractor, grammar.extract_cues)
