"""Chains of auxiliaries and modals, and the voice of their main verb."""

from enum import Enum
from typing import NamedTuple

from stream.lang.de.clauses import has_zu
from stream.lang.de.words import AUXILIARIES, MODALS
from stream.lang.tokens import Token
from stream.lang.tree import find_child

_CLAUSE_DEPS = frozenset(("sb", "ep", "cp"))
_COORDINATION_DEPS = frozenset(("cj", "cd"))
_MAX_CHAIN_LENGTH = 8


class Voice(Enum):
    ACTIVE = "hat geprüft"
    PERFECT_WITH_SEIN = "ist gestiegen"
    PASSIVE = "wird geprüft, ist zu prüfen"
    STATIVE = "ist geprüft"


class Chain(NamedTuple):
    """A main verb and the auxiliaries that govern it."""

    verbs: list[Token]
    """From the main verb up to the finite verb, if there is one."""
    voice: Voice
    is_shared: bool = False
    """Whether the auxiliaries belong to an earlier conjunct: "hat gekauft und *verkauft*"."""


def build_chain(verb: Token) -> Chain | None:
    """Return the chain of `verb`, or None if its form requires an auxiliary that is missing."""
    verbs = [verb]
    is_shared = False
    while len(verbs) < _MAX_CHAIN_LENGTH and (auxiliary := _find_auxiliary(verbs[-1])):
        is_shared = is_shared or verbs[-1].head is not auxiliary
        verbs.append(auxiliary)
    if len(verbs) == 1:
        return None if verb.tag.endswith("PP") else Chain(verbs, Voice.ACTIVE)
    voice = _determine_voice(verb, verbs[1])
    return None if voice is None else Chain(verbs, voice, is_shared)


def governs_verb(auxiliary: Token) -> bool:
    """Return whether "haben", "sein", "werden" or a modal is the auxiliary of another verb."""
    for word in auxiliary.children:
        if word.dep in ("oc", "pd") and word.tag[0] == "V" and _find_auxiliary(word) is auxiliary:
            return True
    return False


def may_be_future(chain: Chain) -> bool:
    """Return whether the auxiliary could also govern an infinitive: "wird verlaufen"."""
    return len(chain.verbs) == 2 and chain.verbs[1].text.lower().startswith(("wir", "werd", "wür"))


def _find_auxiliary(verb: Token) -> Token | None:
    """Return the auxiliary that governs `verb` or its first conjunct."""
    if verb.dep in _COORDINATION_DEPS:
        if verb.tag.endswith("FIN") or find_child(verb, _CLAUSE_DEPS) is not None:
            return None
        for _ in range(_MAX_CHAIN_LENGTH):
            if verb.dep in _COORDINATION_DEPS:
                verb = verb.head
    if verb.dep not in ("oc", "pd") or verb.head.text.lower() not in AUXILIARIES:
        return None
    # A verb tagged as finite that has no subject is a mistagged participle or infinitive.
    if verb.tag.endswith("FIN") and find_child(verb, _CLAUSE_DEPS) is not None:
        return None
    return None if verb.dep == "pd" and verb.tag != "VVPP" else verb.head


def _determine_voice(verb: Token, auxiliary: Token) -> Voice | None:
    lemma = AUXILIARIES[auxiliary.text.lower()]
    if lemma in MODALS:
        return None if verb.text.endswith("t") else Voice.ACTIVE
    if lemma == "haben":
        return Voice.ACTIVE
    if lemma == "werden":
        return Voice.PASSIVE if verb.tag.endswith("PP") or verb.text.endswith("t") else Voice.ACTIVE
    if has_zu(verb):
        return Voice.PASSIVE
    # Verbs in "be-" rarely form their perfect with "sein", regardless of the parser's label.
    is_stative = verb.dep == "pd" or (verb.text.startswith("be") and verb.text != "begegnet")
    return Voice.STATIVE if is_stative else Voice.PERFECT_WITH_SEIN
