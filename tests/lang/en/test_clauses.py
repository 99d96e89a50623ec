import pytest

from tests.lang.en.extraction import extract_cue, extract_frame

WE_SAY = "We/PRP/nsubj/2 say/VBP/ROOT/0 "


@pytest.mark.parametrize(
    ("complement", "expected"),
    [
        ("that/IN/mark/5 it/PRP/nsubj/5 fell/VBD/ccomp/2", "that"),
        ("it/PRP/nsubj/4 fell/VBD/ccomp/2", "that"),
        ("they/PRP/nsubj/4 agree/VB/ccomp/2", "that"),
        ("if/IN/mark/5 it/PRP/nsubj/5 fell/VBD/advcl/7 we/PRP/nsubj/7 go/VBP/ccomp/2", "that"),
        ("whether/IN/mark/5 it/PRP/nsubj/5 fell/VBD/ccomp/2", "wh"),
        ("how/WRB/advmod/5 to/TO/aux/5 vote/VB/xcomp/2", "wh"),
        ("to/TO/aux/4 vote/VB/xcomp/2", "inf"),
        ("him/PRP/dobj/2 to/TO/aux/5 vote/VB/xcomp/2", "np inf"),
        ("him/PRP/nsubj/5 to/TO/aux/5 vote/VB/ccomp/2", "np inf"),
        ("him/PRP/dobj/2 to/TO/aux/5 vote/VB/advcl/2", "np inf"),
        ("for/IN/mark/6 him/PRP/nsubj/6 to/TO/aux/6 vote/VB/advcl/2", "pp:for inf"),
        ("him/PRP/nsubj/4 vote/VB/ccomp/2", "np bare"),
        ("him/PRP/nsubj/4 voting/VBG/ccomp/2", "np ing"),
        ("it/PRP/nsubj/4 fair/JJ/ccomp/2", "np ap"),
        ("voting/VBG/xcomp/2", "ing"),
        ("calm/JJ/acomp/2", "ap"),
        (":/:/punct/2 “/``/punct/2 We/PRP/nsubj/6 won/VBD/ccomp/2", "quote"),
    ],
)
def test_the_form_of_a_clause_determines_its_slot(complement, expected):
    assert extract_frame("say", WE_SAY + complement) == expected


def test_a_raised_subject_counts_as_the_object():
    sentence = (
        "It/PRP/nsubjpass/3 is/VBZ/auxpass/3 expected/VBN/ROOT/0/expect to/TO/aux/5 fall/VB/xcomp/3"
    )
    assert extract_frame("expect", sentence) == "np inf"


def test_an_infinitive_far_from_the_object_is_a_purpose_clause():
    sentence = (
        "We/PRP/nsubj/2 spend/VBP/ROOT/0 it/PRP/dobj/2 on/IN/prep/2 ads/NNS/pobj/4 "
        "to/TO/aux/7 win/VB/xcomp/2"
    )
    assert extract_frame("spend", sentence) == "np pp:on"


def test_a_free_relative_has_the_free_feature():
    assert extract_cue("say", WE_SAY + "what/WP/nsubj/4 fell/VBD/ccomp/2").evidence == ("wh|free",)


def test_speech_before_the_verb():
    quoted = (
        "We/PRP/nsubj/2 won/VBD/ccomp/6 ,/,/punct/6 ”/''/punct/6 he/PRP/nsubj/6 said/VBD/ROOT/0"
    )
    reported = "We/PRP/nsubj/2 won/VBD/ccomp/5 ,/,/punct/5 he/PRP/nsubj/5 said/VBD/ROOT/0"
    assert (extract_frame("said", quoted), extract_frame("said", reported)) == ("quote", "that")


def test_the_first_of_two_main_clauses_is_not_a_complement():
    sentence = (
        "We/PRP/nsubj/2 won/VBD/ccomp/5 ,/,/punct/5 he/PRP/nsubj/5 lost/VBD/ROOT/0 it/PRP/dobj/5"
    )
    assert extract_frame("lost", sentence) == "np"


def test_speech_around_the_verb():
    sentence = (
        "It/PRP/nsubj/6 ,/,/punct/4 he/PRP/nsubj/4 said/VBD/parataxis/6 ,/,/punct/4 fell/VBD/ROOT/0"
    )
    assert extract_frame("said", sentence) == "that"


def test_on_before_a_subject_and_infinitive_is_not_a_particle():
    sentence = WE_SAY + "on/RP/prt/2 him/PRP/nsubj/6 to/TO/aux/6 act/VB/ccomp/2"
    assert extract_frame("say", sentence) == "pp:on inf"


def test_a_headline_passive_is_not_read_as_active():
    assert (
        extract_frame("urged", "Firms/NNS/nsubj/2 urged/VBD/ROOT/0 to/TO/aux/4 act/VB/xcomp/2")
        is None
    )


def test_on_between_a_passive_and_an_infinitive_is_not_a_particle():
    sentence = (
        "He/PRP/nsubjpass/3 is/VBZ/auxpass/3 relied/VBN/ROOT/0/rely on/RP/prt/3 to/TO/aux/6 "
        "act/VB/xcomp/3"
    )
    assert extract_frame("rely", sentence) == "pp:on inf"
