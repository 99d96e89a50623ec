"""Test sentences, and their annotations as comparable values."""

import gzip
import json
from itertools import islice
from pathlib import Path

from stream.text.splitting import split_sentences

NEWS_DIRECTORY = Path(__file__).parents[3] / "shared" / "bench" / "news"

SAMPLE_SENTENCES = {
    "en": [
        "Many small towns rely on volunteers to keep their libraries open.",
        "The minister said she wouldn't resign, and they can't make her.",
        "There are two reasons why Dr. O'Neill's U.S.-based firm paid $4.5m in fees.",
        "Which bridge did the council decide to close after the floods?",
        '"We\'re gonna win," the coach told reporters (who had waited for 3h).',
        "Prices rose 12% between 2019-2021, according to www.example.org/report.",
        "Let's ask whether the geese, wolves and children were counted twice...",
        "A report was published on Monday that accuses the mayor of hiding debts.",
        "It is harder to find cheaper flats in the city's north-east than it was.",
        "The agent gave him an ID card marked X, i.e. nothing of any use.",
    ],
    "de": [
        "Viele kleine Gemeinden warten seit Jahren auf einen Anschluss an die Bahn.",
        "Die Ministerin nahm am 3. Mai an der Sitzung teil, obwohl sie krank war.",
        "Darauf hat sich der Verein lange gefreut, sagte Dr. Öztürk der Zeitung.",
        "Er hat gestern einen Bericht vorgelegt, der dem Bürgermeister Untreue vorwirft.",
        '"Wir geben\'s nicht auf", erklärte die EU-Kommissarin (52) in Straßburg.',
        "Die Preise stiegen z.B. um 12,5 % auf 4.300 Euro/Monat...",
        "Den Nachbarn wollte niemand beim Umzug helfen.",
        "Bus- und Bahnlinien wurden wegen des Sturms eingestellt.",
        "Hilfst du deiner Nachbarin, die Äpfel in den Keller zu tragen?",
        "Das Gericht geht davon aus, dass die Häuser zu teuer verkauft worden sind.",
    ],
}


def read_news(name, step=1):
    """Yield the sentences of every `step`th document in a file such as `en` or `de-more`."""
    with gzip.open(NEWS_DIRECTORY / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for line in islice(lines, 0, None, step):
            yield from split_sentences(json.loads(line)["text"], name[:2])


def extract_annotations(tagged):
    """Return a list for each sentence, with a dict of annotations for each token."""
    return [[_annotate_token(token) for token in sentence] for sentence in tagged.build_sentences()]


def _annotate_token(token):
    labels = {name: getattr(token, name) for name in ("text", "tag", "pos", "morph", "lemma")}
    return labels | {"arc": (token.dep, token.head.start), "position": (token.index, token.start)}
