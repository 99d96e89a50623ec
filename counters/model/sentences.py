"""Batches of sentences to be counted, and their source documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from xxhash import xxh3_64_intdigest

Priority = Literal["live", "backfill"]
PRIORITIES: tuple[Priority, ...] = ("live", "backfill")


class Origin(NamedTuple):
    """The document of a sentence."""

    key: int  # A hash of the document's text.
    day: int
    source: str
    url: str
    id: str


@dataclass(frozen=True, slots=True)
class SentenceBatch:
    """One message of sentences, in one language and for one method."""

    id: str
    priority: Priority
    method: str
    lang: str
    texts: list[str]
    origin_indexes: list[int]  # Each sentence's index in `origins`.
    origins: list[Origin]

    def select_sentences(self, indexes: Sequence[int]) -> SentenceBatch:
        texts = [self.texts[i] for i in indexes]
        return replace(self, texts=texts, origin_indexes=[self.origin_indexes[i] for i in indexes])

    def compute_fingerprints(self) -> list[int]:
        """Hash each sentence to a signed 64-bit value, which Redis keeps in 8 bytes.

        The text is not normalized: two spellings with one fingerprint could give different
        cues, and the counts would then depend on which came first.
        """
        seed = xxh3_64_intdigest(self.lang.encode())
        return [xxh3_64_intdigest(text.encode(), seed) - 2**63 for text in self.texts]
