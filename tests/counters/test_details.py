"""Documents, dates, fillers and examples."""

import json
import random
from datetime import date

import msgpack
import pytest

from counters.uses import examples, sketch
from framelex import Entry, Slot
from tests.counters.synthetic_cues import (
    count_uses,
    create_cue,
    create_uses,
    flush_filter,
    open_lexicon,
)

DAY = date(2021, 3, 1).toordinal()


def read_first_entry(store, word):
    lexicon = open_lexicon(store)
    results = lexicon.read_results(key.lemma for key in lexicon.find_lemmas(word))
    return next(lexicon.iter_detailed_entries(results, max_examples=3))


def test_an_entry_has_its_documents_dates_fillers_and_the_best_examples(store):
    texts = [f"Town number {n} has come to rely on grants from the state." for n in range(12)]
    uses = [(text, [create_cue("rely", "pp:on")], n // 2, DAY + n) for n, text in enumerate(texts)]
    uses.insert(0, ("rely on (see above", [create_cue("rely", "pp:on", filler="coal")], 9, 0))
    count_uses(store, uses)
    flush_filter(store)
    entry = read_first_entry(store, "Relys")
    assert (entry.documents, entry.first, entry.last) == (7, "2021-03-01", "2021-03-12")
    assert entry.fillers[Slot("pp", "on")] == [("grant", 12), ("coal", 1)]
    assert len({example.document for example in entry.examples}) == 3
    assert all(example.text in texts for example in entry.examples)
    assert Entry.from_dict(json.loads(json.dumps(entry.to_dict()))) == entry


def test_an_adjunct_is_not_highlighted():
    spans, prepositions = ((0, 5), (6, 8), (16, 19)), (("pp:an:dat", 1), ("pp:auf", 2))
    ref = examples.ExampleRef("pp:an:dat pp:auf", 0, 0, 0, spans, prepositions)
    assert ref.remove_adjunct_spans("pp:auf:acc").spans == ((0, 5), (16, 19))


def test_stored_details_of_a_frame_are_bounded(store):
    for batch in range(40):
        uses = [
            (
                f"Use {batch} {n}.",
                [create_cue("rely", "pp:on", filler=f"w{batch}-{n}")],
                batch * 200 + n,
                DAY,
            )
            for n in range(200)
        ]
        count_uses(store, uses)
        flush_filter(store)
    assert store.redis.hlen(store.build_key("texts")) <= len(examples.EXAMPLE_THRESHOLDS)
    assert store.redis.strlen(store.build_key("sketch:default:en:verb:rely")) < 20_000
    assert read_first_entry(store, "rely").documents == pytest.approx(8000, rel=0.2)


def test_an_example_is_stored_once_for_all_its_cues(store):
    count_uses(
        store,
        [("Towns rely and depend.", [create_cue("rely", "np"), create_cue("depend", "np")], 1, 0)],
    )
    assert store.redis.hlen(store.build_key("texts")) == 1


def test_a_rejected_frame_is_a_candidate_with_a_reason(store):
    count_uses(store, create_uses("rely", "pp:on", 40) + create_uses("rely", "np", 1))
    flush_filter(store)
    lexicon = open_lexicon(store)
    results = lexicon.read_all_results(lexicon.read_snapshot())
    entries = lexicon.iter_detailed_entries(results, max_examples=1)
    candidate = next(entry for entry in entries if str(entry.frame) == "np")
    assert candidate.status == "candidate" and candidate.reason and candidate.examples


@pytest.mark.parametrize("seed", range(5))
def test_compaction_at_any_point_preserves_counts_dates_and_documents(seed):
    rng = random.Random(seed)
    uncompacted = compacted = b""
    for document in range(100):
        day, slot = DAY + rng.randrange(400), ("np", f"w{rng.randrange(9)}")
        occurrences = [(rng.choice(["np", "np np"]), day, document, [slot]) for _ in range(3)]
        uncompacted += msgpack.packb(occurrences)
        compacted += msgpack.packb(occurrences)
        if rng.random() < 0.2:
            compacted = sketch.compact_log(compacted)
    assert sketch.read_log(compacted) == sketch.read_log(uncompacted)
    groups = {"np": ["np", "np np"]}
    merged = sketch.merge_sketches(sketch.read_log(compacted), groups)["np"]
    assert merged.count_documents() == 100
    assert sum(number for number, _ in merged.periods.values()) == 300
