"""Groups a verb's dependents by role, and repairs the parser's systematic attachment errors."""

from stream.lang.en import words
from stream.lang.en.objects import is_adverbial
from stream.lang.en.prepositions import is_misattached, is_stranded
from stream.lang.tokens import Token
from stream.lang.tree import get_left_edge, get_right_edge

_FRONTED_TAGS = words.WH_TAGS | {"IN", "DT"}  # The tagger assigns the last two to "that".


class VerbContext:
    """A verb and its dependents, grouped by role."""

    __slots__ = (
        "clause", "conjunct", "conjunction", "end", "is_misparsed", "is_passive", "objects",
        "particle", "predicate", "prepositions", "speech", "subject", "tokens", "verb",
    )  # fmt: skip

    def __init__(self, verb: Token, tokens: list[Token], is_passive: bool) -> None:
        self.verb, self.tokens, self.is_passive = verb, tokens, is_passive
        self.end = verb.index  # The index of the verb, or of a particle directly after it.
        self.subject: Token | None = None
        self.conjunction: Token | None = None
        self.particle: Token | None = None
        self.objects: list[Token] = []
        self.predicate: Token | None = None
        self.prepositions: list[Token] = []
        self.clause: Token | None = None  # A complement clause after the verb.
        self.speech: Token | None = None  # A clause before the verb, which may be reported speech.
        self.conjunct: Token | None = None  # The next verb of a coordination.
        self.is_misparsed = False
        for word in verb.children:
            match word.dep:
                case "punct" | "aux":
                    pass  # Cases are tried in order, so the most frequent labels come first.
                case "nsubj" | "nsubjpass":
                    self.is_misparsed |= self.subject is not None
                    self.subject = word
                case "dobj" | "dative":
                    self._add_object(word)
                case "prep":
                    self._add_preposition(word)
                case "advmod":
                    self._add_adverb(word)
                case "ccomp" | "xcomp":
                    self._add_clause(word)
                case "mark":
                    self.conjunction = word
                case "advcl":
                    self._add_adverbial_clause(word)
                case "conj":
                    self.conjunct = self.conjunct or word
                case "acomp" | "attr" | "oprd":
                    self._add_predicate(word)
                case "prt":
                    self._add_particle(word)
                case "agent" if not self.is_passive:
                    self.prepositions.append(word)
                case "det" | "compound":
                    self.is_misparsed = True  # The verb is a mistagged noun.
                case "expl" if verb.lemma != "be":
                    self.is_misparsed = True  # "There exists a cure" has no object.
        # In "what they look at", the fronted object belongs to the stranded preposition.
        is_fronted = self.objects and self.objects[0].index < verb.index
        if is_fronted and any(is_stranded(p) and not p.children for p in self.prepositions):
            del self.objects[0]

    @property
    def next_token(self) -> Token:
        """The token after the verb and its particle, or the last token of the sentence."""
        return self.tokens[self.end + 1 if self.end + 1 < len(self.tokens) else -1]

    def _add_object(self, word: Token) -> None:
        if word.pos == "ADP":
            self.prepositions.append(word)
        elif word.tag == "VBG" and word.index == self.end + 1:
            self._add_clause(word)
        elif not is_adverbial(word):
            if (self.objects or self.is_passive) and not self._is_second_object(word):
                self.is_misparsed = True
            self.is_misparsed |= self._is_doubtful_object(word)
            self.objects.append(word)
            for child in word.children:
                if child.dep == "prep" and is_misattached(child):
                    self.prepositions.append(child)

    def _is_doubtful_object(self, word: Token) -> bool:
        """Detect a non-object in object position: "matters a lot", "fell 5 percent"."""
        if word.index < self.verb.index:
            if word.text == "that":
                return word.tag == "IN" or self.verb.dep != "relcl"  # It may be the conjunction.
            return get_left_edge(word).tag not in _FRONTED_TAGS
        # After punctuation or a prepositional phrase, the noun is as likely to be misattached.
        if self.next_token.tag in (",", ":") or self.next_token in self.prepositions:
            return not self.objects
        is_bare = not word.children or word.children[-1].index < word.index
        is_noun = word.tag[0] not in "JRV" or get_left_edge(word).tag == "DT"
        return is_bare and (word.text in words.DEGREE_NOUNS or not is_noun)

    def _is_second_object(self, word: Token) -> bool:
        """Distinguish "gave them a bonus" and "were given a bonus" from a split noun phrase."""
        if self.particle is not None or word.index < self.verb.index:
            return False
        left_edge = get_left_edge(word)
        if self.is_passive:
            return not self.objects and left_edge.index == self.end + 1
        recipient, recipient_end = self.objects[0], get_right_edge(self.objects[0])
        if recipient.index > self.verb.index and recipient_end.index + 1 != left_edge.index:
            return False
        if recipient.dep == "dative" or recipient.tag == "PRP":
            return True
        return left_edge.tag in ("DT", "PRP$", "$") and recipient_end.tag[0] == "N"

    def _add_predicate(self, word: Token) -> None:
        if word.tag in ("VB", "VBZ", "VBP"):
            self._add_clause(word)
        else:
            self.predicate = word
            self.is_misparsed |= word.index < self.verb.index and self.verb.pos != "AUX"

    def _add_preposition(self, word: Token) -> None:
        predicate = self.predicate
        if word.children and word.children[0].dep == "prep" and word.text in words.PARTICLES:
            self._add_adverb(word)
        elif word.tag == "VBG" and word.index == self.end + 1:
            self.is_misparsed = True
        # In "seems happy with it", the phrase belongs to the predicate.
        elif not (predicate and predicate.dep == "acomp" and predicate.index + 1 == word.index):
            self.prepositions.append(word)

    def _add_particle(self, word: Token) -> None:
        if word.tag == "IN" and word.text not in words.ADVERBIAL_PARTICLES and not self.objects:
            self.prepositions.append(word)  # "were relied on"
            return
        if self.particle is not None or word.text not in words.PARTICLES or self.verb.pos == "AUX":
            self.is_misparsed = True
        self.particle = word
        if word.index == self.end + 1:
            self.end += 1
        self.prepositions += [child for child in word.children if child.dep == "prep"]

    def _add_adverb(self, word: Token) -> None:
        """Treat the adverb of "walk away" and "pull out of" as a particle."""
        if word.text in words.ADVERBIAL_PARTICLES and self.particle is None:
            previous = get_right_edge(self.objects[-1]) if self.objects else self.verb
            if word.index == previous.index + 1:
                self._add_particle(word)

    def _add_clause(self, word: Token) -> None:
        if word.index < self.verb.index:
            if word.dep == "ccomp":
                self.speech = word
        elif word.text not in words.PARTICIPIAL_PREPOSITIONS:
            if self.clause is None:
                self.clause = word
            elif self.clause.tag == "VBG":
                self.is_misparsed = True  # "makes voting harder"

    def _add_adverbial_clause(self, word: Token) -> None:
        """Treat the clause of "ordered him to leave" and "called for him to go" as a complement."""
        if word.index < self.verb.index or self.clause is not None or not word.children:
            return
        first_child = word.children[0]
        if first_child.text == "for" and first_child.index == self.end + 1:
            self.clause = word
        elif first_child.tag == "TO" and self.objects and not self.prepositions:
            pronoun = self.objects[-1]
            if pronoun.index + 1 == first_child.index and pronoun.text in words.OBJECT_PRONOUNS:
                self.clause = word
