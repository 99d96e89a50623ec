import random
import time
from unittest.mock import Mock

import pytest

from counters.filtering import schedule
from counters.jobs.presence import Presence
from counters.lexicon import changes
from counters.lexicon.entries import iter_entries
from counters.methods import default
from counters.model.cursors import CursorExpiredError
from tests.counters.synthetic_cues import (
    count_uses,
    create_filter,
    create_uses,
    flush_filter,
    open_lexicon,
    open_message,
)


def read_entries(store):
    lexicon = open_lexicon(store)
    entries = iter_entries(lexicon.read_snapshot().results, lexicon.profiles)
    return {(entry.lemma, str(entry.frame)): entry for entry in entries}


def apply_changes(store, cursor, copy):
    while batch := changes.read_changes(store, cursor):
        for change in batch:
            key = change.entry.lemma, str(change.entry.frame)
            assert (key in copy) == (change.kind != "added")
            copy[key] = change.entry
            if change.kind == "removed":
                del copy[key]
        cursor = batch[-1].id
    return copy


def run_until_idle(lexicon_filter):
    while lexicon_filter.run_step():
        pass


@pytest.mark.parametrize("seed", range(3))
def test_a_snapshot_and_its_changes_equal_the_lexicon_with_two_filters(store, seed):
    rng = random.Random(seed)
    filters = [create_filter(store, "one"), create_filter(store, "two")]
    copies = []
    for _ in range(60):
        frame = rng.choice(["np", "np", "pp:on", "that"])
        batch = create_uses(f"verb{rng.randrange(5)}", frame, rng.choice([1, 4, 150]))
        count_uses(store, batch, rng.choice(["live", "backfill"]))
        for _ in range(rng.randrange(3)):
            rng.choice(filters).run_step()
        if rng.random() < 0.2:
            copies.append((changes.get_latest_cursor(store), read_entries(store)))
    flush_filter(store)
    assert copies and read_entries(store)
    for cursor, copy in copies:
        assert apply_changes(store, cursor, copy) == read_entries(store)


def test_added_is_published_immediately_and_changed_after_the_backlog_drains(store):
    lexicon_filter = create_filter(store, "one")
    flush_filter(store, lexicon_filter)
    open_message(store, create_uses("wait", "np", 1))  # This one stays in the queue.
    cursor = changes.get_latest_cursor(store)
    for _ in range(5):
        count_uses(store, create_uses("rely", "pp:on", 30), "live")
        run_until_idle(lexicon_filter)
    assert [change.kind for change in changes.read_changes(store, cursor)] == ["added"]

    store.redis.delete(store.build_key("open:backfill"))
    time.sleep(schedule.DRAIN_DELAY_SECONDS + 0.05)
    run_until_idle(lexicon_filter)
    assert [change.kind for change in changes.read_changes(store, cursor)] == ["added", "changed"]
    assert read_entries(store)["rely", "pp:on"].count == 150


def test_an_entry_that_more_text_contradicts_is_removed(store):
    count_uses(store, create_uses("say", "intrans", 8))
    flush_filter(store)
    cursor = changes.get_latest_cursor(store)
    count_uses(store, create_uses("say", "that", 3000))
    flush_filter(store)
    kinds = {(c.kind, str(c.entry.frame)) for c in changes.read_changes(store, cursor)}
    assert kinds == {("removed", "intrans"), ("added", "that")}


def test_a_sweep_classifies_only_changed_lemmas(store, monkeypatch):
    count_uses(store, [use for n in range(200) for use in create_uses(f"verb{n}", "np", 20)])
    flush_filter(store)
    spy = Mock(wraps=default.classify_frames)
    monkeypatch.setattr(default, "classify_frames", spy)
    count_uses(store, create_uses("verb7", "np", 1))
    flush_filter(store)
    assert [call.args[0].text for call in spy.call_args_list] == ["verb7"]


def test_lemmas_claimed_by_a_crashed_filter_are_published_by_the_next(store):
    count_uses(store, create_uses("rely", "pp:on", 30), "live")
    assert store.run_script("lease", holder="dead", timeout_ms=1000)
    store.run_script("claim", holder="dead", set="urgent", max_count=10)
    flush_filter(store)
    assert ("rely", "pp:on") in read_entries(store)


def test_a_filter_that_lost_its_lease_cannot_publish(store):
    count_uses(store, create_uses("rely", "pp:on", 30), "live")
    presence = Presence(store, worker="frozen")
    assert store.run_script("lease", holder="frozen", timeout_ms=1000)
    assert not create_filter(store, "waiting").run_step()
    time.sleep(0.02)
    flush_filter(store, create_filter(store, "next", lease_timeout=0.01))
    record = ("default", "default:en:verb:rely", b"")
    assert not store.run_script("publish", holder="frozen", records=[record], changes=[], stale=[])
    assert ("rely", "pp:on") in read_entries(store)
    presence.close()


def test_a_lower_significance_level_is_stored_and_reclassifies_all_lemmas(store):
    count_uses(store, create_uses("rely", "pp:on", 6))
    flush_filter(store)
    assert read_entries(store)
    schedule.configure_filter(store, 1e-30)
    schedule.configure_filter(store, None)
    flush_filter(store)
    assert not read_entries(store)


def test_a_trimmed_malformed_or_foreign_cursor_has_expired(store):
    start = changes.get_latest_cursor(store)
    count_uses(store, [use for n in range(9) for use in create_uses(f"verb{n}", "np", 20)])
    flush_filter(store, create_filter(store, "one", log_length=4))
    assert len(changes.read_changes(store, changes.get_oldest_cursor(store))) == 4
    end = changes.get_latest_cursor(store)
    assert changes.read_changes(store, end) == []
    for cursor in (start, "nonsense"):
        with pytest.raises(CursorExpiredError):
            changes.read_changes(store, cursor)
    store.reset()
    with pytest.raises(CursorExpiredError):
        changes.read_changes(store, end)
