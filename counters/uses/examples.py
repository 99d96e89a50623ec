"""Rank, select and load example sentences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgpack

from counters.model.cue import Span
from counters.model.days import format_day
from counters.store.connection import Store
from framelex import Example, Frame, Slot

EXAMPLE_THRESHOLDS = (1, 2, 3, 5, 8, 16, 32, 64, 128, 256, 1024, 4096)
"""An observed frame stores one more example when its count reaches each of these."""
_IDEAL_LENGTH = 85
_ADJUNCT_PENALTY = 60


class ExampleRef(NamedTuple):
    """A use whose sentence is stored under `fingerprint`. The field order is a stored format."""

    frame: str
    penalty: int
    document: int
    fingerprint: int
    spans: tuple[Span, ...]
    prepositions: tuple[tuple[str, int], ...]

    def remove_adjunct_spans(self, frame: str) -> ExampleRef:
        """Remove the spans of the prepositions that are not in the entry's `frame`."""
        if frame == self.frame:
            return self
        words = {slot.preposition for slot in Frame.parse(frame)}
        adjuncts = {i for slot, i in self.prepositions if Slot.parse(slot).preposition not in words}
        spans = tuple(span for i, span in enumerate(self.spans) if i not in adjuncts)
        return self._replace(spans=spans, prepositions=())


def compute_example_penalty(text: str, *, dated: bool = True) -> int:
    """Return a penalty that is lowest for a complete, plain and dated sentence of medium length.

    >>> [compute_example_penalty(text) for text in ("Towns rely on grants.", "towns rely on (see")]
    [64, 307]
    """
    is_complete = text.lstrip("\"'„“»«‘")[:1].isupper() and text.rstrip("\"'“”»«’")[-1:] in ".?!"
    quote_count = text.count('"') + text.count("“") + text.count("”") + text.count("„")
    has_symbols = "(" in text or "/" in text or "@" in text or "[" in text
    penalty = 200 * (not is_complete) + 80 * (quote_count % 2) + 70 * (not dated) + 40 * has_symbols
    return abs(len(text) - _IDEAL_LENGTH) + penalty


def select_examples(
    log: bytes, groups: Mapping[str, Iterable[str]], limit: int
) -> dict[str, list[ExampleRef]]:
    """Select each entry's best examples from a lemma's log. `groups` has its observed frames."""
    unpacker = msgpack.Unpacker(use_list=False, max_buffer_size=0)
    unpacker.feed(log)
    by_frame: dict[str, list[ExampleRef]] = {}
    for ref in map(ExampleRef._make, unpacker):
        by_frame.setdefault(ref.frame, []).append(ref)
    return {
        frame: _select_best(frame, [ref for name in group for ref in by_frame.get(name, ())], limit)
        for frame, group in groups.items()
    }


def _select_best(frame: str, refs: list[ExampleRef], limit: int) -> list[ExampleRef]:
    """Prefer a low penalty, no adjuncts, and different documents."""
    refs.sort(key=lambda ref: ref.penalty + _ADJUNCT_PENALTY * (ref.frame != frame))
    by_document: dict[int, ExampleRef] = {}
    for ref in refs:
        by_document.setdefault(ref.document, ref)
        if len(by_document) == limit:
            break
    distinct = {ref.fingerprint: ref for ref in (*by_document.values(), *refs[: 2 * limit])}
    return [ref.remove_adjunct_spans(frame) for ref in list(distinct.values())[:limit]]


def load_examples(store: Store, refs: Sequence[ExampleRef]) -> dict[ExampleRef, Example]:
    """Read the sentence and the origin of each of `refs`."""
    if not refs:
        return {}
    replies = store.redis.hmget(store.build_key("texts"), [ref.fingerprint for ref in refs])
    records = [msgpack.unpackb(reply) if reply else ("", 0) for reply in replies]
    keys = list({document for _, document in records})
    origins = dict(zip(keys, store.redis.hmget(store.build_key("origins"), keys), strict=True))
    examples = {}
    for ref, (text, document) in zip(refs, records, strict=True):
        if text and origins[document]:  # Both are missing after a concurrent reset.
            day, *origin = msgpack.unpackb(origins[document])
            examples[ref] = Example(text, sorted(set(ref.spans)), format_day(day), *origin)
    return examples
