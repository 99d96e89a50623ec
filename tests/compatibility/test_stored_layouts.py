"""Values that are stored as arrays keep their field order, whatever their fields are named."""

from dataclasses import astuple

import msgpack

from counters.jobs.dead_letters import DeadLetter
from counters.methods.classifier import FrameResult
from counters.model.sentences import Origin, SentenceBatch
from counters.uses.examples import ExampleRef
from stream.brokers import messages
from stream.lang.tokens import TokenArrays
from stream.text.document import Document


def test_stored_values_keep_their_field_order():
    document = Document(text="t", id="i", lang="l", published=1.0, source="s", url="u")
    assert astuple(document) == ("t", "i", "l", 1.0, "s", "u")
    assert Origin(key=1, day=2, source="s", url="u", id="i") == (1, 2, "s", "u", "i")
    assert FrameResult(frame="np", cue_count=1, total=2, p_value=0.5, reason="r") == (
        "np",
        1,
        2,
        0.5,
        "r",
    )
    example = ExampleRef(frame="np", penalty=1, document=2, fingerprint=3, spans=4, prepositions=5)
    assert example == ("np", 1, 2, 3, 4, 5)
    dead_letter = DeadLetter(id="i", stage="s", reason="r", document={}, methods=[], failed_at=1.0)
    assert astuple(dead_letter) == ("i", "s", "r", {}, [], 1.0)


def test_queued_messages_of_format_1_are_read_and_written_alike():
    sentences = ["job/0/a", "live", "default", "en", ["It rains."], [0], [[1, 2, "s", "u", "i"]]]
    tagged = [sentences, [["It"], b"\x00", [0, 1]], {"duplicates:default": 1}]
    for kind, fields, unpack in [
        ("Sentences", sentences, messages.unpack_sentences),
        ("TaggedSentences", tagged, messages.unpack_tagged),
    ]:
        stored = msgpack.packb([1, kind, fields])
        assert messages.pack_message(unpack(stored)) == stored
    message = messages.unpack_tagged(stored)
    assert message.tagged == TokenArrays(strings=["It"], columns=b"\x00", bounds=[0, 1])
    assert message.sentences == SentenceBatch(
        id="job/0/a",
        priority="live",
        method="default",
        lang="en",
        texts=["It rains."],
        origin_indexes=[0],
        origins=[(1, 2, "s", "u", "i")],
    )
