"""The frame classifier of each method. `stream.methods` has the cue extractors."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from counters.model.methods import validate_method

if TYPE_CHECKING:
    from counters.methods.classifier import FrameClassifier

DEFAULT_SIGNIFICANCE_LEVEL = 0.02


def get_module_name(method: str) -> str:
    """Return the module name of `method`, or raise FramelexError if it is unknown.

    >>> get_module_name("de-lima")
    'de_lima'
    """
    return validate_method(method).replace("-", "_")


def get_classifier(method: str) -> FrameClassifier:
    """Import the classifier of `method` on first use, so that unused methods cost nothing."""
    return cast("FrameClassifier", import_module(f"{__name__}.{get_module_name(method)}"))
