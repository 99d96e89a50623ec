"""The interface between the filter and a method's statistics."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from counters.model.cue import Lemma
from counters.model.profile import LanguageProfile

Counts = Mapping[str, int]
Rates = Mapping[str, Any]
"""A method's corpus-wide parameters for one language, in types that msgpack round-trips."""


class FrameResult(NamedTuple):
    """The test of one frame. The field order is a stored format."""

    frame: str
    cue_count: float
    total: float
    p_value: float
    reason: str = ""
    """Why the entry is only a candidate; empty if it is established."""


@dataclass(frozen=True, slots=True)
class LemmaResult:
    frame_results: list[FrameResult]
    canonical_frames: dict[str, str] = field(default_factory=dict)
    """The observed frames that are counted under another frame: `np pp:on` under `np`."""
    governed: dict[str, bool] = field(default_factory=dict)
    """The observed prepositions that are known to be arguments (True) or adjuncts (False)."""


class ClassifierOptions(NamedTuple):
    profile: LanguageProfile
    significance_level: float
    include_candidates: bool = False


class FrameClassifier(Protocol):
    """Implemented by one module per method. The functions are pure."""

    def list_pooled_counters(self, pos: str, counter: str) -> Iterable[str]:
        """Return the corpus-wide counters that are incremented with `counter` of any lemma."""

    def estimate_rates(self, lang: str, corpus: Counts, previous: Rates) -> Rates:
        """Estimate the parameters from the corpus-wide counters, which may be empty.

        Every lemma is reclassified when the result differs from `previous`, so round to a
        fixed grid. Only an online learner may read `previous`.
        """

    def classify_frames(
        self, lemma: Lemma, counts: Counts, rates: Rates, options: ClassifierOptions
    ) -> LemmaResult: ...
