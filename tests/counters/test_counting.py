import random
from collections import Counter

import pytest

from counters.counting import commit
from counters.jobs import backlog, status
from counters.lexicon.entries import iter_entries
from counters.store.connection import Store
from counters.store.server import check_server
from framelex.errors import FramelexError
from tests.counters.synthetic_cues import (
    count_uses,
    create_cue,
    create_uses,
    flush_filter,
    open_lexicon,
    open_message,
)
from tests.harness import get_exact_fields

FRAMES = ["np", "np", "intrans", "pp:on", "np pp:of", "that"]


def generate_random_uses(rng, count):
    return [
        (
            f"Sentence {n} stands here.",
            [create_cue(f"verb{int(rng.paretovariate(1)) % 12}", rng.choice(FRAMES)) for _ in "ab"],
            n // 7,
            737000 + n % 90,
        )
        for n in range(count)
    ]


def read_lexicon(store):
    lexicon = open_lexicon(store)
    entries = iter_entries(lexicon.read_snapshot().results, lexicon.profiles)
    return get_exact_fields(entry.to_dict() for entry in entries)


def get_stored_counts(store, lemma):
    counts = store.redis.hgetall(store.build_key("counts:default:en:verb", lemma))
    return {name.decode(): int(n) for name, n in counts.items() if b"|" not in name}


@pytest.mark.parametrize("seed", range(4))
def test_any_order_batching_and_repetition_give_the_same_lexicon(store, seed):
    rng = random.Random(seed)
    uses = generate_random_uses(rng, 600)
    count_uses(store, uses)
    flush_filter(store)
    expected = read_lexicon(store)
    store.reset()

    shuffled = uses + rng.sample(uses, 300)
    rng.shuffle(shuffled)
    while shuffled:
        size = rng.randint(1, 90)
        count_uses(store, shuffled[:size], rng.choice(["live", "backfill"]))
        shuffled = shuffled[size:]
        if rng.random() < 0.3:
            flush_filter(store)
    flush_filter(store)

    assert expected and read_lexicon(store) == expected
    frames = Counter(c.frame for use in uses for c in use[1] if c.lemma == "verb1")
    assert get_stored_counts(store, "verb1") == frames
    assert status.get_status(store)["sentences"] == 600


def test_a_redelivered_message_changes_no_statistic(store):
    message, cues = open_message(store, create_uses("rely", "pp:on", 5))
    for _ in range(2):
        commit.commit_batch(store, message, cues, {"skipped:fragment": 1})
    report = status.get_status(store)
    assert (report["sentences"], report["duplicates"], report["backlog"]) == (5, 0, 0)
    assert report["skipped"] == {"fragment": 1}


def test_two_workers_that_hold_the_same_sentence_count_it_once(store):
    shared, unshared = create_uses("rely", "pp:on", 3), create_uses("rely", "pp:on", 2)
    first, second = open_message(store, shared), open_message(store, unshared + shared)
    assert commit.find_unseen(store, second[0]) == [0, 1, 2, 3, 4]
    commit.commit_batch(store, *first, {})
    commit.commit_batch(store, *second, {})
    assert get_stored_counts(store, "rely") == {"pp:on": 5}
    assert status.get_status(store)["duplicates"] == 3


def test_documents_split_before_they_are_registered_leave_no_backlog(store):
    assert backlog.split_message(store, "job/0", "live", [], {"documents": 2}) == []
    backlog.register_message(store, "job/0", "live", 100)
    backlog.split_message(store, "job/0", "live", [], {"documents": 2})
    assert backlog.get_open_jobs(store) == set()
    assert backlog.get_backlog_characters(store, "live") == 0
    assert backlog.get_stats(store, "job") == {"documents": 2}


def test_a_message_larger_than_luas_stack_is_counted(store):
    count_uses(store, [(f"Use {n}.", [create_cue(f"verb{n}", "np")], n, 0) for n in range(9000)])
    assert get_stored_counts(store, "verb8999") == {"np": 1}


def test_reset_deletes_only_keys_under_the_prefix(store):
    neighbour = Store(store.url, "framelex2")
    neighbour.initialize()
    for target in (store, neighbour):
        count_uses(target, create_uses("rely", "pp:on", 3))
    store.redis.set("foreign", 1)
    store.reset()
    assert get_stored_counts(store, "rely") == {}
    assert get_stored_counts(neighbour, "rely") == {"pp:on": 3} and store.redis.get("foreign")


def test_another_format_is_refused(store):
    store.redis.hset(store.build_key("meta"), "format", 99)
    with pytest.raises(FramelexError, match="format 99"):
        store.check_format()


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-lru"])
def test_a_redis_that_evicts_is_refused(store, policy):
    store.redis.config_set("maxmemory", "1gb", "maxmemory-policy", policy)
    with pytest.raises(FramelexError, match="noeviction"):
        check_server(store)
