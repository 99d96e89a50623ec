"""Builds tokens from an annotated sentence, so that a grammar is tested without a model."""

from stream.lang.tokens import Token

# The coarse class that spaCy gives each Penn and STTS tag, by the tag's first letters.
_POS_BY_PREFIX = {
    "NNP": "PROPN", "NE": "PROPN", "NN": "NOUN", "VA": "AUX", "VM": "AUX", "MD": "AUX",
    "V": "VERB", "JJ": "ADJ", "ADJA": "ADJ", "ADJD": "ADV", "ADV": "ADV", "RB": "ADV",
    "PROAV": "ADV", "PWAV": "ADV", "WRB": "SCONJ", "IN": "ADP", "RP": "ADP", "AP": "ADP",
    "PTKVZ": "ADP", "PTK": "PART", "TO": "PART", "POS": "PART", "DT": "DET", "ART": "DET",
    "CD": "NUM", "CARD": "NUM", "CC": "CCONJ", "KON": "CCONJ", "KOU": "SCONJ", "KOKOM": "ADP",
    "P": "PRON", "W": "PRON", "EX": "PRON",
}  # fmt: skip


def parse_annotation(sentence):
    """Return the tokens of words written as `text/tag/dep/head[/lemma[/morph]]`.

    Heads count from 1, and 0 marks the root. The lemma is the text unless it is given.
    """
    tokens, heads, start = [], [], 0
    for index, word in enumerate(sentence.split()):
        text, tag, dep, head, lemma, morph = [*word.split("/"), "", ""][:6]
        pos = next(
            (pos for prefix, pos in _POS_BY_PREFIX.items() if tag.startswith(prefix)), "PUNCT"
        )
        tokens.append(Token(text, lemma or text, pos, tag, morph, dep, index, start, []))
        heads.append(int(head))
        start += len(text) + 1
    for token, head in zip(tokens, heads, strict=True):
        token.head = tokens[head - 1] if head else token
        if head:
            token.head.children.append(token)
    return tokens
