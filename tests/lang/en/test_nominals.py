import pytest

from stream.lang.en.headwords import lemmatize_word
from tests.lang.en.extraction import extract_all_cues, extract_cue, extract_frame


def test_a_noun_without_complements_only_increments_its_total():
    cue = extract_cue("town", "the/DT/det/2 towns/NNS/ROOT/0/town")
    assert (cue.frame, cue.spans) == ("intrans", ())


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("for/IN/prep/1 oil/NN/pobj/2", "pp:for"),
        ("to/TO/aux/3 leave/VB/acl/1", "inf"),
        ("that/IN/mark/4 we/PRP/nsubj/4 leave/VBP/acl/1", "that"),
        ("that/WDT/dobj/4 we/PRP/nsubj/4 made/VBD/relcl/1", "intrans"),
    ],
)
def test_complements_of_a_noun(rest, expected):
    assert extract_frame("demand", "demand/NN/ROOT/0 " + rest) == expected


def test_the_noun_inside_a_complex_preposition_gives_no_cue():
    assert extract_frame("front", "in/IN/ROOT/0 front/NN/pobj/1 of/IN/prep/2 us/PRP/pobj/3") is None


def test_an_adjective_takes_the_phrase_that_the_parser_attached_to_the_copula():
    sentence = "I/PRP/nsubj/2 feel/VBP/ROOT/0 happy/JJ/acomp/2 with/IN/prep/2 it/PRP/pobj/4"
    assert (extract_frame("happy", sentence), extract_frame("feel", sentence)) == ("pp:with", "ap")


def test_an_infinitive_after_too_is_not_the_adjectives():
    assert extract_frame("keen", "keen/JJ/ROOT/0 to/TO/aux/3 go/VB/xcomp/1") == "inf"
    assert (
        extract_frame("old", "too/RB/advmod/2 old/JJ/ROOT/0 to/TO/aux/4 go/VB/xcomp/2") == "intrans"
    )


def test_a_graded_participle_is_an_adjective():
    sentence = "very/RB/advmod/2 worried/VBN/ROOT/0/worry about/IN/prep/2 it/PRP/pobj/3"
    assert [cue[:3] for cue in extract_all_cues(sentence)] == [("worried", "adj", "pp:about")]


def test_an_adjective_before_its_noun_is_not_counted_as_a_use_without_complements():
    assert extract_frame("good", "a/DT/det/3 good/JJ/amod/3 plan/NN/ROOT/0") is None
    assert extract_frame("good", "It/PRP/nsubj/2 is/VBZ/ROOT/0/be good/JJ/acomp/2") == "intrans"


def test_names_and_headlines_give_no_headwords():
    assert not extract_all_cues("Fund/NN/nsubj/2 Invests/VBZ/ROOT/0 In/IN/prep/2 Farms/NNS/pobj/3")
    assert not extract_all_cues("COUNCIL/NN/nsubj/2 RELIES/VBZ/ROOT/0 ON/IN/prep/2 US/PRP/pobj/3")


@pytest.mark.parametrize(
    ("text", "lemma", "tag", "expected"),
    [
        ("defunded", "defunde", "VBD", "defund"),
        ("prepped", "preppe", "VBD", "prep"),
        ("readied", "readie", "VBD", "ready"),
        ("belied", "belie", "VBD", "belie"),
        ("wasted", "waste", "VBD", "waste"),
        ("reinvested", "reinveste", "VBD", "reinvest"),
        ("tasted", "taste", "VBD", "taste"),
        ("cling", "cle", "VB", "cling"),
        ("species", "specie", "NNS", "species"),
        ("viruses", "viruse", "NNS", "virus"),
        ("grimier", "grimi", "JJR", "grimy"),
        ("according", "accord", "VBG", ""),
        ("lay", "lie", "VBD", ""),
        ("famed", "famed", "VBN", ""),
        ("bring", "bring", "VB", "bring"),
        ("taxes", "taxis", "NNS", "tax"),
        ("data", "datum", "NNS", "data"),
        ("’re", "’re", "VBP", "be"),
        ("gon", "go", "VBG", ""),
    ],
)
def test_invalid_lemmas_are_repaired_or_dropped(text, lemma, tag, expected):
    assert lemmatize_word(text, lemma, tag) == expected


def test_a_noun_tagged_as_an_adjective_gives_no_frame():
    sentence = "Feel/VB/ROOT/0 antipathy/JJ/dobj/1 toward/IN/prep/2 it/PRP/pobj/3"
    assert extract_frame("antipathy", sentence) is None
