"""Detects parses that give a verb too few or too many complements."""

from stream.lang.de.chains import Chain, Voice
from stream.lang.de.clauses import has_zu, is_subjunctive, starts_complement
from stream.lang.de.dependents import Clause
from stream.lang.tokens import Token
from stream.lang.tree import get_left_edge, get_right_edge

_NON_FINITE_TAGS = frozenset(("VVINF", "VVPP"))
_AFTERTHOUGHT_MARKS = frozenset((":", "–", "-"))
_MAX_PREFIELD_LENGTH = 6
_MAX_CLAUSE_LENGTH = 30


def may_lack_object(chain: Chain, clause: Clause, tokens: list[Token]) -> bool:
    """Return whether a verb that was parsed without an accusative or a clause may have one."""
    verb, top_verb = chain.verbs[0], chain.verbs[-1]
    if clause.has_unassigned_noun or clause.complements or _shares_object(verb, tokens):
        return True
    first = get_left_edge(top_verb)
    if first.tag[0] == "$" and first.index < top_verb.index:
        first = tokens[first.index + 1]
    # "wie die Polizei mitteilte" reports the clause around it.
    if first.text in ("wie", "Wie", "als") and first is not top_verb:
        return True
    if has_zu(top_verb):
        # Without a comma, the object may be attached to the governor: "nichts zu verlieren".
        is_delimited = first.index == 0 or tokens[first.index - 1].tag == "$,"
        return not is_delimited and first.tag != "KOUI"
    return _follows_speech(clause, tokens) or _precedes_speech(chain, clause, tokens)


def has_misattached_nominal(chain: Chain, clause: Clause, tokens: list[Token]) -> bool:
    """Return whether an object, or the subject of a passive, is outside the verb's clause."""
    verb = chain.verbs[0]
    is_final = not verb.tag.endswith(("FIN", "IMP"))
    nominals = clause.objects + clause.subjects if chain.voice is Voice.PASSIVE else clause.objects
    for nominal in nominals:
        if nominal.index > verb.index:
            # Only a prepositional phrase, a clause or an afterthought can follow the bracket.
            if (is_final and verb.index > clause.top_verb.index) or has_zu(verb):
                return True
            if tokens[get_left_edge(nominal).index - 1].text in _AFTERTHOUGHT_MARKS:
                return True
        elif has_zu(verb) and chain.voice is Voice.ACTIVE:
            between = tokens[nominal.index : verb.index]
            if any(word.text in (",", ":") for word in between):
                return True  # "hat die *Absicht*, teilzunehmen"
    return False


def may_be_stative(participle: Token, clause: Clause) -> bool:
    """Return whether "sein" with `participle` may be a stative passive: "ist aufgebraucht".

    The verbs that form their perfect with "sein" are mostly strong or have no prefix.
    """
    form = participle.text
    is_derived = form.endswith("t") and not form.startswith(("ge", "er", "zurück"))
    return is_derived and all(word.dep != "op" for word in clause.prepositions)


def has_nearby_non_finite_verb(auxiliary: Token, tokens: list[Token]) -> bool:
    """Return whether an infinitive or participle precedes `auxiliary` or ends its clause."""
    if auxiliary.index and tokens[auxiliary.index - 1].tag in _NON_FINITE_TAGS:
        return True
    for word in tokens[auxiliary.index + 1 : auxiliary.index + _MAX_CLAUSE_LENGTH]:
        if word.tag in _NON_FINITE_TAGS or word.tag in ("$,", "$."):
            return word.tag in _NON_FINITE_TAGS
    return False


def find_clause_boundary(chain: Chain, clause: Clause, tokens: list[Token]) -> Token | None:
    """Return the comma or colon that separates `clause` from a following clause, if any."""
    verb = chain.verbs[0]
    start = end = max(verb.index, clause.top_verb.index, (clause.particle or verb).index)
    if clause.phrase_indexes and clause.phrase_indexes[-1] > end:
        start = clause.phrase_indexes[-1]
        end = get_right_edge(tokens[start]).index
    return next((word for word in tokens[start + 1 : end + 2] if word.text in (",", ":")), None)


def _follows_speech(clause: Clause, tokens: list[Token]) -> bool:
    """Return whether a non-adverbial clause precedes the verb: "..., betont sie"."""
    index = clause.top_verb.index
    if index and tokens[index - 1].text == "so":
        index -= 1
    if not index or tokens[index - 1].tag not in ("$,", "$("):
        return False
    return all(
        word.tag[0] == "V" and (get_left_edge(word).text.lower() == "dass" or is_subjunctive(word))
        for word in clause.top_verb.children
        if word.index < index and word.dep in ("mo", "sb", "da")
    )


def _precedes_speech(chain: Chain, clause: Clause, tokens: list[Token]) -> bool:
    if (boundary := find_clause_boundary(chain, clause, tokens)) is None:
        return False
    if boundary.text == ":":
        return True
    # A subject "es" is a placeholder for the following clause: "Es gelang ihr, zu fliehen".
    if clause.has_expletive or clause.subject_clause is not None or clause.has_es_subject():
        return False
    if starts_complement(boundary.index + 1, tokens):
        return True
    for word in tokens[boundary.index + 1 : boundary.index + _MAX_PREFIELD_LENGTH]:
        if word.tag.endswith("FIN"):
            return is_subjunctive(word)
        if word.tag in ("KOUS", "PRELS"):
            break
    return False


def _shares_object(verb: Token, tokens: list[Token]) -> bool:
    """Return whether `verb` is in a coordination like "kaufen und verkaufen"."""
    index = verb.index
    if index >= 2 and tokens[index - 1].tag == "KON":
        return tokens[index - 2].tag == verb.tag
    next_tokens = tokens[index + 1 : index + 3]
    return len(next_tokens) == 2 and next_tokens[0].tag == "KON" and next_tokens[1].tag == verb.tag
