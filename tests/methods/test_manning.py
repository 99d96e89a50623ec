import pytest

from stream.methods.chunks import find_chunks
from tests.methods.streams import MethodRunner, extract_frames, parse_tagged_text

PLAN = "the/DT plan/NN"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("the/DT very/RB old/JJ bridge/NN", "bridge:noun"),
        ("the/DT bank/NN 's/POS rising/VBG costs/NNS", "costs:noun"),
        ("a/DT state/NN -/HYPH owned/VBN firm/NN", "firm:noun"),
        ("voters/NNS Monday/NNP night/NN", "voters:noun night:time"),
        ("Monday/NNP 's/POS vote/NN", "vote:noun"),
        ("may/MD not/RB have/VB been/VBN built/VBN", "built:finite:passive"),
        ("has/VBZ built/VBN", "built:finite"),
        ("has/VBZ to/TO be/VB built/VBN", "has:finite built:infinitive:passive"),
        ("is/VBZ building/VBG", "building:finite"),
        (
            "is/VBZ very/RB proud/JJ of/IN it/PRP",
            "is:finite proud:adjective of:preposition it:noun",
        ),
        ("asked/VBD who/WP", "asked:finite who:wh"),
        ("men/NNS who/WP", "men:noun who:relative"),
    ],
)
def test_chunker_finds_heads_and_kinds(sentence, expected):
    chunks = find_chunks(parse_tagged_text(sentence))
    assert (
        " ".join(f"{c.head.text}:{c.kind}{':passive' * c.is_passive}" for c in chunks) == expected
    )


@pytest.mark.parametrize(
    ("rest", "frame"),
    [
        ("./.", "intrans"),
        ("because/IN it/PRP rains/VBZ", "intrans"),
        (PLAN, "np"),
        (f"them/PRP {PLAN} ./.", "np np"),
        ("that/IN it/PRP rains/VBZ", "that"),
        (f"{PLAN} failed/VBD", "that"),
        ("them/PRP that/IN it/PRP rains/VBZ", "np that"),
        (f"them/PRP {PLAN} failed/VBD", "np that"),
        ("to/TO leave/VB", "inf"),
        ("them/PRP to/TO leave/VB", "np inf"),
        ("leaving/VBG", "ing"),
        ("them/PRP leaving/VBG", "np ing"),
        ("his/PRP$ leaving/VBG", "np ing"),
        ("whether/IN it/PRP rains/VBZ", "wh"),
        ("calm/JJ", "ap"),
        ("them/PRP calm/JJ", "np ap"),
        (f"upon/IN {PLAN} for/IN them/PRP", "pp:on"),
        (f"off/RP {PLAN}", "pp:off"),
        (f"{PLAN} of/IN them/PRP", "np pp:of"),
        (',/, "/`` No/UH', "quote"),
        (f"\"/`` {PLAN} \"/''", "np"),
    ],
)
def test_complements_determine_the_frame(rest, frame):
    assert extract_frames("manning", f"We/PRP tell/VBP {rest}")[0] == ("tell", frame)


@pytest.mark.parametrize(
    ("rest", "frame"),
    [("./.", "np"), ("by/IN us/PRP", "np"), ("of/IN it/PRP", "np pp:of"), (PLAN, "np np")],
)
def test_a_passive_counts_under_the_active_frame(rest, frame):
    assert extract_frames("manning", f"He/PRP was/VBD told/VBN/tell {rest}") == [("tell", frame)]


@pytest.mark.parametrize("report", ["he/PRP said/VBD/say", "said/VBD/say Ann/NNP"])
def test_direct_speech_before_its_verb(report):
    assert extract_frames("manning", f"\"/`` No/UH ,/, \"/'' {report} ./.") == [("say", "quote")]


def test_a_clause_is_a_complement_and_has_its_own_verb():
    sentence = f"We/PRP know/VBP that/IN they/PRP like/VBP {PLAN}"
    assert extract_frames("manning", sentence) == [("know", "that"), ("like", "np")]


@pytest.mark.parametrize(
    "sentence",
    [
        f"Leaving/VBG {PLAN} ./.",
        f"{PLAN} rejected/VBN by/IN us/PRP",
        f"We/PRP build/VBP and/CC sell/VBP {PLAN}",
        f"{PLAN} which/WDT we/PRP like/VBP failed/VBD",
    ],
)
def test_participles_conjunctions_and_relative_clauses_give_no_evidence(sentence):
    assert extract_frames("manning", sentence) == []


def test_each_frame_has_its_own_bound():
    rests = [PLAN] * 70 + [f"{PLAN} of/IN it/PRP"] * 20 + [f"{PLAN} into/IN it/PRP"] * 10
    runner = MethodRunner("manning").feed_sentences(f"We/PRP turn/VBP {rest}" for rest in rests)
    assert set(runner.classify_frames()) == {("turn", "np"), ("turn", "np pp:into")}
    assert "0.25" in runner.classify_frames(candidates=True)["turn", "np pp:of"].reason
