import random
import subprocess
import sys

import pytest

from counters.evaluation.gold import read_gold
from counters.evaluation.gold_lemmas import KnownLemmas, resolve_lemmas
from counters.evaluation.scoring import evaluate_entries
from framelex import Entry, Frame, FramelexError
from stream.lang.registry import load_profiles
from tests.harness import SHARED_DIRECTORY, write_jsonl


def create_entry(lemma, frame, pos="verb", lang="en"):
    return Entry(lang, lemma, pos, Frame.parse(frame), 1, 1, 0, "established", "", "", 1, (0, 1))


def read_table(text):
    return read_gold(text, load_profiles())


def evaluate_table(entries, text):
    return evaluate_entries(entries, read_table(text), load_profiles())


LEXICON = [
    create_entry("rely", "pp:upon"),
    create_entry("rely", "pp:in"),
    create_entry("accuse", "np pp:of"),
    create_entry("demand", "pp:for", "noun"),
    create_entry("tweet", "that"),
]
CLEAN_TABLE = "lemma\tframe\nrely\tpp:on\naccuse\tnp pp:of\ndemand\tpp:for\ncope\tpp:with\n"


def test_a_simple_table_gives_boards_and_what_it_lacks():
    result = evaluate_table(LEXICON, CLEAN_TABLE)
    nouns, verbs = result.boards
    assert (nouns.name, nouns.f) == ("en-noun-prep", 100)
    assert (verbs.precision, verbs.recall) == pytest.approx((200 / 3, 200 / 3))
    assert [item[2:] for item in verbs.wrong] == [("rely", "pp:in")]
    assert [item[2:] for item in verbs.missed] == [("cope", "pp:with")]
    assert [item[2:] for item in result.lacking] == [("rely", "pp:in"), ("tweet", "that")]


@pytest.mark.parametrize(
    "table",
    [
        CLEAN_TABLE.replace("\t", ","),
        CLEAN_TABLE.replace("\t", "; ").replace("\n", "\r\n"),
        CLEAN_TABLE.replace("\n", "\r"),
        CLEAN_TABLE.replace("\t", " | "),
        "\ufeff" + CLEAN_TABLE,
        CLEAN_TABLE.upper().replace("COPE", "cope"),
        "Valency, as checked in May\n\n" + CLEAN_TABLE.replace("\n", "\n\t\n"),
        CLEAN_TABLE.partition("\n")[2],
        CLEAN_TABLE.partition("\n")[2].replace("\n", "\t\n"),
        CLEAN_TABLE.replace("np pp:of", '"pp:of  np"'),
        CLEAN_TABLE.replace("\n", "\tnote\n"),
        f"```tsv\n{CLEAN_TABLE}```\n",
        CLEAN_TABLE.replace("rely", "ｒｅｌｙ"),
    ],
)
def test_formatting_variants_of_a_table_score_the_same(table):
    assert evaluate_table(LEXICON, table) == evaluate_table(LEXICON, CLEAN_TABLE)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "no header"),
        ("lemma,frame\n", "no rows"),
        ("lemma,frame\n\nrely,on sth\n", "Line 3 .* 'on sth'"),
        ("lemma,frame\nrely\n", "Line 2 .* frame ''"),
        ("rely,on sth\nsee,np\n", "Line 1 .* 'on sth'"),
        ("lemma,frame\n,np\n", "no lemma"),
        ("lemma,pos,frame\nsoon,adverb,np\n", "'adverb'"),
        ("lemma,frame,status\nsee,np,maybe\n", "'maybe'"),
        pytest.param("x" * 11_000_000, "no table", id="oversized cell"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(table, cause):
    with pytest.raises(FramelexError, match=cause):
        read_table(table)


def test_german_cases_are_scored_separately():
    lexicon = [
        create_entry("warten", "pp:auf:dat", lang="de"),
        create_entry("denken", "pp:an:acc", lang="de"),
    ]
    (board,) = evaluate_table(lexicon, "warten;pp:auf:Akk\ndenken;pp:an:acc").boards
    assert (board.name, board.f, board.case) == ("de-verb-prep", 100, 50)


def test_an_empty_lexicon_scores_zero():
    assert [board.f for board in evaluate_table([], CLEAN_TABLE).boards] == [0]


@pytest.mark.skipif(not SHARED_DIRECTORY.exists(), reason="needs the benchmark data")
@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_boards_agree_with_the_benchmarks_scorer(lang, tmp_path):
    table = SHARED_DIRECTORY / "bench" / f"gold-{lang}.tsv"
    gold, choose = read_table(text := table.read_text("utf-8")), random.Random(3).choice
    others = {"en": ["quote", "pp:of", "pp:by", "np pp:upon"], "de": ["pp:als", "refl pp:an:acc"]}
    frames = [str(row.frame) for row in gold] + others[lang] * 99
    lexicon = [
        create_entry(row.lemma, choose([str(row.frame), choose(frames)]), row.pos, lang)
        for row in gold
    ]
    path = write_jsonl(tmp_path / "lexicon.jsonl", [each.to_dict() for each in lexicon])
    command = [sys.executable, SHARED_DIRECTORY / "bench" / "score.py", path, table]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    boards = evaluate_table(lexicon, text).boards
    assert [line.split()[:7:2] for line in lines] == [
        [board.name, *(f"{x:.1f}" for x in (board.precision, board.recall, board.f))]
        for board in boards
    ]


def list_scores(result):
    return {board.name: (board.required, board.recall) for board in result.boards}


@pytest.mark.parametrize(
    "missed_row",
    ["verzichten,pp:auf:acc", "verzichten,pp:auf", "schämen,that", "irren,refl", "fallen,np:dat"],
)
def test_a_missed_german_row_without_lang_counts_against_german(missed_row):
    frame = missed_row.partition(",")[2]
    lexicon = [
        *LEXICON,
        create_entry("fallen", "pp:from", "adj"),
        create_entry("warten", frame, lang="de"),
    ]
    result = evaluate_table(lexicon, f"rely,pp:on\nwarten,{frame}\n{missed_row}")
    german_board = f"de-verb-{'prep' if 'pp:' in frame else 'core'}"
    assert list_scores(result) == {german_board: (2, 50), "en-verb-prep": (1, 100)}


def test_prepositions_identify_the_language_of_unknown_lemmas():
    lemmas = resolve_lemmas(
        read_table("cope,pp:with\nwarten,pp:auf"), KnownLemmas(), load_profiles()
    )
    assert [lemma.lang for lemma in lemmas] == ["en", "de"]


def test_a_row_that_shows_no_language_takes_that_of_the_table_or_is_refused():
    lexicon = [*LEXICON, create_entry("glauben", "pp:an:acc", lang="de")]
    table = "lemma,frame\nglauben,pp:an:acc\nvertrauen,pp:in\n"
    assert list_scores(evaluate_table(lexicon, table)) == {"de-verb-prep": (2, 50)}
    with pytest.raises(FramelexError, match=r"Line 3 .* 'vertrauen'.* de or en.* column lang"):
        evaluate_table(lexicon, f"{table}rely,pp:on")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Angst,pp:vor\nBedarf,pp:an", {"de-noun-prep": (2, 50)}),
        (
            "Angst,pp:vor\nBedarf,pp:an\nhoffen,pp:auf",
            {"de-noun-prep": (2, 50), "de-verb-prep": (1, 0)},
        ),
        ("demand,pp:for\nreliance,pp:on", {"en-noun-prep": (2, 50)}),
        ("demand,np", {"en-verb-core": (1, 0)}),
    ],
)
def test_a_missed_row_without_pos_counts_against_its_word_class(table, expected):
    lexicon = [*LEXICON, create_entry("Angst", "pp:vor:dat", "noun", "de")]
    assert list_scores(evaluate_table(lexicon, table)) == expected


@pytest.mark.parametrize(
    ("english", "german"), [("eng", "ger"), ("ENG", "deu"), ("en_GB", "de-AT"), ("Engl.", "Dt.")]
)
def test_language_names(english, german):
    rows = read_table(f"Sprache,lemma,frame\n{english},rely,pp:on\n{german},warten,pp:auf")
    assert [row.lang for row in rows] == ["en", "de"]


def test_case_names_and_missing_values():
    rows = read_table(
        "#,Word class,lemma,frame,case\n1,Verb.,war\u00adten,pp:auf,Akkusativ/D\n2,NA,see,np,n/a"
    )
    assert [(row.pos, row.lemma, str(row.frame), row.cases) for row in rows] == [
        ("verb", "warten", "pp:auf", {"acc", "dat"}),
        ("", "see", "np", set()),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Verbs\naccuse,np\nlemma,frame\nrely,pp:on",
        "lemma,frame\naccuse,np\nLemma,Frame\nrely,pp:on",
        'Notation: pp:on\nlemma,frame,note\naccuse,np,"two\nlines"\n# A comment\nrely,pp:on,,todo',
    ],
)
def test_rows_around_headers_and_notes_are_kept(table):
    assert [row.lemma for row in read_table(table)] == ["accuse", "rely"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("lang,lemma,frame\nen,see,np\nGermn,sehen,np:acc", "Line 3 .* 'germn'.* de, en"),
        ("lemma,frame,case\nwarten,pp:auf,vierter", "Line 2 .* 'vierter'.* acc, dat"),
        ("lemma,frame\nsee,np\n#NAME?,np", r"Line 3 .* '#NAME\?'"),
        ("lemma,frame\n**see**,np", r"Line 2 .* '\*\*see\*\*'.* plain text"),
        ("lemma,frame\n<b>see</b>,np", "Line 2 .* '<b>see</b>'"),
        ("lemma,frame\nsee\0,np", r"Line 2 .* 'see\\x00'"),
        ("lemma,frame\nrely,pp:on,pp:upon", "Line 2 .* 'pp:upon' in a column without a name"),
        ("see,np\ndemand,pp:for,noun", "Line 2 .* 'noun' in a column without a name"),
        ("lemma,frame,item\nsee,np,that", "Line 1 .* 2 columns for frame"),
        ('lemma,frame,note\nsee,np,"open\nrely,pp:on,', "Line 2 .* quotation mark before 'open'"),
        ("rely\nsee,np", "Line 1 .* frame ''"),
        ("rely pp:on\nsee,np", "Line 1 .* frame ''"),
    ],
)
def test_a_row_or_value_that_would_be_dropped_is_refused(table, cause):
    with pytest.raises(FramelexError, match=cause):
        read_table(table)
