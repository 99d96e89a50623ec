from tests.lang.en.extraction import extract_all_cues, extract_cue, extract_frame


def test_a_cue_has_its_form_spans_and_fillers():
    cue = extract_cue(
        "give", "We/PRP/nsubj/2 gave/VBD/ROOT/0/give land/NN/dobj/2 to/IN/dative/2 it/PRP/pobj/4"
    )
    assert (cue.pos, cue.frame, cue.form) == ("verb", "np pp:to", "gave")
    assert cue.spans == ((3, 7), (8, 12), (13, 15))
    assert cue.fillers == (("np", "land"),)


def test_auxiliaries_give_no_cue():
    sentence = "It/PRP/nsubj/4 may/MD/aux/4 have/VB/aux/4 fallen/VBN/ROOT/0/fall ././punct/4"
    assert [(cue.lemma, cue.frame) for cue in extract_all_cues(sentence)] == [("fall", "intrans")]


def test_going_to_is_a_tense():
    sentence = "It/PRP/nsubj/3 is/VBZ/aux/3 going/VBG/ROOT/0/go to/TO/aux/5 rain/VB/xcomp/3"
    assert extract_frame("go", sentence) is None


def test_passive_restores_the_object_and_drops_the_agent():
    sentence = "Taxes/NNS/nsubjpass/3 were/VBD/auxpass/3 cut/VBN/ROOT/0 by/IN/agent/3 us/PRP/pobj/4"
    assert extract_frame("cut", sentence) == "np"


def test_passive_of_two_objects():
    sentence = "We/PRP/nsubjpass/3 were/VBD/auxpass/3 sent/VBN/ROOT/0/send bills/NNS/dobj/3"
    assert extract_frame("send", sentence) == "np np"


def test_prepositional_passive_has_no_object_though_the_parser_sees_a_particle():
    sentence = "It/PRP/nsubjpass/3 was/VBD/auxpass/3 relied/VBN/ROOT/0/rely on/IN/prt/3"
    assert extract_frame("rely", sentence) == "pp:on"


def test_impersonal_passive_has_no_object():
    sentence = (
        "It/PRP/nsubjpass/3 is/VBZ/auxpass/3 feared/VBN/ROOT/0/fear that/IN/mark/6 "
        "he/PRP/nsubj/6 left/VBD/ccomp/3"
    )
    assert extract_frame("fear", sentence) == "that"


def test_contracted_has_is_no_passive():
    sentence = "It/PRP/nsubjpass/3 's/VBZ/auxpass/3 drawn/VBN/ROOT/0/draw praise/NN/dobj/3"
    assert extract_frame("draw", sentence) == "np"


def test_a_second_conjunct_shares_the_voice():
    sentence = (
        "He/PRP/nsubjpass/3 was/VBD/auxpass/3 tried/VBN/ROOT/0 and/CC/cc/3 jailed/VBN/conj/3/jail"
    )
    assert extract_frame("jail", sentence) == "np"


def test_reduced_relative_is_passive_even_if_tagged_as_a_past_tense():
    sentence = "cash/NN/ROOT/0 hidden/VBD/acl/1/hide from/IN/prep/2 us/PRP/pobj/3"
    assert extract_frame("hide", sentence) == "np pp:from"


def test_a_participle_before_its_noun_gives_no_cue():
    assert extract_frame("rise", "rising/VBG/amod/2/rise costs/NNS/ROOT/0") is None


def test_a_particle_joins_the_lemma_and_is_highlighted():
    cue = extract_cue(
        "call off", "We/PRP/nsubj/2 called/VBD/ROOT/0/call it/PRP/dobj/2 off/RP/prt/2"
    )
    assert (cue.frame, cue.spans[:2]) == ("np", ((3, 9), (13, 16)))


def test_out_of_is_a_particle_and_a_preposition():
    sentence = "We/PRP/nsubj/2 ran/VBD/ROOT/0/run out/IN/prep/2 of/IN/prep/3 oil/NN/pobj/4"
    assert extract_frame("run out", sentence) == "pp:of"


def test_a_date_is_no_object():
    sentence = "We/PRP/nsubj/2 voted/VBD/ROOT/0/vote last/JJ/amod/4 week/NN/dobj/2"
    assert extract_frame("vote", sentence) == "intrans"


def test_a_phrase_split_in_two_is_not_two_objects():
    sentence = "We/PRP/nsubj/2 chart/VBP/ROOT/0 rain/NN/dobj/2 patterns/NNS/dobj/2"
    assert extract_frame("chart", sentence) is None


def test_a_relative_clause_without_a_pronoun_has_an_object():
    cue = extract_cue("pass", "laws/NNS/ROOT/0/law we/PRP/nsubj/3 passed/VBD/relcl/1/pass")
    assert (cue.frame, cue.fillers) == ("np", (("np", "law"),))


def test_a_relative_clause_of_time_has_none():
    assert extract_frame("fall", "day/NN/ROOT/0 it/PRP/nsubj/3 fell/VBD/relcl/1/fall") == "intrans"


def test_a_stranded_preposition_takes_the_gap():
    sentence = "firms/NNS/ROOT/0 we/PRP/nsubj/3 depend/VBP/relcl/1 on/IN/prep/3"
    assert extract_frame("depend", sentence) == "pp:on"


def test_a_stranded_preposition_in_a_passive_relative_leaves_the_object():
    sentence = (
        "crimes/NNS/ROOT/0 he/PRP/nsubjpass/4 was/VBD/auxpass/4 accused/VBN/relcl/1/accuse "
        "of/IN/prep/4"
    )
    assert extract_frame("accuse", sentence) == "np pp:of"


def test_a_verb_whose_object_may_be_extracted_gives_no_cue():
    assert extract_frame("prove", "hard/JJ/ROOT/0 to/TO/aux/3 prove/VB/xcomp/1") is None
    sentence = "laws/NNS/ROOT/0 we/PRP/nsubj/3 hope/VBP/relcl/1 to/TO/aux/5 pass/VB/xcomp/3"
    assert extract_frame("pass", sentence) is None


def test_coordinated_verbs_share_an_object():
    sentence = "We/PRP/nsubj/2 design/VBP/ROOT/0 and/CC/cc/2 build/VBP/conj/2 cars/NNS/dobj/4"
    assert extract_frame("design", sentence) == extract_frame("build", sentence) == "np"


def test_a_verb_with_an_elided_complement_gives_no_cue():
    assert extract_frame("say", "as/IN/mark/3 we/PRP/nsubj/3 said/VBD/ROOT/0/say") is None


def test_a_verb_before_an_unattached_noun_is_not_intransitive():
    assert (
        extract_frame("take", "It/PRP/nsubj/2 took/VBD/ROOT/0/take hours/NNS/npadvmod/2/hour")
        is None
    )


def test_a_relative_clause_may_be_followed_by_the_main_verb():
    sentence = "laws/NNS/nsubj/5 we/PRP/nsubj/3 pass/VBP/relcl/1 will/MD/aux/5 last/VB/ROOT/0"
    assert extract_frame("pass", sentence) == "np"


def test_only_an_unambiguous_object_has_the_sure_feature():
    sure = extract_cue("cut", "We/PRP/nsubj/2 cut/VBD/ROOT/0 the/DT/det/4 tax/NN/dobj/2")
    unsure = extract_cue("die", "to/IN/ROOT/0 dying/VBG/pcomp/1/die towns/NNS/dobj/2")
    assert (sure.evidence, unsure.evidence) == (("np|sure",), ())


def test_a_measure_is_not_taken_for_an_object():
    assert (
        extract_frame("fall", "It/PRP/nsubj/2 fell/VBD/ROOT/0/fall 5/CD/nummod/4 %/NN/dobj/2")
        is None
    )
