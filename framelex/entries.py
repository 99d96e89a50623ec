"""Lexicon entries and their changes, with the JSON form of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from framelex.frames import Frame, Slot


class Filler(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]


class Example(NamedTuple):
    text: str
    spans: Sequence[tuple[int, int]]
    """Character offsets of the words to highlight."""
    published: str | None
    source: str
    url: str
    document: str


class PeriodCount(NamedTuple):
    """The uses of a frame, and the words published, in one day or month."""

    period: str
    count: int  # type: ignore[assignment]
    words: int


@dataclass(frozen=True, slots=True)
class Entry:
    """One frame of one lemma. The fields from `documents` on are None unless requested."""

    lang: str
    lemma: str
    pos: str
    frame: Frame
    count: float
    total: float
    p_value: float
    status: str
    """`established`, `candidate` or, in a change, `removed`."""
    method: str
    wording: str
    share: float
    interval: tuple[float, float]
    """The 95% confidence interval of `share`."""
    reason: str = ""
    """Why a candidate is not established."""
    documents: int | None = None
    first: str | None = None
    last: str | None = None
    fillers: Mapping[Slot, Sequence[Filler]] | None = None
    examples: Sequence[Example] | None = None
    history: Sequence[PeriodCount] | None = None

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "lang": self.lang,
            "lemma": self.lemma,
            "pos": self.pos,
            "frame": str(self.frame),
            "count": self.count,
            "total": self.total,
            "p_value": self.p_value,
            "status": self.status,
            "method": self.method,
            "wording": self.wording,
            "share": self.share,
            "interval": list(self.interval),
        }
        if self.reason:
            fields["reason"] = self.reason
        if self.documents is not None:
            fields |= {"documents": self.documents, "first": self.first, "last": self.last}
        if self.fillers is not None:
            fields["fillers"] = {
                str(slot): [{"word": word, "count": count} for word, count in fillers]
                for slot, fillers in self.fillers.items()
            }
        if self.examples is not None:
            fields["examples"] = [example._asdict() for example in self.examples]
        if self.history is not None:
            fields["history"] = [period._asdict() for period in self.history]
        return fields

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Entry:
        """Invert `to_dict`. Unknown keys, such as those of a change, are ignored."""
        fields = {name: data[name] for name in cls.__slots__ if name in data}
        fields |= {"frame": Frame.parse(data["frame"]), "interval": tuple(data["interval"])}
        if "fillers" in data:
            fields["fillers"] = {
                Slot.parse(slot): [Filler(**filler) for filler in fillers]
                for slot, fillers in data["fillers"].items()
            }
        if "examples" in data:
            fields["examples"] = [
                Example(**example | {"spans": list(map(tuple, example["spans"]))})
                for example in data["examples"]
            ]
        if "history" in data:
            fields["history"] = [PeriodCount(**period) for period in data["history"]]
        return cls(**fields)


@dataclass(frozen=True, slots=True)
class Change:
    """An event of the change log. Its `id` is the cursor to resume from."""

    id: str
    kind: str
    """`added`, `changed`, `removed`, or `reset`, which has no entry."""
    entry: Entry | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "event": self.kind, **(self.entry.to_dict() if self.entry else {})}
