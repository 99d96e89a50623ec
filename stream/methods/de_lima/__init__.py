"""de Lima (1997): German prepositions, from pronominal adverbs that anticipate a clause."""

from counters.methods.classifier import Rates
from counters.methods.de_lima import format_candidate_set
from counters.model.cue import EVIDENCE_SEPARATOR, Cue, SentenceCues
from stream.lang.tokens import Depth, Token
from stream.methods import CueExtractor
from stream.methods.de_lima.candidates import find_candidates
from stream.methods.de_lima.shallow_parser import iter_correlative_clauses
from stream.methods.de_lima.words import encode_tokens

LANGUAGES = ("de",)
DEPTH = Depth.TAGS
USES_RATES = False


def create_extractor(lang: str, rates: Rates) -> CueExtractor:
    return _extract_cues


def _extract_cues(tokens: list[Token]) -> SentenceCues:
    """Return a cue for each use and each candidate. The classifier picks one candidate per set."""
    letters, uses = encode_tokens(tokens)
    cues = [cue for word_uses in uses for cue in word_uses]
    set_counts: dict[str, int] = {}
    for clause in iter_correlative_clauses(letters):
        if not (candidates := find_candidates(clause, tokens, uses)):
            continue
        set_name = format_candidate_set(candidates)
        set_counts[set_name] = set_counts.get(set_name, 0) + 1
        for (pos, lemma, frame), word in candidates.items():
            evidence = (frame + EVIDENCE_SEPARATOR + set_name,) if len(candidates) > 1 else ()
            spans = (word.span, tokens[clause.adverb].span)
            cues.append(Cue(lemma, pos, frame, word.text, spans, (), evidence))
    return SentenceCues(cues, set_counts)
