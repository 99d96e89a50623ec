import random
from datetime import date

import pytest

from counters.lexicon.trends import find_trends, get_history
from counters.model.days import get_today
from framelex import Frame, FramelexError
from tests.counters.synthetic_cues import count_uses, create_uses, flush_filter, open_lexicon

MARCH, APRIL = date(2021, 3, 10).toordinal(), date(2021, 4, 10).toordinal()


def find_trend_kinds(store, *periods):
    flush_filter(store)
    return {
        t["lemma"]: t["kind"] for t in find_trends(open_lexicon(store), "en", *periods)["trends"]
    }


@pytest.fixture
def baseline_store(store):
    count_uses(
        store, create_uses("say", "that", 500, MARCH) + create_uses("say", "that", 500, APRIL)
    )
    return store


def test_new_rising_and_falling_frames_are_found(baseline_store):
    count_uses(baseline_store, create_uses("vaccinate", "np", 30, APRIL))
    count_uses(
        baseline_store, create_uses("test", "np", 10, MARCH) + create_uses("test", "np", 70, APRIL)
    )
    count_uses(
        baseline_store,
        create_uses("travel", "intrans", 60, MARCH) + create_uses("travel", "intrans", 6, APRIL),
    )
    expected = {"vaccinate": "new", "test": "rising", "travel": "falling"}
    assert (
        find_trend_kinds(baseline_store, "2021-03", "2021-04")
        == find_trend_kinds(baseline_store)
        == expected
    )


def test_many_uses_in_one_document_are_no_trend(baseline_store):
    count_uses(
        baseline_store,
        create_uses("erupt", "intrans", 6, MARCH) + create_uses("erupt", "intrans", 90, APRIL, 7),
    )
    assert find_trend_kinds(baseline_store) == {}


def test_neither_a_backfill_nor_undated_text_makes_a_trend(baseline_store):
    count_uses(
        baseline_store,
        create_uses("rely", "pp:on", 50, MARCH) + create_uses("rely", "pp:on", 50, APRIL),
    )
    count_uses(
        baseline_store,
        create_uses("say", "that", 4000, MARCH) + create_uses("rely", "pp:on", 400, MARCH),
    )
    count_uses(baseline_store, create_uses("rely", "pp:on", 2000))
    assert find_trend_kinds(baseline_store, "2021-03", "2021-04") == {}


def test_random_variation_is_no_trend(store):
    rng = random.Random(1)
    for n in range(150):
        days = rng.choices([MARCH, APRIL], k=24)
        count_uses(store, [use for day in days for use in create_uses(f"verb{n}", "np", 1, day)])
    assert find_trend_kinds(store) == {}


def test_recent_history_is_by_day(store):
    count_uses(
        store,
        create_uses("rely", "pp:on", 20, get_today() - 3)
        + create_uses("rely", "pp:on", 10, get_today()),
    )
    flush_filter(store)
    lexicon = open_lexicon(store)
    history = get_history(lexicon, lexicon.read_snapshot().results[0])[Frame.parse("pp:on")]
    assert [(len(point.period), point.count) for point in history] == [(10, 20), (10, 10)]


@pytest.mark.parametrize(
    ("periods", "message"),
    [(("March", ""), "not a period"), (("2021-03-01", "2021-03-20"), "kept by month")],
)
def test_periods_that_cannot_be_compared_are_refused(baseline_store, periods, message):
    with pytest.raises(FramelexError, match=message):
        find_trends(open_lexicon(baseline_store), "en", *periods)
