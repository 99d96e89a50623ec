"""Parses that suggest a frame that the verb does not have. None may give a cue."""

import pytest

from tests.lang.en.extraction import extract_frame

FALSE_OBJECTS = {
    "a conjunction": ("rise", "that/WDT/dobj/3 prices/NNS/nsubj/3 rose/VBD/ROOT/0/rise"),
    "a gap in a noun's clause": (
        "rise",
        "news/NN/ROOT/0 that/IN/mark/4 prices/NNS/nsubj/4 rose/VBD/relcl/1/rise",
    ),
    "a noun after a phrase": (
        "arrive",
        "We/PRP/nsubj/2 arrive/VBP/ROOT/0 in/IN/prep/2 town/NN/pobj/3 a/DT/det/6 team/NN/dobj/2",
    ),
    "a participle before a name": (
        "replace",
        "We/PRP/nsubj/2 replace/VBP/ROOT/0 retiring/VBG/xcomp/2/retire Smith/NNP/dobj/3",
    ),
    "a gerund before a predicate": (
        "make",
        "We/PRP/nsubj/2 made/VBD/ROOT/0/make saving/VBG/xcomp/2/save a/DT/det/5 duty/NN/oprd/3",
    ),
}
FALSE_INTRANSITIVES = {
    "a passive conjunct": (
        "keep",
        "It/PRP/nsubjpass/3 was/VBD/auxpass/3 cut/VBN/ROOT/0 and/CC/cc/3 kept/VBD/conj/3/keep "
        "from/IN/prep/5 us/PRP/pobj/6",
    ),
    "a noun in -ing": (
        "target",
        "their/PRP$/poss/2 targeting/VBG/ROOT/0/target of/IN/prep/2 us/PRP/pobj/3",
    ),
    "a clause given to a phrase": (
        "say",
        "We/PRP/nsubj/2 said/VBD/ROOT/0/say in/IN/prep/2 court/NN/pobj/3 that/IN/mark/7 "
        "it/PRP/nsubj/7 failed/VBD/acl/4/fail",
    ),
    "a relative clause under another label": (
        "make",
        "the/DT/det/2 noise/NN/ROOT/0 it/PRP/nsubj/4 makes/VBZ/advcl/2/make ././punct/2",
    ),
    "a comparative before the infinitive": (
        "predict",
        "got/VBD/ROOT/0/get harder/RBR/advmod/1 to/TO/aux/4 predict/VB/advcl/1",
    ),
    "a formula": (
        "like",
        "Go/VB/ROOT/0/go if/IN/mark/4 you/PRP/nsubj/4 like/VBP/advcl/1 ././punct/1",
    ),
}


@pytest.mark.parametrize(("lemma", "sentence"), FALSE_OBJECTS.values(), ids=FALSE_OBJECTS)
def test_a_false_complement_gives_no_cue(lemma, sentence):
    assert extract_frame(lemma, sentence) is None


@pytest.mark.parametrize(
    ("lemma", "sentence"), FALSE_INTRANSITIVES.values(), ids=FALSE_INTRANSITIVES
)
def test_a_false_intransitive_gives_no_cue(lemma, sentence):
    assert extract_frame(lemma, sentence) is None
