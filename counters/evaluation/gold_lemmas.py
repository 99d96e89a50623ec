"""Find the lemma that each row of a gold table refers to, if the row omits `lang` or `pos`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from counters.evaluation.gold import GoldRow, create_row_error
from counters.model.cue import WORD_CLASSES, Lemma
from counters.model.profile import NEUTRAL_PROFILE, Profiles
from framelex import Frame, Slot

_OBJECT_SLOTS = frozenset(Frame.parse("refl np:dat np np:acc"))


class KnownLemmas(NamedTuple):
    """The lemmas of a store. They do not depend on the method that is scored."""

    established: Set[Lemma] = frozenset()
    counted: Set[Lemma] = frozenset()


def resolve_lemmas(rows: Sequence[GoldRow], known: KnownLemmas, profiles: Profiles) -> list[Lemma]:
    """Return a lemma for each row, or raise FramelexError if a row's language is ambiguous."""
    # A language can be inferred or excluded only if its profile says how to recognize it.
    recognizable = {lang: each for lang, each in profiles.items() if each.distinctive_slots}
    lemmas = known.established | known.counted
    by_spelling = defaultdict(list)
    for lemma in sorted(lemmas):
        by_spelling[lemma.text.lower()].append(lemma)
    # Capitals mark nouns only in a table that also has lemmas in lower case.
    is_cased = any(row.lemma.islower() for row in rows)
    rows = [
        _match_row(row, by_spelling[row.lemma.lower()], known, recognizable, is_cased)
        for row in rows
    ]
    rows = _fill_languages(rows, {lemma.lang for lemma in lemmas}, recognizable)
    word_classes = defaultdict(set)
    for row in rows:
        word_classes[row.lang].add(row.pos)
    resolved = []
    for row in rows:
        marks_nouns = is_cased and profiles.get(row.lang, NEUTRAL_PROFILE).capitalizes_nouns
        pos = row.pos or _infer_pos(row, word_classes[row.lang] - {""}, marks_nouns)
        resolved.append(Lemma(row.lang, pos, row.lemma))
    return resolved


def _match_row(
    row: GoldRow, lemmas: Iterable[Lemma], known: KnownLemmas, profiles: Profiles, is_cased: bool
) -> GoldRow:
    """Return `row` completed from the best of `lemmas`, or unchanged if none is compatible."""

    def rank_lemma(lemma: Lemma) -> tuple[int, ...]:
        differs, is_new = lemma.text != row.lemma, lemma not in known.established
        return differs and is_cased, is_new, differs, WORD_CLASSES.index(lemma.pos)

    compatible = [
        lemma
        for lemma in lemmas
        if (
            lemma.lang == row.lang
            if row.lang
            else lemma.lang not in _exclude_languages(row, profiles)
        )
        if (lemma.pos == row.pos if row.pos else lemma.pos != "noun" or not _has_object(row))
    ]
    if not compatible:
        return row
    best = min(compatible, key=rank_lemma)
    return row._replace(lang=best.lang, pos=best.pos, lemma=best.text)


def _exclude_languages(row: GoldRow, profiles: Profiles) -> Set[str]:
    """Return the languages that do not have the slots or cases of `row`."""
    has_case = row.cases or any(slot.case for slot in row.frame)
    slots = set(map(str, row.frame))
    for lang, profile in profiles.items():
        if profile.cases if has_case else not slots.isdisjoint(profile.distinctive_slots):
            return profiles.keys() - {lang}
    return set()


def _has_object(row: GoldRow) -> bool:
    return not _OBJECT_SLOTS.isdisjoint(row.frame)


def _fill_languages(
    rows: Sequence[GoldRow], store_languages: Set[str], profiles: Profiles
) -> list[GoldRow]:
    """Take each missing `lang` from the row itself, else from the other rows, else the store."""
    languages = profiles.keys() | store_languages
    choices = [_list_languages(row, languages, profiles) for row in rows]
    table_languages = {lang for langs in choices if len(langs) == 1 for lang in langs}
    filled = []
    for row, langs in zip(rows, choices, strict=True):
        lang, *others = sorted(langs & table_languages or langs & store_languages or langs)
        if others:
            fault = f"the lemma {row.lemma!r}, which could be {' or '.join([lang, *others])}"
            raise create_row_error(row.line_number, fault, "Give its language in a column lang")
        filled.append(row._replace(lang=lang))
    return filled


def _list_languages(row: GoldRow, languages: Set[str], profiles: Profiles) -> Set[str]:
    """Return those of `languages` that the frame and spelling of `row` allow."""
    if row.lang:
        return {row.lang}
    if excluded := _exclude_languages(row, profiles):
        return languages - excluded
    for lang, profile in profiles.items():
        if not set(profile.distinctive_letters).isdisjoint(row.lemma.lower()):
            return languages - (profiles.keys() - {lang})
    if Slot("np") in row.frame.slots:  # In a language with cases, an object has one.
        return languages - {lang for lang, profile in profiles.items() if profile.cases}
    return languages


def _infer_pos(row: GoldRow, table_classes: Set[str], marks_nouns: bool) -> str:
    """Return the word class of an unknown lemma. `table_classes` are those of the other rows."""
    if _has_object(row):
        return "verb"
    if marks_nouns:
        if row.lemma.istitle():
            return "noun"
        table_classes = table_classes - {"noun"}
    return next(iter(table_classes)) if len(table_classes) == 1 else "verb"
