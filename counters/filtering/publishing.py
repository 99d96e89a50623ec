"""Turn new classifier results into records to store and changes to log."""

from collections import Counter
from dataclasses import dataclass, field

import orjson

from counters.lexicon.entries import build_entry, pack_result, unpack_result
from counters.methods.classifier import LemmaResult
from counters.model.cue import LemmaKey
from counters.model.profile import Profiles


@dataclass(slots=True)
class PublishBatch:
    """The arguments of one call of the `publish` script."""

    profiles: Profiles
    flushing: bool
    """Whether to publish lemmas of which only the counts changed. If not, they become `stale`."""
    records: list[tuple[str, str, bytes]] = field(default_factory=list)
    changes: list[tuple[str, bytes]] = field(default_factory=list)
    entry_count_deltas: Counter[str] = field(default_factory=Counter)
    stale: list[str] = field(default_factory=list)

    def add_result(self, key: LemmaKey, published_record: bytes, result: LemmaResult) -> None:
        if not published_record and not result.frame_results:
            return
        record = pack_result(result)
        if record == published_record:
            return
        old = {each.frame: each for each in unpack_result(published_record).frame_results}
        new = {each.frame: each for each in result.frame_results if not each.reason}
        if old.keys() == new.keys() and not self.flushing:
            self.stale.append(str(key))
            return
        self.records.append((key.method, str(key), record))
        self.entry_count_deltas[key.method] += len(new) - len(old)
        differences = [("removed", old[frame]) for frame in old if frame not in new]
        for frame, frame_result in new.items():
            if frame_result != old.get(frame):
                differences.append(("changed" if frame in old else "added", frame_result))
        for kind, frame_result in differences:
            entry = build_entry(key, frame_result, self.profiles, kind if kind == "removed" else "")
            self.changes.append((kind, orjson.dumps(entry.to_dict())))
