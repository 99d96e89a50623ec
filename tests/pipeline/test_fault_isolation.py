import pytest

from counters.jobs import dead_letters
from stream.agents.fault_isolation import MAX_CRASH_COUNT, Task

TEXTS = ["good", "bad", "fine"]


class Crash(BaseException):
    """Simulates a process crash: no handler catches it."""


def run_task(store, error):
    def process_items(indexes):
        if error and 1 in indexes:
            raise error
        return [TEXTS[i] for i in indexes]

    task = Task("tag", "job/0", range(3), process_items, lambda i: {"text": TEXTS[i]}, ["default"])
    return task.run_isolated(store, lambda: None)


def test_an_item_that_raises_becomes_a_dead_letter_with_its_reason(store):
    assert run_task(store, ValueError("no such tag")) == ([0, 2], ["good", "fine"])
    [dead_letter] = dead_letters.iter_dead_letters(store)
    assert (dead_letter.document, dead_letter.reason) == (
        {"text": "bad"},
        "ValueError: no such tag",
    )


def test_only_the_item_that_crashes_repeatedly_becomes_a_dead_letter(store):
    for _ in range(1 + MAX_CRASH_COUNT):
        with pytest.raises(Crash):
            run_task(store, Crash())
    assert run_task(store, Crash()) == ([0, 2], ["good", "fine"])
    documents = [dead_letter.document for dead_letter in dead_letters.iter_dead_letters(store)]
    assert documents == [{"text": "bad"}]


def test_external_kills_create_no_dead_letter(store):
    for _ in range(20):
        dead_letters.record_attempt(store, "tag:job/0")
    assert run_task(store, None) == ([0, 1, 2], TEXTS)
    assert not list(dead_letters.iter_dead_letters(store))
