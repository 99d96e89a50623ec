"""The orthographic conventions of each language, loaded from `lang/<code>/conventions.toml`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from stream.lang.registry import load_language_data


@dataclass(frozen=True, slots=True, eq=False)
class Conventions:
    """Each field has the name of its TOML key, unless its comment gives the key in backticks."""

    marker_words: tuple[str, ...]  # `telltales`: absent from related languages, by frequency.
    titles: frozenset[str]  # Abbreviations that never end a sentence: Mr, bzw.
    abbreviations: frozenset[str]  # They end a sentence only before a sentence starter: Inc, usw.
    abbreviated_endings: tuple[str, ...]  # The same for the last part of a compound: Hauptstr.
    has_dotted_ordinals: bool  # `dotted_ordinals`: am 3. Mai.
    ordinal_nouns: frozenset[str]  # A dotted number before these, or a month, is an ordinal.
    sentence_starters: frozenset[str]  # `openers`: capitalized only at the start of a sentence.
    non_final_words: frozenset[str]  # `dangling`: they end neither a sentence nor a headline.
    particles: frozenset[str]  # Words that rarely end one.
    conjunctions: frozenset[str]  # They follow a suspended hyphen: Bus- und Bahnlinien.
    hyphenated: frozenset[str]  # Words that keep their hyphen at a line break: well-known.
    lowercase_word: re.Pattern[str]  # Any but the `minor_words`, which Title Case leaves lowercase.
    speech_attribution: re.Pattern[str]  # A name and one of the `speech_verbs`: Smith asked.
    agencies: frozenset[str]  # They mark a dateline even without a dash: London (CNN).
    place_words: frozenset[str]  # Lowercase words in place names: Frankfurt am Main.
    boilerplate: re.Pattern[str]  # The start of text that feeds append: Read more.
    months: tuple[tuple[str, ...], ...]
    weekdays: tuple[tuple[str, ...], ...]
    date_fillers: frozenset[str]  # Words to ignore in a date: um, Uhr.
    zones: dict[str, int]  # UTC offsets in hours, by time zone abbreviation.
    names: frozenset[str]  # Codes and names of the language.


@cache
def get_conventions(lang: str) -> Conventions:
    """Return the conventions of `lang`. A key that is missing from its file defaults to empty."""
    data: defaultdict[str, Any] = defaultdict(str, load_language_data(lang, "conventions"))
    months = tuple(tuple(names.split()) for names in data["months"])
    minor_words, speech_verbs = (
        "|".join(map(re.escape, data[key].split())) or "(?!)"
        for key in ("minor_words", "speech_verbs")
    )

    def get_words(key: str) -> frozenset[str]:
        return frozenset(data[key].split())

    return Conventions(
        marker_words=tuple(data["telltales"].split()),
        titles=_add_case_variants(get_words("titles")),
        abbreviations=_add_case_variants(get_words("abbreviations")),
        abbreviated_endings=tuple(data["abbreviated_endings"].split()),
        has_dotted_ordinals=bool(data["dotted_ordinals"]),
        ordinal_nouns=get_words("ordinal_nouns").union(*months),
        sentence_starters=get_words("openers"),
        non_final_words=get_words("dangling"),
        particles=get_words("particles"),
        conjunctions=get_words("conjunctions"),
        hyphenated=get_words("hyphenated"),
        lowercase_word=re.compile(rf" [\"']?(?!(?:{minor_words}) )[a-zß-ÿ](?![A-Z])"),
        speech_attribution=re.compile(rf"(?:[A-Z][\w.'-]{{0,30}} ){{1,3}}(?:{speech_verbs})[.,]"),
        agencies=get_words("agencies"),
        place_words=get_words("place_words"),
        boilerplate=re.compile("|".join(data["boilerplate"]) or "(?!)"),
        months=months,
        weekdays=tuple(tuple(names.split()) for names in data["weekdays"]),
        date_fillers=get_words("date_fillers"),
        zones=dict(data["zones"]),
        names=get_words("names"),
    )


def _add_case_variants(words: frozenset[str]) -> frozenset[str]:
    """Add the forms for datelines (ST. LOUIS) and for the start of a sentence (Ca., Vgl.)."""
    return words | {word.upper() if word.istitle() else word.capitalize() for word in words}
