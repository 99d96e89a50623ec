"""Seeded, news-like text in any amount. Every sentence differs from every other."""

import random

_ENGLISH_PHRASES = {
    "subject": "The council|The ministry|A local charity|The airline|The union|The hospital"
    "|The bank",
    "verb": "relies on|depends on|is waiting for|insisted on|rejected|approved|complained about"
    "|invested in|welcomed|plans to review|refused to publish|said that it supports",
    "object": "the budget|a new contract|the proposal|private donations|the report|a second bridge",
    "time": "| on Tuesday| in March| after the vote| last week",
}
_GERMAN_PHRASES = {
    "subject": "Die Stadt|Das Ministerium|Der Verein|Die Gewerkschaft|Das Krankenhaus|Die Bank",
    "verb": "wartet auf|verzichtet auf|prüft|kritisiert|freut sich über|kümmert sich um|begrüßt",
    "object": "den Haushalt|einen neuen Vertrag|den Vorschlag|die Spenden|den Bericht|eine Brücke",
}


def generate_sentence(lang, number, rng):
    if lang == "en":
        subject, verb, noun, time = (
            rng.choice(part.split("|")) for part in _ENGLISH_PHRASES.values()
        )
        return f"{subject} with {number} members {verb} {noun}{time}."
    subject, verb, noun = (rng.choice(part.split("|")) for part in _GERMAN_PHRASES.values())
    return f"{subject} mit {number} Mitarbeitern {verb} {noun}."


def generate_documents(count, seed=0, sentence_count=10):
    """Return records for JSON Lines, every third in German."""
    rng = random.Random(seed)
    records = []
    for index in range(count):
        first_number = (seed * count + index) * sentence_count + 2
        lang = "de" if index % 3 == 2 else "en"
        text = " ".join(
            generate_sentence(lang, first_number + n, rng) for n in range(sentence_count)
        )
        published = f"2021-{1 + index % 12:02}-{1 + index % 28:02}"
        records.append({"id": f"{seed}-{index}", "text": text, "published": published})
    return records


def generate_uses(phrase, count=30, first_number=2):
    """Return one-sentence records in which a verb is used in the same way throughout."""
    nouns = ["volunteers", "donations", "imports", "tourism", "grants", "coal", "trust"]
    return [
        {"text": f"About {number} towns {phrase} {nouns[number % len(nouns)]}."}
        for number in range(first_number, first_number + count)
    ]
