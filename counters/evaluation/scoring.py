"""Score a lexicon against a gold table, per board (language, word class and kind of item).

A `prep` board scores the prepositions that a lemma governs, whatever else the frame contains. A
`core` board scores whole frames without a preposition. Each scores only the lemmas that the
table has on that board.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from counters.evaluation.gold import GoldRow
from counters.evaluation.gold_lemmas import KnownLemmas, resolve_lemmas
from counters.model.cue import Lemma
from counters.model.profile import NEUTRAL_PROFILE, LanguageProfile, Profiles
from framelex import Entry, Frame, Slot


class EvaluationItem(NamedTuple):
    """A lemma with a preposition that it governs (`pp:on`), or with a frame that has none."""

    lang: str
    pos: str
    lemma: str
    item: str

    @property
    def is_preposition(self) -> bool:
        return any(slot.preposition for slot in Frame.parse(self.item))

    @property
    def board(self) -> str:
        return f"{self.lang}-{self.pos}-{'prep' if self.is_preposition else 'core'}"


class BoardScore(NamedTuple):
    """The scores of one board, in percent, and its errors."""

    name: str
    precision: float
    recall: float
    f: float
    case: float | None
    """The accuracy of the case, among the correct prepositions that take two cases."""
    claimed: int
    required: int
    wrong: list[EvaluationItem]
    """Items that the table lacks, although it has the lemma."""
    missed: list[EvaluationItem]

    def to_dict(self) -> dict[str, Any]:
        """Return the rounded scores, without `wrong` and `missed`."""
        return {
            "board": self.name,
            "precision": round(self.precision, 1),
            "recall": round(self.recall, 1),
            "f": round(self.f, 1),
            "case": self.case and round(self.case, 1),
            "claimed": self.claimed,
            "required": self.required,
        }


class Evaluation(NamedTuple):
    boards: list[BoardScore]
    lacking: list[EvaluationItem]
    """Every item that the table lacks, also for lemmas that it does not have."""


class GoldStandard:
    """The items of a gold table. `known` lemmas supply a missing `lang` or `pos`."""

    def __init__(
        self, rows: Sequence[GoldRow], profiles: Profiles, known: KnownLemmas | None = None
    ) -> None:
        self._profiles = profiles
        self.cases: dict[EvaluationItem, set[str]] = defaultdict(set)
        self.required: set[EvaluationItem] = set()
        lemmas = resolve_lemmas(rows, known or KnownLemmas(), profiles)
        for row, lemma in zip(rows, lemmas, strict=True):
            for item, case in self.extract_items(lemma, row.frame):
                self.cases[item] |= {case} if case else row.cases
                if row.required:
                    self.required.add(item)
        self._board_lemmas = {(item.board, item.lemma) for item in self.cases}
        self._required_types = {(item.lang, item.pos, item.item) for item in self.required}

    def extract_items(self, lemma: Lemma, frame: Frame) -> Iterator[tuple[EvaluationItem, str]]:
        """Yield the items of an entry, each with its case.

        >>> lemma, frame = Lemma("xx", "verb", "freuen"), Frame.parse("refl pp:auf:acc")
        >>> [(each.item, case) for each, case in GoldStandard([], {}).extract_items(lemma, frame)]
        [('refl', ''), ('pp:auf', 'acc')]
        """
        prepositions = [slot for slot in frame if slot.preposition]
        if not prepositions:
            yield EvaluationItem(*lemma, str(frame)), ""
        elif frame.slots[:2] == (Slot("refl"), prepositions[0]):
            yield EvaluationItem(*lemma, "refl"), ""
        variants = self._get_profile(lemma.lang).preposition_variants
        for slot in prepositions:
            word = variants.get(slot.preposition, slot.preposition)
            yield EvaluationItem(*lemma, str(Slot("pp", word))), slot.case

    def is_scored(self, item: EvaluationItem) -> bool:
        """Return whether the table would be expected to list `item` if it were correct."""
        if (item.board, item.lemma) not in self._board_lemmas:
            return False
        if (item.lang, item.pos, item.item) in self._required_types:
            return True
        profile = self._get_profile(item.lang)
        if item.is_preposition:
            return item.item not in profile.unlisted_prepositions.get(item.pos, ())
        return item.pos == "verb" and item.item in profile.core_frames

    def list_boards(self, item: EvaluationItem) -> list[str]:
        trivial_frames = self._get_profile(item.lang).trivial_frames
        if trivial_frames and item.board.endswith("verb-core") and item.item not in trivial_frames:
            return [item.board, f"{item.lang}-verb-hard"]
        return [item.board]

    def score_board(self, name: str, cases: Mapping[EvaluationItem, set[str]]) -> BoardScore:
        """Score those items of `cases` that are on the board `name`."""
        claimed = {item for item in cases if name in self.list_boards(item)}
        required = {item for item in self.required if name in self.list_boards(item)}
        correct = claimed & self.cases.keys()
        precision = 100 * len(correct) / max(len(claimed), 1)
        recall = 100 * len(claimed & required) / max(len(required), 1)
        case_matches = [
            cases[item] <= self.cases[item]
            for item in correct
            if self.cases[item]
            and item.item in self._get_profile(item.lang).case_scored_prepositions
        ]
        return BoardScore(
            *(name, precision, recall),
            f=2 * precision * recall / (precision + recall or 1),
            case=100 * sum(case_matches) / len(case_matches) if case_matches else None,
            claimed=len(claimed),
            required=len(required),
            wrong=sorted(claimed - correct),
            missed=sorted(required - claimed),
        )

    def _get_profile(self, lang: str) -> LanguageProfile:
        return self._profiles.get(lang, NEUTRAL_PROFILE)


def evaluate_entries(
    entries: Iterable[Entry],
    rows: Sequence[GoldRow],
    profiles: Profiles,
    known: KnownLemmas | None = None,
) -> Evaluation:
    """Score `entries` against `rows`. `known` defaults to the lemmas of `entries`."""
    pairs = [(Lemma(entry.lang, entry.pos, entry.lemma), entry.frame) for entry in entries]
    gold = GoldStandard(rows, profiles, known or KnownLemmas({lemma for lemma, _ in pairs}))
    cases: dict[EvaluationItem, set[str]] = defaultdict(set)
    for lemma, frame in pairs:
        for item, case in gold.extract_items(lemma, frame):
            cases[item].add(case)
    scored = {item: cases[item] for item in cases if gold.is_scored(item)}
    names = sorted({name for item in gold.cases for name in gold.list_boards(item)})
    boards = [gold.score_board(name, scored) for name in names]
    return Evaluation(boards, sorted(cases.keys() - gold.cases.keys()))
