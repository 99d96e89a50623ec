"""Groups a verb's dependents by role, and locates them in the topological fields."""

from dataclasses import dataclass

from stream.lang.de.attachment import Reattachments
from stream.lang.de.chains import Chain
from stream.lang.de.clauses import has_zu
from stream.lang.de.prepositions import PP_TAGS, classify_noun
from stream.lang.tokens import Token
from stream.lang.tree import find_child

_OBJECT_DEPS = frozenset(("oa", "da", "og", "oa2"))
_NON_PHRASE_DEPS = frozenset(("punct", "cd", "cj", "ju", "pm", "par", "cc", "rc", "re", "app"))
_NOUN_TAGS = frozenset(("NN", "NE"))


@dataclass(slots=True)
class Clause:
    """The dependents of a verb and of its auxiliaries."""

    top_verb: Token  # The top of the chain: the finite verb, except in an infinitive clause.
    subjects: list[Token]
    objects: list[Token]
    prepositions: list[Token]
    complements: list[Token]  # The heads of possible complement clauses.
    phrase_indexes: list[int]  # The indexes of the heads of all non-clausal phrases.
    particle: Token | None = None
    bracket: int = 0  # The index at which the middle field ends.
    is_verb_second: bool = False
    predicate: Token | None = None
    subject_clause: Token | None = None
    has_expletive: bool = False
    has_unassigned_noun: bool = False

    def has_es_subject(self) -> bool:
        """Return whether the subject is "es", which may be a placeholder."""
        return bool(self.subjects) and self.subjects[0].text in ("es", "Es")


def build_clause(chain: Chain, reattachments: Reattachments, tokens: list[Token]) -> Clause:
    verbs = chain.verbs
    clause = Clause(verbs[-1], [], [], [], [], [])
    for verb in verbs[: 1 if chain.is_shared else None] if reattachments else ():
        for word in reattachments.get(verb, ()):
            if word.tag == "PRF":
                clause.objects.append(word)
            elif word.tag == "PTKVZ" or not word.children:
                clause.particle = word
            else:
                clause.prepositions.append(word)
                clause.phrase_indexes.append(word.index)
    for word in verbs[0].children:
        _add_dependent(word, clause)
    for auxiliary in verbs[1:]:
        for word in auxiliary.children:
            if word not in verbs and (not chain.is_shared or word.dep == "sb"):
                _add_dependent(word, clause)
    _set_brackets(verbs[0], clause, tokens)
    return clause


def classify_position(preposition: Token, clause: Clause, tokens: list[Token]) -> str:
    """Return a phrase's position feature. Arguments tend to come last before the verb bracket.

    `after-noun` is appended if the phrase could also belong to the preceding noun.
    """
    index, bracket = preposition.index, clause.bracket
    if clause.is_verb_second and index < clause.top_verb.index:
        return "fronted"
    if index > bracket:
        return "extraposed"
    position = "last"
    for phrase_index in clause.phrase_indexes:
        if index < phrase_index < bracket:
            position = "middle"
    if index and tokens[index - 1].tag in _NOUN_TAGS and preposition.tag != "PROAV":
        return position + " after-noun"
    return position


def _add_dependent(word: Token, clause: Clause) -> None:
    dep, tag = word.dep, word.tag
    if dep in _NON_PHRASE_DEPS:
        return
    if tag[0] == "V" and dep != "svp":
        if dep in ("oc", "rs", "oa"):
            clause.complements.append(word)
        elif dep == "sb":
            clause.subject_clause = word
        elif dep == "pd" and tag == "VVPP":
            clause.predicate = word
        return
    if (dep == "svp" and tag != "PROAV") or word is clause.particle:
        clause.particle = clause.particle or word
        clause.complements += [child for child in word.children if has_zu(child)]
        return
    clause.phrase_indexes.append(word.index)
    first_child = word.children[0] if word.children else None
    if tag in PP_TAGS:
        clause.prepositions.append(word)
    elif dep == "sb":
        clause.subjects.append(word)
        if tag == "PPER" and word.children:
            clause.subject_clause = find_child(word, ("re",))
    elif dep in _OBJECT_DEPS or tag == "PRF":
        clause.objects.append(word)
        if tag == "PPER" and (extraposed := find_child(word, ("re",))) is not None:
            clause.complements.append(extraposed)
    elif dep == "mo" and first_child and first_child.text == "als" and first_child.dep == "cm":
        # In "gilt als sicher", the parser attaches "als" to the adjective.
        clause.prepositions.append(first_child)
    elif dep == "pd":
        clause.predicate = word
    elif tag == "ADJD":
        # In "macht jeden glücklich" the parser may attach the object to the adjective.
        clause.objects += [child for child in word.children if child.dep == "oa"]
    elif dep == "ep":
        clause.has_expletive = True
    elif dep == "ph":
        clause.subject_clause = find_child(word, ("re",))
    elif dep in ("oc", "rs"):
        clause.complements.append(word)
    elif tag in _NOUN_TAGS and classify_noun(word.text) != "time":
        clause.has_unassigned_noun = True


def _set_brackets(verb: Token, clause: Clause, tokens: list[Token]) -> None:
    top_verb, indexes = clause.top_verb, clause.phrase_indexes
    indexes.sort()
    if top_verb is verb:
        is_second = len(indexes) < 2 or indexes[1] > verb.index
        clause.is_verb_second = is_second and verb.tag.endswith("FIN")
    else:
        clause.is_verb_second = top_verb.index < verb.index
    if clause.particle is not None and clause.particle.index > verb.index:
        clause.bracket = clause.particle.index
    elif top_verb is verb and clause.is_verb_second:
        clause.bracket = len(tokens)
    else:
        clause.bracket = verb.index
