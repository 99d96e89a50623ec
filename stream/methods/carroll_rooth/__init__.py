"""Carroll and Rooth (1998): expected frames under a head-lexicalised PCFG. This is the E step."""

from collections import defaultdict
from functools import cache

import numpy as np

from counters.methods.carroll_rooth import SCALE, Statistics, format_share_counter
from counters.methods.classifier import Rates
from counters.model.cue import EVIDENCE_SEPARATOR, INTRANSITIVE, Cue, SentenceCues
from stream.lang.tokens import Depth, Token
from stream.methods import CueExtractor
from stream.methods.carroll_rooth.chart import Integers, compute_expected_events, run_inside_outside
from stream.methods.carroll_rooth.grammar import Event, Grammar
from stream.methods.carroll_rooth.leaves import Leaf, iter_segments
from stream.methods.carroll_rooth.model import compute_probabilities
from stream.methods.carroll_rooth.rules import iter_rules

LANGUAGES = ("en",)
DEPTH = Depth.TAGS
USES_RATES = True

_AGENT = Event("passive:PP", "by")


def create_extractor(lang: str, rates: Rates) -> CueExtractor:
    return Parser(rates).extract_cues


@cache
def _get_grammar() -> Grammar:
    return Grammar(iter_rules())


class Parser:
    """The grammar with one set of probabilities."""

    def __init__(self, rates: Rates) -> None:
        statistics = Statistics.from_rates(rates)
        self.grammar = _get_grammar()
        self.probabilities = compute_probabilities(self.grammar, statistics)
        self._rows = {head: row for row, head in enumerate(statistics.heads)}
        self._heads = statistics.heads
        self._counters = [f"{EVIDENCE_SEPARATOR}{event}" for event in self.grammar.events]
        self._frames = self.grammar.frames.copy()
        self._frames[self.grammar.events[_AGENT]] = "np"  # A passive's agent is not a slot.

    def encode_leaves(self, leaves: list[Leaf]) -> tuple[Integers, Integers]:
        """Return each leaf's terminal index, and the probability row of its head word."""
        terminals, rows = self.grammar.terminals, self._rows
        terminal_indexes = np.array([terminals[leaf[0]] for leaf in leaves], np.int32)
        return terminal_indexes, np.array([rows.get(leaf[1], 0) for leaf in leaves], np.int32)

    def compute_log_likelihood(self, tokens: list[Token]) -> float:
        """Return the log probability of the terminals, given their words."""
        tables = self.grammar.tables
        segments = (self.encode_leaves(leaves) for leaves, _ in iter_segments(tokens))
        results = (run_inside_outside(tables, self.probabilities, *segment) for segment in segments)
        return sum(float(np.log(probability)) for probability, _, _ in results)

    def extract_cues(self, tokens: list[Token]) -> SentenceCues:
        """Return each event's expected count, and a cue with each lemma's most probable frame."""
        cues = []
        corpus: dict[str, int] = {}
        counters, frames = self._counters, self._frames
        for leaves, words in iter_segments(tokens):
            terminals, rows = self.encode_leaves(leaves)
            heads = [self._heads[row] for row in rows.tolist()]
            events_by_chunk: dict[int, list[tuple[int, str, int]]] = defaultdict(list)
            for chunk, event, count, sister in compute_expected_events(
                self.grammar.tables, self.probabilities, terminals, rows, SCALE
            ):
                counter = heads[chunk] + counters[event]
                corpus[counter] = corpus.get(counter, 0) + count
                if frames[event]:
                    events_by_chunk[chunk].append((count, frames[event], sister))
            for chunk, events in events_by_chunk.items():
                leaf = leaves[chunk]
                if leaf.head:
                    corpus[leaf.head] = corpus.get(leaf.head, 0) + 1
                if leaf.lemma:
                    cues.append(_create_cue(leaf, words[chunk], events, words))
        return SentenceCues(cues, corpus)


def _create_cue(
    leaf: Leaf, word: Token, events: list[tuple[int, str, int]], words: list[Token]
) -> Cue:
    """Return the cue of the most probable frame, with each frame's share as evidence."""
    shares: dict[str, int] = {}
    for count, frame, _ in events:
        shares[frame] = shares.get(frame, 0) + count
    best = max(shares, key=shares.__getitem__)
    evidence = tuple(filter(None, map(format_share_counter, shares, shares.values(), strict=True)))
    _, _, lemma, pos = leaf
    if best == INTRANSITIVE:
        return Cue(lemma, pos, best, word.text, (word.span,) if pos == "verb" else (), (), evidence)
    sister = max(share for share in events if share[1] == best)[2]
    spans = (word.span, words[sister].span) if sister else (word.span,)
    return Cue(lemma, pos, best, word.text, spans, (), evidence)
