"""Map a lemma's observed frames to canonical frames without adjuncts, and test those."""

from collections.abc import Iterator
from functools import partial

from counters.methods.classifier import FrameResult, LemmaResult, Rates
from counters.methods.default import reasons
from counters.methods.default.prepositions import classify_prepositions, get_rank
from counters.methods.default.rates import compute_miscue_rate
from counters.methods.default.scoring import Scorers, build_frame_vector, load_scorers
from counters.methods.default.usage import (
    MIN_CUE_COUNT,
    MIN_RELATIVE_FREQUENCY,
    LemmaUsage,
    join_frame,
    split_frame,
)
from counters.methods.significance import compute_binomial_p_value, passes_sequential_test
from counters.model.cue import INTRANSITIVE
from counters.model.profile import NEUTRAL_PROFILE

# The most frequent frame of a governed preposition is primary, and has a lower threshold.
_MIN_PRIMARY_CUE_COUNT = 2
# Its other frames need this share of its uses, and more if they have a second preposition.
_MIN_SECONDARY_SHARE = 0.25
_MIN_JOINT_SHARE = 0.35
# With fewer uses of a lemma, none of its prepositions is reported as an adjunct.
_MIN_USES_FOR_ADJUNCT = 10


class LemmaClassification:
    """Without `include_candidates`, rare prepositions are not scored and `governed` is empty."""

    def __init__(self, usage: LemmaUsage, scorers: Scorers, include_candidates: bool) -> None:
        self._usage, self._pos, self._scorers = usage, usage.lemma.pos, scorers
        self._include_candidates = include_candidates
        self.prepositions = list(
            classify_prepositions(usage, scorers.prepositions, include_rare=include_candidates)
        )
        self._by_variant = {name: each for each in self.prepositions for name in each.variants}
        self._governed = {each.slot: each for each in self.prepositions if each.is_governed}
        self._set_canonical({frame: self._remove_adjuncts(frame) for frame in usage.frames})
        if len(self._governed) > 1:
            self._set_canonical({k: self._reduce_rare_frame(v) for k, v in self._canonical.items()})

    def build_result(self, rates: Rates, significance_level: float) -> LemmaResult:
        primary = self._find_primary_frames()
        rows = [
            (frame, count, self._find_rejection(frame, frame in primary, rates, significance_level))
            for frame, count in self.frame_counts.items()
            if frame != INTRANSITIVE or self._pos == "verb"
        ]
        established = [row for row in rows if not row[2]]
        rows = [*rows, *self._iter_reduced_frames()] if self._include_candidates else established
        results, total = [], self._usage.total
        for frame, count, reason in sorted(rows, key=lambda row: (-row[1], row[0])):
            miscue_rate = compute_miscue_rate(self._pos, frame, rates)
            p_value = compute_binomial_p_value(count, total, miscue_rate=miscue_rate)
            results.append(FrameResult(frame, count, total, p_value, reason))
        canonical = {key: frame for key, frame in self._canonical.items() if key != frame}
        roles = self._assign_roles([r[0] for r in established]) if self._include_candidates else {}
        return LemmaResult(results, canonical, roles)

    def _set_canonical(self, canonical_frames: dict[str, str]) -> None:
        self._canonical = canonical_frames
        self.frame_counts: dict[str, int] = dict.fromkeys(canonical_frames.values(), 0)
        for observed, canonical in canonical_frames.items():
            self.frame_counts[canonical] += self._usage.frames[observed]

    def _remove_adjuncts(self, frame: str) -> str:
        core, slots = split_frame(frame)
        if not slots or not self._governed:
            return core
        prepositions = [self._by_variant[slot] for slot in slots if slot in self._by_variant]
        return join_frame(core, tuple([each.slot for each in prepositions if each.is_governed]))

    def _reduce_rare_frame(self, frame: str) -> str:
        """Keep only the strongest of several governed prepositions if they rarely co-occur."""
        core, slots = split_frame(frame)
        if len(slots) < 2 or self._is_typical(frame):
            return frame
        return join_frame(core, (max(slots, key=lambda slot: self._governed[slot].score),))

    def _is_typical(self, frame: str) -> bool:
        """Return whether `frame` has enough of the uses of its rarest preposition."""
        count = self.frame_counts[frame]
        totals = [self._governed[slot].vector.cue_count for slot in split_frame(frame).prepositions]
        min_share = _MIN_SECONDARY_SHARE if len(totals) == 1 else _MIN_JOINT_SHARE
        return self._usage.is_frequent(count) and count >= min_share * min(totals)

    def _find_primary_frames(self) -> set[str]:
        frames_by_slot: dict[str, str] = {}
        if self._governed:
            for frame in sorted(
                self.frame_counts, key=lambda f: (self.frame_counts[f], -len(f), f)
            ):
                frames_by_slot.update(dict.fromkeys(split_frame(frame).prepositions, frame))
        return set(frames_by_slot.values())

    def _find_rejection(self, frame: str, is_primary: bool, rates: Rates, level: float) -> str:
        """Return why `frame` is not established, or "" if it is."""
        count, total, scale = self.frame_counts[frame], self._usage.total, self._usage.corpus_scale
        if count < (_MIN_PRIMARY_CUE_COUNT if is_primary else MIN_CUE_COUNT):
            return reasons.LOW_COUNT
        if not is_primary and count < MIN_RELATIVE_FREQUENCY * total:
            return reasons.LOW_FREQUENCY
        rate = compute_miscue_rate(self._pos, frame, rates)
        passes_test = partial(passes_sequential_test, miscue_rate=rate, significance_level=level)
        if not passes_test(count, total):
            return reasons.NOT_SIGNIFICANT
        is_frequent = is_primary or self._usage.is_frequent(count)
        if scale < 1 and not (is_frequent and passes_test(count * scale, total * scale)):
            return reasons.LOW_SCALED_COUNT
        if split_frame(frame).prepositions:
            return "" if is_primary or self._is_typical(frame) else reasons.ATYPICAL_FRAME
        scorer = self._scorers.frames
        if f"{self._pos} {frame}" not in scorer.weights:  # No gold table had this frame.
            scorer = load_scorers(NEUTRAL_PROFILE).frames
        score = scorer.compute_score(build_frame_vector(self._usage, frame, count))
        return "" if score > 0 else reasons.LOW_SCORE

    def _assign_roles(self, established: list[str]) -> dict[str, bool]:
        """Map arguments to True and adjuncts to False, and omit undecided prepositions."""
        arguments = {slot for frame in established for slot in split_frame(frame).prepositions}
        has_enough_uses = self._usage.total >= _MIN_USES_FOR_ADJUNCT
        return {
            name: each.slot in arguments
            for name, each in self._by_variant.items()
            if each.slot in arguments or (has_enough_uses and each.score <= 0)
        }

    def _iter_reduced_frames(self) -> Iterator[tuple[str, int, str]]:
        """Yield each observed frame that lost a preposition, with its count and the reason."""
        for observed, canonical in self._canonical.items():
            slots = split_frame(observed).prepositions
            is_reduced = len(slots) > len(split_frame(canonical).prepositions)
            if is_reduced and observed not in self.frame_counts:
                weakest = min((self._by_variant[slot] for slot in slots), key=get_rank)
                reason = reasons.explain_removal(weakest, self._usage, self._scorers.prepositions)
                if canonical != INTRANSITIVE or self._pos == "verb":
                    reason += f"; counted under {canonical}"
                yield observed, self._usage.frames[observed], reason
