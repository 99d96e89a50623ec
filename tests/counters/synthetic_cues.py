"""Count synthetic cues on a real Redis, without tagging any text."""

import itertools

from counters.counting import commit
from counters.filtering import schedule
from counters.filtering.filter import Filter
from counters.jobs import backlog
from counters.lexicon.reader import Lexicon
from counters.model.cue import Cue, SentenceCues
from counters.model.sentences import Origin, SentenceBatch
from framelex import Frame
from stream.lang.registry import load_profiles

_numbers = itertools.count()


def create_cue(lemma, frame, pos="verb", filler="grant"):
    prepositions = [str(slot) for slot in Frame.parse(frame) if slot.preposition]
    fillers = tuple((slot, filler) for slot in prepositions)
    evidence = tuple(f"{slot}|adjacent" for slot in prepositions)
    return Cue(lemma, pos, frame, f"{lemma}s", ((0, 3),), fillers, evidence)


def open_message(store, uses, priority="backfill"):
    """Open a message for `uses`, each a text, its cues, a document's number and its day."""
    uses = list({use[0]: use for use in reversed(uses)}.values())[::-1]
    id = f"test/{next(_numbers)}"
    origins = [
        Origin(_hash_document(doc), day, "wire", "", f"doc-{doc}") for _, _, doc, day in uses
    ]
    texts = [use[0] for use in uses]
    message = SentenceBatch(
        f"{id}/0", priority, "default", "en", texts, list(range(len(uses))), origins
    )
    backlog.split_message(store, id, priority, [(message.id, 1)])
    return message, [SentenceCues(use[1]) for use in uses]


def count_uses(store, uses, priority="backfill"):
    commit.commit_batch(store, *open_message(store, uses, priority), {})


def create_uses(lemma, frame, count, day=0, document=None):
    """Return `count` new sentences with one cue, by default each from a different document."""
    numbers = itertools.islice(_numbers, count)
    return [(f"Use {n} is here.", [create_cue(lemma, frame)], document or n, day) for n in numbers]


def open_lexicon(store):
    return Lexicon(store, "default", load_profiles())


def create_filter(store, worker="tester", **options):
    return Filter(store, worker, load_profiles(), **options)


def flush_filter(store, lexicon_filter=None):
    lexicon_filter = lexicon_filter or create_filter(store)
    ticket = schedule.request_flush(store)
    while lexicon_filter.run_step():
        pass
    assert schedule.is_flushed(store, ticket)


def _hash_document(number):
    return number * 0x9E3779B97F4A7C15 % 2**64 >> 16
