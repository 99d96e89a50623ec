import pytest

from counters.methods.de_lima import compute_log_likelihood_ratio, find_winners
from tests.methods.streams import MethodRunner, extract_frames

THAT = ",/$, dass/KOUS es/PPER regnet/VVFIN/regnen"
THINKS = "denkt/VVFIN/denken"
AMBIGUOUS_SENTENCE = f"Es/PPER gibt/VVFIN/geben einen/ART Hinweis/NN darauf/PROAV {THAT}"
UNAMBIGUOUS_SENTENCE = f"Das/PDS ist/VAFIN ein/ART Hinweis/NN darauf/PROAV {THAT}"


@pytest.mark.parametrize(
    ("table", "ratio"),
    [((1225, 1691, 2842, 3897009), 13270.3167), ((498, 337, 1183, 3900749), 6757.6162)],
)
def test_log_likelihood_ratio_matches_the_paper(table, ratio):
    assert compute_log_likelihood_ratio(*table) == pytest.approx(ratio, abs=1e-4)


@pytest.mark.parametrize(
    ("clause", "candidates"),
    [
        (f"Der/ART Mann/NN {THINKS} daran/PROAV", {"denken pp:an"}),
        (f"Jetzt/ADV {THINKS} der/ART Mann/NN daran/PROAV", {"denken pp:an", "Mann pp:an"}),
        (
            f"Der/ART Chef/NN der/ART//Case=Gen Bahn/NN {THINKS} daran/PROAV",
            {"denken pp:an"},
        ),
        (
            "Er/PPER erinnert/VVFIN/erinnern den/ART Mann/NN daran/PROAV",
            {"erinnern np:acc pp:an", "Mann pp:an"},
        ),
        (
            "Er/PPER dankt/VVFIN/danken ihm/PPER//Case=Dat dafür/PROAV",
            {"danken np:dat pp:für:acc"},
        ),
        ("Er/PPER freut/VVFIN/freuen sich/PRF darauf/PROAV", {"freuen refl pp:auf"}),
        ("Er/PPER weist/VVFIN/weisen darauf/PROAV hin/PTKVZ", {"hinweisen pp:auf"}),
        ("Er/PPER hat/VAFIN darauf/PROAV gewartet/VVPP/warten", {"warten pp:auf"}),
        (f"weil/KOUS er/PPER daran/PROAV {THINKS}", {"denken pp:an"}),
        ("Das/PDS ist/VAFIN ein/ART Beweis/NN dafür/PROAV", {"Beweis pp:für:acc"}),
        ("Der/ART Mann/NN ist/VAFIN stolz/ADJD darauf/PROAV", {"stolz pp:auf"}),
        (
            "Jetzt/ADV ist/VAFIN der/ART Mann/NN stolz/ADJD darauf/PROAV",
            {"stolz pp:auf", "Mann pp:auf"},
        ),
        (
            "Der/ART Mann/NN wird/VAFIN daran/PROAV erinnert/VVPP/erinnern",
            {"erinnern np:acc pp:an"},
        ),
        (
            "Es/PPER wird/VAFIN daran/PROAV erinnert/VVPP/erinnern",
            {"erinnern np:acc pp:an", "erinnern pp:an"},
        ),
        (
            f"Er/PPER {THINKS} im/APPRART Büro/NN daran/PROAV",
            {"denken pp:an", "Büro pp:an"},
        ),
    ],
)
def test_candidate_sets(clause, candidates):
    assert set(map(" ".join, extract_frames("de-lima", f"{clause} {THAT}"))) == candidates


@pytest.mark.parametrize(
    ("rest", "is_cue"),
    [
        ("daran/PROAV ,/$, ob/KOUS es/PPER regnet/VVFIN/regnen", True),
        ("daran/PROAV ,/$, wer/PWS kommt/VVFIN/kommen", True),
        ("daran/PROAV ,/$, bald/ADV zu/PTKZU gehen/VVINF", True),
        ("daran/PROAV ,/$, um/KOUI zu/PTKZU gehen/VVINF", False),
        ("daran/PROAV ,/$, weil/KOUS es/PPER regnet/VVFIN/regnen", False),
        ("daran/PROAV ./$.", False),
        (f"an/APPR den/ART Plan/NN {THAT}", False),
    ],
)
def test_only_an_adverb_that_anticipates_a_clause_is_evidence(rest, is_cue):
    assert bool(extract_frames("de-lima", f"Er/PPER {THINKS} {rest}")) == is_cue


def test_em_passes_evidence_from_set_to_set():
    assert find_winners({"a": 5, "a;b": 5, "b;c": 2, "c": 1})["b;c"] == "c"


def test_only_the_winner_of_a_set_gets_its_cues():
    runner = MethodRunner("de-lima").feed_sentences([AMBIGUOUS_SENTENCE] * 3)
    assert not runner.classify_frames(candidates=True)
    results = runner.feed_sentences([UNAMBIGUOUS_SENTENCE]).classify_frames(candidates=True)
    assert {entry: result.cue_count for entry, result in results.items()} == {
        ("Hinweis", "pp:auf"): 4
    }


def test_entries_are_ranked_and_cut_off_by_the_ratio():
    clauses = ["daran/PROAV"] * 8 + ["darüber/PROAV"] + ["dafür/PROAV"] * 12
    sentences = [f"Er/PPER {THINKS} {adverb} {THAT}" for adverb in clauses]
    sentences += ["Er/PPER lacht/VVFIN/lachen"] * 500
    runner = MethodRunner("de-lima").feed_sentences(sentences)
    ranked = [
        (frame, not v.reason) for (_, frame), v in runner.classify_frames(candidates=True).items()
    ]
    assert ranked == [("pp:für:acc", True), ("pp:an", True), ("pp:über", False)]
