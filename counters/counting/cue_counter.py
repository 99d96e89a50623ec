"""Sum cues in memory into the counters that a classifier reads."""

from collections import Counter, defaultdict

from counters.methods.classifier import FrameClassifier
from counters.model.cue import SentenceCues


class CueCounter:
    """The counters of one method and language."""

    def __init__(self) -> None:
        self.lemmas: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        """The counters by part of speech and lemma."""
        self._corpus_counts: Counter[str] = Counter()

    def add_cues(self, sentence_cues: SentenceCues) -> None:
        lemmas = self.lemmas
        for lemma, pos, frame, _, _, _, evidence, _ in sentence_cues.cues:
            counts = lemmas[pos, lemma]
            counts[frame] = counts.get(frame, 0) + 1
            for name in evidence:
                counts[name] = counts.get(name, 0) + 1
        if sentence_cues.corpus:
            self._corpus_counts.update(sentence_cues.corpus)

    def compute_corpus_counts(self, classifier: FrameClassifier) -> Counter[str]:
        """Return the corpus-wide counters: those extracted, and those that `classifier` pools."""
        counts_by_pos: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for (pos, _), counts in self.lemmas.items():
            pos_counts = counts_by_pos[pos]
            for name, count in counts.items():
                pos_counts[name] = pos_counts.get(name, 0) + count
        corpus_counts = self._corpus_counts.copy()
        for pos, pos_counts in counts_by_pos.items():
            for name, count in pos_counts.items():
                for pool in classifier.list_pooled_counters(pos, name):
                    corpus_counts[pool] += count
        return corpus_counts
