"""The cue extractor of each method. `counters.methods` contains the matching classifiers."""

from collections.abc import Callable, Collection
from importlib import import_module
from typing import Protocol, cast

from counters.methods import get_module_name
from counters.methods.classifier import Rates
from counters.model.cue import SentenceCues
from stream.lang.tokens import Depth, Token

CueExtractor = Callable[[list[Token]], SentenceCues]
"""Extracts the cues of one sentence. Must be a pure function of the tokens."""


class Method(Protocol):
    """The interface of a method's module."""

    LANGUAGES: Collection[str]
    DEPTH: Depth
    """The level of analysis that the method requires from the tagger."""
    USES_RATES: bool
    """Whether extraction depends on `rates`. If not, they are passed empty."""

    def create_extractor(self, lang: str, rates: Rates) -> CueExtractor:
        """Return the extractor for `lang`. Called again whenever `rates` change."""


def get_method(name: str) -> Method:
    """Import the method `name` on demand, so that unused methods are never loaded."""
    return cast(Method, import_module(f"{__name__}.{get_module_name(name)}"))
