"""Parses with errors that the model makes, and the grammar's handling of them."""

import random

import pytest

from framelex.frames import Frame
from stream.lang.de.grammar import extract_cues
from tests.lang.annotated import parse_annotation


def extract_cues_by_lemma(sentence):
    return {cue.lemma: cue for cue in extract_cues(parse_annotation(sentence)).cues}


def extract_frames(sentence):
    return {lemma: cue.frame for lemma, cue in extract_cues_by_lemma(sentence).items()}


def test_a_cue_has_spans_for_the_verb_its_particle_and_each_slot():
    sentence = "Sie/PPER/sb/2 nimmt/VVFIN/ROOT/0 am/APPRART/op/2 Gipfel/NN/nk/3 teil/PTKVZ/svp/2"
    cue = extract_cues_by_lemma(sentence)["teilnehmen"]
    assert (cue.frame, cue.form) == ("pp:an:dat", "nimmt")
    assert cue.spans == ((4, 9), (20, 24), (10, 12))
    assert cue.fillers == (("pp:an:dat", "Gipfel"),)
    assert cue.evidence == ("pp:an:dat|last sole op fused",)


def test_a_particle_tagged_as_a_preposition_is_reattached_to_its_verb():
    sentence = "Er/PPER/sb/2 lehnt/VVFIN/ROOT/0 das/PDS/oa/2 ab/APPR/mnr/3 ./$./punct/2"
    assert extract_frames(sentence) == {"ablehnen": "np:acc"}


def test_an_unknown_particle_makes_no_headword():
    assert extract_frames("Er/PPER/sb/2 wird/VVFIN/ROOT/0 rot/PTKVZ/svp/2") == {}


def test_the_form_overrides_the_label_of_an_object():
    dative = "Er/PPER/sb/2 dankt/VVFIN/ROOT/0 den/ART/nk/4 Helfern/NN/oa/2/Helfer"
    accusative = "Er/PPER/sb/2 lobt/VVFIN/ROOT/0 die/ART/nk/4 Helfer/NN/da/2"
    assert extract_frames(dative)["danken"] == "np:dat"
    assert extract_frames(accusative)["loben"] == "np:acc"


def test_a_dative_parsed_as_the_subject_of_a_passive_stays_a_dative():
    sentence = "Ihm/PPER/sb/2 wurde/VAFIN/ROOT/0 geholfen/VVPP/oc/2"
    assert extract_frames(sentence) == {"helfen": "np:dat"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Städte/NN/sb/2 fordern/VVFIN/ROOT/0 Hilfen/NN/sb/2",
        "Es/PPER/sb/2 fehlt/VVFIN/ROOT/0 der/ART/nk/4 Mut/NN/oa/2",
        "Sie/PPER/sb/2 schlief/VVFIN/ROOT/0 eine/ART/nk/4 Stunde/NN/oa/2",
        "Sie/PPER/sb/2 verzichtet/VVFIN/ROOT/0 auf/APPR/op/2 teure/ADJA/nk/3 Reisen/NN/oa/2",
        "Plan/NN/sb/2 gestoppt/VVPP/ROOT/0",
        "Sie/PPER/sb/2 betont/VVFIN/ROOT/0 :/$./punct/2",
    ],
)
def test_a_verb_whose_roles_are_ambiguous_gives_no_cue(sentence):
    assert [cue for cue in extract_cues_by_lemma(sentence).values() if cue.pos == "verb"] == []


def test_a_pronoun_is_reflexive_only_if_it_matches_the_subject():
    assert extract_frames("Ich/PPER/sb/2 irre/VVFIN/ROOT/0 mich/PPER/oa/2") == {"irren": "refl"}
    assert extract_frames("Er/PPER/sb/2 stört/VVFIN/ROOT/0 mich/PRF/oa/2") == {"stören": "np:acc"}


def test_a_phrase_on_a_name_is_reattached_to_the_verb_except_in_the_prefield():
    inside = "Er/PPER/sb/2 bat/VVFIN/ROOT/0 Meier/NE/oa/2 um/APPR/mnr/3 Rat/NN/nk/4"
    before = "Meier/NE/sb/4 aus/APPR/mnr/1 Ulm/NE/nk/2 schweigt/VVFIN/ROOT/0"
    assert extract_frames(inside)["bitten"] == "np:acc pp:um:acc"
    assert extract_frames(before)["schweigen"] == "intrans"


def test_a_correlative_takes_the_clause_that_the_parser_attached_to_the_verb():
    cue = extract_cues_by_lemma(
        "Wir/PPER/sb/2 hoffen/VVFIN/ROOT/0 darauf/PROAV/mo/2 ,/$,/punct/2 dass/KOUS/cp/7 "
        "es/PPER/sb/7 regnet/VVFIN/oc/2"
    )["hoffen"]
    assert cue.frame == "pp:auf:acc"
    assert cue.evidence == ("pp:auf:acc|last sole correlative guessed",)


def test_a_clause_attached_to_the_wrong_verb_is_found_by_position():
    sentence = (
        "Er/PPER/sb/2 will/VMFIN/ROOT/0 prüfen/VVINF/oc/2 ,/$,/punct/2 ob/KOUS/cp/7 "
        "es/PPER/sb/7 reicht/VVFIN/mo/2"
    )
    assert extract_frames(sentence)["prüfen"] == "wh"


@pytest.mark.parametrize(
    ("phrase", "evidence"),
    [
        ("am/APPRART/mo/2 Freitagabend/NN/nk/3", "pp:an:dat|time"),
        ("nach/APPR/mo/2 Angaben/NN/nk/3", "pp:nach:dat|formula"),
        ("in/APPR/mo/2 Graz/NE/nk/3", "pp:in:dat|last sole place guessed"),
        ("an/APPR/mo/2 Ideen/NN/nk/3", "pp:an|last sole bare"),
        ("trotz/APPR/mo/2 Kritik/NN/nk/3", "pp:trotz:gen|adverbial"),
    ],
)
def test_features_describe_the_phrase(phrase, evidence):
    assert extract_cues_by_lemma("Sie/PPER/sb/2 arbeitet/VVFIN/ROOT/0 " + phrase)[
        "arbeiten"
    ].evidence == (evidence,)


def test_a_predicate_takes_the_phrases_attached_to_its_copula():
    sentence = "Dafür/PROAV/mo/2 ist/VAFIN/ROOT/0 sie/PPER/sb/2 dankbar/ADJD/pd/2"
    assert extract_frames(sentence)["dankbar"] == "pp:für:acc"


def test_a_noun_without_complements_only_increments_its_total():
    (cue,) = extract_cues_by_lemma("Häfen/NN/ROOT/0/Hafen/Number=Plur").values()
    assert (cue.lemma, cue.frame, cue.spans) == ("Hafen", "intrans", ())


WORDS = """hat/VAFIN ist/VAFIN wird/VAFIN will/VMFIN sagt/VVFIN geprüft/VVPP prüfen/VVINF zu/PTKZU
    abzusagen/VVIZU ab/PTKVZ auf/APPR am/APPRART darauf/PROAV sich/PRF es/PPER den/ART Plan/NN
    Tag/NN Ulm/NE stolz/ADJD stolze/ADJA dass/KOUS wer/PWS und/KON ,/$, :/$. "/$("""
LABELS = "sb oa da og oc pd mo op mnr nk svp cj cd cp re rc rs ep ph pm sbp punct"


def test_any_tree_gives_well_formed_cues():
    generator = random.Random(4)
    slot_cue_count = 0
    for _ in range(5000):
        order = generator.sample(range(1, size := generator.randint(2, 10)), size - 1)
        words = {order[0]: f"{generator.choice(WORDS.split())}/ROOT/0"}
        for index in order[1:]:
            label, head = generator.choice(LABELS.split()), generator.choice(list(words))
            words[index] = f"{generator.choice(WORDS.split())}/{label}/{head}"
        tokens = parse_annotation(" ".join(words[index] for index in sorted(words)))
        for cue in extract_cues(tokens).cues:
            slots = list(map(str, Frame.parse(cue.frame)))
            assert len(set(slots)) == len(slots), words
            assert set(cue.spans) <= {token.span for token in tokens}
            evidence_slots = [name.split("|")[0] for name in cue.evidence if name.startswith("pp:")]
            assert sorted(evidence_slots) == [slot for slot in slots if slot.startswith("pp:")]
            slot_cue_count += bool(slots)
    assert slot_cue_count > 100


def test_an_object_outside_the_verbs_clause_gives_no_cue():
    sentence = "Pläne/NN/oa/3/Plan ,/$,/punct/3 teilzunehmen/VVIZU/ROOT/0/teilnehmen"
    assert "teilnehmen" not in extract_frames(sentence)


def test_sein_forms_no_headword_with_a_particle():
    assert not extract_frames("Es/PPER/sb/2 ist/VAFIN/ROOT/0/sein vorbei/PTKVZ/svp/2")


def test_a_pronoun_that_may_repeat_a_distant_subject_is_no_object():
    sentence = "Wir/PPER/sb/2 bleiben/VVFIN/ROOT/0 und/KON/cd/2 kümmern/VVFIN/cj/3 uns/PPER/oa/4"
    assert extract_frames(sentence).get("kümmern") in (None, "refl")


@pytest.mark.parametrize(
    "sentence",
    [
        "Es/PPER/sb/2 gilt/VVFIN/ROOT/0 von/APPR/mo/2 Montag/NN/nk/3 an/PTKVZ/svp/2",
        "Es/PPER/sb/2 gilt/VVFIN/ROOT/0 vor/PTKVZ/svp/2 oder/KON/cd/3 nach/APPR/cj/4 ihm/PPER/nk/5",
    ],
)
def test_an_adposition_tagged_as_a_particle_forms_no_headword(sentence):
    assert not [cue for cue in extract_cues_by_lemma(sentence).values() if cue.pos == "verb"]


@pytest.mark.parametrize(("auxiliary", "frame"), [("wird", None), ("wurde", "np:acc")])
def test_a_passive_that_may_be_a_future_gives_no_cue(auxiliary, frame):
    sentence = f"Er/PPER/sb/2 {auxiliary}/VAFIN/ROOT/0 verlassen/VVPP/oc/2"
    assert extract_frames(sentence).get("verlassen") == frame


@pytest.mark.parametrize(("gender", "frame"), [("Fem", None), ("Masc", "np:acc")])
def test_der_after_a_feminine_noun_is_no_subject(gender, frame):
    sentence = (
        f"Rat/NN/ROOT/0/Rat/Gender={gender} ,/$,/punct/1 der/PRELS/sb/5 Anna/NE/oa/5 "
        "wählt/VVFIN/rc/1"
    )
    assert extract_frames(sentence).get("wählen") == frame


def test_a_word_of_degree_is_not_taken_for_an_object():
    assert not extract_frames("Wir/PPER/sb/2 telefonieren/VVFIN/ROOT/0 viel/PIS/oa/2")
