import pytest

from tests.lang.en.extraction import extract_cue, extract_frame

WE_ACT = "We/PRP/nsubj/2 act/VBP/ROOT/0 "


@pytest.mark.parametrize(
    ("rest", "evidence"),
    [
        ("on/IN/prep/2 tips/NNS/pobj/3", "pp:on|adjacent"),
        ("upon/IN/prep/2 it/PRP/pobj/3", "pp:on|adjacent pronoun"),
        ("on/IN/prep/2 Friday/NNP/pobj/3", "pp:on|adjacent time"),
        ("in/IN/prep/2 1990/CD/pobj/3", "pp:in|adjacent time"),
        ("in/IN/prep/2 Leeds/NNP/pobj/3", "pp:in|adjacent name"),
        ("on/IN/prep/2 hearing/VBG/pcomp/3", "pp:on|adjacent gerund"),
        ("fast/RB/advmod/2 on/IN/prep/2 tips/NNS/pobj/4", "pp:on|after-adverb"),
        ("plays/NNS/dobj/2 for/IN/prep/2 fun/NN/pobj/4", "pp:for|after-object bare-noun"),
        (",/,/punct/2 with/IN/prep/2 friends/NNS/pobj/4", "pp:with|comma"),
    ],
)
def test_features_give_the_position_and_the_kind_of_object(rest, evidence):
    assert extract_cue("act", WE_ACT + rest).evidence[-1] == evidence


def test_a_fronted_preposition_is_in_the_frame():
    cue = extract_cue("act", "On/IN/prep/4 Friday/NNP/pobj/1 we/PRP/nsubj/4 act/VBP/ROOT/0")
    assert (cue.frame, cue.evidence) == ("pp:on", ("pp:on|fronted time",))


def test_a_repeated_preposition_counts_once():
    cue = extract_cue("act", WE_ACT + "in/IN/prep/2 films/NNS/pobj/3 in/IN/prep/2 May/NNP/pobj/5")
    assert (cue.frame, cue.evidence) == ("pp:in", ("intrans|sure", "pp:in|adjacent"))


@pytest.mark.parametrize(
    "rest",
    [
        "because/IN/prep/2 of/IN/pcomp/3 it/PRP/pobj/3",
        "on/IN/prep/2 behalf/NN/pobj/3 of/IN/prep/4 them/PRP/pobj/5",
        "with/IN/prep/2 prices/NNS/nsubj/5 rising/VBG/pcomp/3",
        "at/IN/prep/2 once/RB/pcomp/3",
    ],
)
def test_complex_prepositions_and_fixed_adverbs_fill_no_slot(rest):
    assert extract_frame("act", WE_ACT + rest) == "intrans"


def test_a_preposition_on_a_pronoun_is_reattached_to_the_verb():
    sentence = "We/PRP/nsubj/2 accuse/VBP/ROOT/0 him/PRP/dobj/2 of/IN/prep/3 bias/NN/pobj/4"
    assert extract_frame("accuse", sentence) == "np pp:of"


def test_a_phrase_on_a_name_or_with_from_and_a_gerund_is_reattached():
    named = "We/PRP/nsubj/2 accuse/VBP/ROOT/0 Ann/NNP/dobj/2 of/IN/prep/3 bias/NN/pobj/4"
    barred = "We/PRP/nsubj/2 bar/VBP/ROOT/0 firms/NNS/dobj/2 from/IN/prep/3 bidding/VBG/pcomp/4"
    assert extract_frame("accuse", named) == "np pp:of"
    assert (extract_frame("bar", barred), extract_frame("firms", barred)) == (
        "np pp:from",
        "intrans",
    )


def test_an_adverb_is_not_the_object_of_a_stranded_preposition():
    sentence = (
        "It/PRP/nsubjpass/3 was/VBD/auxpass/3 dealt/VBN/ROOT/0/deal with/IN/prep/3 "
        "quickly/RB/pcomp/4"
    )
    assert extract_frame("deal", sentence) == "pp:with"


def test_a_fronted_pronoun_belongs_to_a_stranded_preposition():
    sentence = "what/WP/dobj/3 they/PRP/nsubj/3 look/VBP/ROOT/0 at/IN/prep/3"
    assert extract_frame("look", sentence) == "pp:at"


def test_a_preposition_is_stranded_although_as_is_attached_to_it():
    sentence = (
        "It/PRP/nsubjpass/3 is/VBZ/auxpass/3 referred/VBN/ROOT/0/refer to/IN/prep/3 as/IN/prep/4 "
        "waste/NN/pobj/5"
    )
    assert extract_frame("refer", sentence) == "pp:to"
