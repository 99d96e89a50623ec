import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counters.model.cue import EVIDENCE_SEPARATOR
from framelex.errors import FramelexError
from framelex.frames import Frame, format_frame
from stream.methods import default
from tests.lang.annotated import parse_annotation

WORDS = ["on", "that", "to", "it", "up", "what", "runs", "Plan", "week", "by", ",", "“", "-"]
TAGS = "VB VBD VBN VBG VBZ NN NNP JJ IN TO PRP WP RP RB CC , ``"
DEPS = """nsubj dobj dative prep pobj pcomp prt ccomp xcomp advcl acl relcl conj aux auxpass mark
    acomp advmod agent punct"""


@st.composite
def generate_parse(draw):
    """Draw an arbitrary tree, which may be ungrammatical or non-projective."""
    order = draw(st.permutations(range(draw(st.integers(1, 8)))))
    words = {}
    for rank, index in enumerate(order):
        head = draw(st.sampled_from(order[:rank])) + 1 if rank else 0
        dep = draw(st.sampled_from(DEPS.split())) if rank else "ROOT"
        text, tag = draw(st.sampled_from(WORDS)), draw(st.sampled_from(TAGS.split()))
        words[index] = f"{text}/{tag}/{dep}/{head}/run"
    return " ".join(words[index] for index in sorted(words))


def test_languages_are_discovered_by_directory():
    assert {"de", "en"} <= set(default.LANGUAGES)


def test_an_unknown_language_is_rejected_with_the_choices():
    with pytest.raises(FramelexError, match=r"No grammar for 'xx'\. Choose from: de, en"):
        default.create_extractor("xx", {})


@settings(max_examples=500, derandomize=True, deadline=None)
@given(generate_parse())
def test_any_english_parse_gives_well_formed_cues(parse):
    for cue in default.create_extractor("en", {})(parse_annotation(parse)).cues:
        slots = list(map(str, Frame.parse(cue.frame)))
        assert cue.frame == format_frame(slots)
        evidence_slots = [counter.partition(EVIDENCE_SEPARATOR)[0] for counter in cue.evidence]
        phrases = [slot for slot in slots if slot.startswith("pp:")]
        assert sorted(slot for slot in evidence_slots if slot.startswith("pp:")) == phrases
