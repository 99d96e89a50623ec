"""Chunks English by tags alone, for the parsers of Manning and of Carroll and Rooth.

Each token maps to a letter, and a regular expression groups the letters. Adverbs outside a chunk
are skipped.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from stream.lang.tokens import Token
from stream.lang.word_lists import invert_table

_LETTER_BY_TAG = invert_table({
    "d": "DT PDT PRP$", "j": "JJ JJR JJS AFX", "n": "NN NNS NNP NNPS FW CD $", "r": "PRP EX",
    "s": "POS", "a": "RB RBR RBS UH _SP",
    "f": "VBD VBP VBZ", "v": "VB", "g": "VBG", "e": "VBN", "m": "MD", "t": "TO",
    "p": "IN", "k": "RP", "R": "WDT WP WP$", "u": "WRB", "&": "CC",
    "-": "HYPH", ",": ",", "<": "``", ">": "''",
})  # fmt: skip
# Words with a letter of their own, keyed by the letters of their possible tags and that letter.
_WORDS = {
    ("fvge", "B"): "be am is are was were been being 's 're 'm",
    ("fvge", "H"): "have has had having 've 'd",
    ("fv", "D"): "do does did",
    ("p", "T"): "that",
    ("p", "u"): "although because if once so though unless whereas while",
    ("pRu", "w"): "whether what how why",
    ("na", "y"): "monday tuesday wednesday thursday friday saturday sunday "
    "yesterday today tomorrow tonight",
    ("n", "z"): "morning afternoon evening night week weekend month year",
    ("dj", "l"): "last next this every",
    (".", ","): ":",
}
_LETTER_BY_WORD = {
    (word, tag_letter): letter
    for (tag_letters, letter), words in _WORDS.items()
    for tag_letter in tag_letters
    for word in words.split()
}
_COMPOUND = re.compile(r"(?:[a-zA-Z]-)+([a-zA-Z])")
_CHUNK = re.compile(
    r"""
      (?P<time> (?:yz?|lz)(?![nsz]) )
    | (?P<noun> r
        | (?:[dl]+[aeg]*|a*+(?=j))? (?:[jlnz]|y(?=z?[ns])|s[aeg]*|(?<=j)(?:[,&](?=j)|[eg](?=n)))*
          [nz] (?:s(?=g))?
        | [dl]+(?:a*j)* )
    | (?P<verb> (?:ta*)? (?:ma*|Da*(?=[vHD]))? (?:Ha*(?=[efBH]))? (?P<be>Ba*(?=[egBH]))*
        [fvgeBHDm] )
    | (?P<preposition> [pt] ) | (?P<adjective> j+ ) | (?P<comma> , ) | (?P<stop> \. )
    | (?P<conjunction> & ) | (?P<that> T ) | (?P<wh> w | (?<=[fvge])R ) | (?P<relative> R )
    | (?P<subordinator> u ) | (?P<particle> k ) | (?P<open> < ) | (?P<close> > )
    """,
    re.VERBOSE,
)
_VERB_KIND_BY_TAG = {"TO": "infinitive", "VB": "bare", "VBG": "gerund", "VBN": "participle"}
VERB_KINDS = ("finite", *_VERB_KIND_BY_TAG.values())


class Chunk(NamedTuple):
    """A head with its premodifiers: "the old bridge", "has not been built"."""

    kind: str
    """A group name of `_CHUNK`, with `verb` replaced by one of `VERB_KINDS`."""
    head: Token
    is_passive: bool


def find_chunks(tokens: list[Token]) -> list[Chunk]:
    """Return a sentence's chunks, from left to right."""
    letters = "".join([_get_letter(token.text, token.tag) for token in tokens])
    if "-" in letters:
        letters = _COMPOUND.sub(_merge_compound, letters)
    chunks = []
    for match in _CHUNK.finditer(letters):
        kind, head, is_passive = match.lastgroup or "", tokens[match.end() - 1], False
        if kind == "verb":
            kind = _VERB_KIND_BY_TAG.get(tokens[match.start()].tag, "finite")
            is_passive = head.tag == "VBN" and match["be"] is not None and match[0][-1] == "e"
        chunks.append(Chunk(kind, head, is_passive))
    return chunks


@lru_cache(maxsize=1 << 16)
def _get_letter(text: str, tag: str) -> str:
    letter = _LETTER_BY_TAG.get(tag, ".")
    return _LETTER_BY_WORD.get((text.lower().replace("’", "'"), letter), letter)


def _merge_compound(compound: re.Match[str]) -> str:
    """Return the letters of an adjective for "state-owned", and of a noun for "vice-president"."""
    return "j" * (len(compound[0]) - 1) + ("n" if compound[1] in "nyz" else "j")
