"""Reattaches particles, reflexives and prepositions that the parser attached to the wrong head."""

from stream.lang.de.prepositions import classify_noun
from stream.lang.tokens import Token
from stream.lang.tree import find_child

type Reattachments = dict[Token, list[Token]]
"""The tokens to reattach to each verb."""

_MAX_PHRASE_DEPTH = 6
_MAX_PARTICLE_DISTANCE = 60


def find_governing_verb(token: Token, tokens: list[Token]) -> Token | None:
    """Return the verb to which a reflexive, preposition or particle must be reattached, if any."""
    head, index = token.head, token.index
    if token.tag == "PRF":
        # In "zeigt sich zufrieden", the parser attaches "sich" to the adjective.
        is_misattached = head.tag in ("ADJD", "NN") and index and tokens[index - 1].tag == "VVFIN"
        return tokens[index - 1] if is_misattached else None
    if token.tag != "PTKVZ" and token.children:
        # A phrase attached to a name or a date is the verb's: "bat Müller um Hilfe".
        if not (head.tag == "NE" or (head.tag == "NN" and is_date(head))):
            return None
        # The prefield holds only one constituent, so there the parser's attachment is correct.
        verb = find_verb_ancestor(head)
        return None if verb is None or is_in_prefield(token, verb) else verb
    # A token tagged as a preposition is a particle if it ends its clause.
    if token.tag == "PTKVZ" or index + 1 == len(tokens) or tokens[index + 1].tag in ("$.", "$,"):
        return _find_particle_verb(token, tokens)
    return None


def is_date(noun: Token) -> bool:
    """Return whether `noun` is a temporal adverbial, which governs nothing: "am Montag"."""
    return noun.dep in ("nk", "mo") and classify_noun(noun.text) == "time"


def find_verb_ancestor(word: Token) -> Token | None:
    for _ in range(_MAX_PHRASE_DEPTH):
        word = word.head
        if word.tag[0] == "V":
            return word
    return None


def is_in_prefield(word: Token, verb: Token) -> bool:
    """Return whether `word` precedes the finite verb of a main clause."""
    if not verb.tag.endswith("FIN"):
        verb = verb.head
    return word.index < verb.index and verb.tag.endswith("FIN") and not _is_subordinate(verb)


def _find_particle_verb(particle: Token, tokens: list[Token]) -> Token | None:
    """Return the verb of `particle`: "nimmt" in "nimmt am Gipfel teil"."""
    if particle.dep == "svp" and particle.head.tag.startswith("VV"):
        return particle.head
    for word in reversed(tokens[max(particle.index - _MAX_PARTICLE_DISTANCE, 0) : particle.index]):
        if word.tag.endswith("FIN") and not _is_subordinate(word):
            return word if word.tag == "VVFIN" else None
    return None


def _is_subordinate(finite_verb: Token) -> bool:
    return finite_verb.dep == "rc" or find_child(finite_verb, ("cp",)) is not None
