"""Convert classifier results to entries, and to and from their stored form."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import msgpack

from counters.methods.classifier import FrameResult, LemmaResult
from counters.model.cue import LemmaKey
from counters.model.profile import NEUTRAL_PROFILE, Profiles
from framelex import Entry, Frame

type KeyedResult = tuple[LemmaKey, LemmaResult]
_Z = 1.959964  # The normal quantile of a 95% interval.


@lru_cache(maxsize=1 << 12)
def compute_wilson_interval(count: float, total: float) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for `count / total`.

    >>> compute_wilson_interval(30, 30), compute_wilson_interval(5, 40)
    ((0.8865, 1.0), (0.0546, 0.2611))
    """
    count = min(count, total)
    weight = total + _Z**2
    center = (count + _Z**2 / 2) / weight
    radius = _Z / weight * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    return round(max(center - radius, 0.0), 4), round(min(center + radius, 1.0), 4)


def build_entry(
    key: LemmaKey, result: FrameResult, profiles: Profiles, status: str = "", **details: Any
) -> Entry:
    (lang, pos, lemma), (notation, count, total, p_value, reason) = key.lemma, result
    frame = Frame.parse(notation)
    status = status or ("candidate" if reason else "established")
    wording = profiles.get(lang, NEUTRAL_PROFILE).format_pattern(lemma, frame)
    share, interval = round(count / total, 4), compute_wilson_interval(count, total)
    fields = lang, lemma, pos, frame, count, total, p_value, status, key.method, wording
    return Entry(*fields, share, interval, reason, **details)


def iter_entries(results: Iterable[KeyedResult], profiles: Profiles) -> Iterator[Entry]:
    """Yield entries without documents, dates, fillers or examples."""
    for key, result in results:
        for frame_result in sort_frame_results(result):
            yield build_entry(key, frame_result, profiles)


def sort_frame_results(result: LemmaResult) -> list[FrameResult]:
    """Put established frames first, and then sort by descending count."""
    return sorted(result.frame_results, key=lambda r: (bool(r.reason), -r.cue_count, r.frame))


def pack_result(result: LemmaResult) -> bytes:
    """Serialize the established frames of a lemma. Without any, the record is empty."""
    established = [each for each in result.frame_results if not each.reason]
    frames = {each.frame for each in established}
    canonical = sorted([pair for pair in result.canonical_frames.items() if pair[1] in frames])
    return msgpack.packb((established, dict(canonical))) if established else b""


def unpack_result(record: bytes | None) -> LemmaResult:
    frame_results, canonical_frames = msgpack.unpackb(record) if record else ((), {})
    return LemmaResult(list(map(FrameResult._make, frame_results)), canonical_frames)
