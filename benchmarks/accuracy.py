"""Score the default method against the benchmark's gold tables, and refit its weights."""

import argparse
import gc
import json
import pickle
import random
import time
from itertools import batched, islice
from pathlib import Path

from benchmarks.accuracy_fit import FOLD_COUNT, fit_scorers, get_fold
from benchmarks.corpus import format_board, read_gold_rows, read_unique_sentences, score_entries
from counters.counting.cue_counter import CueCounter
from counters.evaluation.scoring import GoldStandard
from counters.lexicon.entries import build_entry
from counters.methods import DEFAULT_SIGNIFICANCE_LEVEL, default
from counters.methods.classifier import ClassifierOptions
from counters.methods.default.classification import LemmaClassification
from counters.methods.default.rates import GROWTH, estimate_rates
from counters.methods.default.scoring import load_scorers
from counters.methods.default.usage import parse_counts
from counters.model.cue import Lemma, LemmaKey
from counters.model.methods import DEFAULT_METHOD
from counters.model.profile import NEUTRAL_PROFILE
from stream.lang.registry import LANGUAGE_ROOT, load_profiles
from stream.methods.default import create_extractor
from stream.provisioning.conda import get_cache_directory
from stream.tagging.models import DEFAULT_MODELS
from stream.tagging.tagger import load_tagger

BATCH_SIZE = 1000


def iter_tagged_batches(name, model, cache_directory):
    """Yield (sentences, tagged batch) pairs of a news file. They are tagged once and cached."""
    path = cache_directory / f"{name}-{model}.pickle"
    if not path.exists():
        tagger, partial_path = load_tagger(name[:2], model), path.with_suffix(".part")
        cache_directory.mkdir(parents=True, exist_ok=True)
        with partial_path.open("wb") as file:
            for batch in batched(read_unique_sentences(name), BATCH_SIZE, strict=False):
                pickle.dump((batch, tagger.tag_sentences(list(batch))), file)
        partial_path.replace(path)
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def count_cues(names, model, cache_directory, step=1):
    """Return the cue counts and the word count of every `step`th batch of the files `names`."""
    extract_cues, cue_counter, seen = create_extractor(names[0][:2], {}), CueCounter(), set()
    for name in names:
        batches = iter_tagged_batches(name, model, cache_directory)
        for sentences, tagged in islice(batches, 0, None, step):
            for sentence, tokens in zip(sentences, tagged.build_sentences(), strict=True):
                if sentence not in seen:
                    seen.add(sentence)
                    cue_counter.add_cues(extract_cues(tokens))
    return cue_counter, sum(sentence.count(" ") + 1 for sentence in seen)


def build_entries(lemma, result):
    key = LemmaKey(DEFAULT_METHOD, lemma)
    return [build_entry(key, each, load_profiles()) for each in result.frame_results]


class CountedCorpus:
    """The counts of some news, and the gold table of its language."""

    def __init__(self, lang, cue_counter, word_count):
        self.lang, self.word_count = lang, word_count
        self.gold = GoldStandard(read_gold_rows(lang), load_profiles())
        self.rates = estimate_rates(lang, cue_counter.compute_corpus_counts(default), {})
        self.counts = {Lemma(lang, *key): each for key, each in sorted(cue_counter.lemmas.items())}
        gold_lemmas = {Lemma(*item[:3]) for item in self.gold.cases}
        self.usages = [
            parse_counts(lemma, counts, load_profiles()[lang], self.rates[GROWTH])
            for lemma, counts in self.counts.items()
            if lemma in gold_lemmas
        ]

    def fit_weights(self, excluded_fold=None):
        usages = [usage for usage in self.usages if get_fold(usage.lemma) != excluded_fold]
        return fit_scorers(usages, self.gold)

    def report_scores(self, title, scorers_by_fold):
        """Print the boards, with each lemma classified by the scorers of its fold."""
        entries = []
        for usage in self.usages:
            scorers = scorers_by_fold[get_fold(usage.lemma)]
            classification = LemmaClassification(usage, scorers, include_candidates=False)
            result = classification.build_result(self.rates, DEFAULT_SIGNIFICANCE_LEVEL)
            entries += build_entries(usage.lemma, result)
        print(f"{title}, {self.word_count:,} words")
        print(*map(format_board, score_entries(entries, self.lang).values()), sep="\n")

    def classify_lemmas(self):
        """Return every established entry, using the saved weights."""
        options = ClassifierOptions(load_profiles()[self.lang], DEFAULT_SIGNIFICANCE_LEVEL)
        start_time = time.process_time()
        results = {
            lemma: default.classify_frames(lemma, counts, self.rates, options)
            for lemma, counts in self.counts.items()
        }
        seconds = time.process_time() - start_time
        entries = [entry for pair in results.items() for entry in build_entries(*pair)]
        print(f"{len(entries)} entries of {len(results)} lemmas in {seconds:.2f} CPU seconds")
        return entries


def save_weights(lang, scorers):
    weights = {part: dict(sorted(s.weights.items())) for part, s in scorers._asdict().items()}
    text = json.dumps(weights, indent=2, ensure_ascii=False)
    (LANGUAGE_ROOT / lang / "weights.json").write_text(text + "\n", encoding="utf-8")
    load_profiles.cache_clear()


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=sorted(DEFAULT_MODELS))
    parser.add_argument("--model", choices=("sm", "md"))
    parser.add_argument("--cache", type=Path, default=get_cache_directory() / "tagged-news")
    parser.add_argument("--save", action="store_true", help="replace the weights with a new fit")
    parser.add_argument("--growth", action="store_true", help="also on less and on more text")
    parser.add_argument("--sample", type=int, default=0, help="print this many random entries")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    gc.set_threshold(200_000, 50, 1000)  # Full collections would take most of the time.
    lang, model = options.lang, options.model or DEFAULT_MODELS[options.lang]
    corpus = CountedCorpus(lang, *count_cues([lang], model, options.cache))
    if options.save:
        save_weights(lang, corpus.fit_weights())
    scorers_by_fold = [corpus.fit_weights(excluded_fold=fold) for fold in range(FOLD_COUNT)]
    corpus.report_scores("Cross-validated", scorers_by_fold)
    corpus.report_scores("Saved weights", [load_scorers(load_profiles()[lang])] * FOLD_COUNT)
    corpus.report_scores("Neutral weights", [load_scorers(NEUTRAL_PROFILE)] * FOLD_COUNT)
    for entry in random.Random(options.seed).sample(corpus.classify_lemmas(), options.sample):
        print(f"  {entry.wording} ({entry.pos}, {entry.count}/{entry.total})")
    for names, step in (([lang], 4), ([lang, f"{lang}-more"], 1)) if options.growth else ():
        corpus = CountedCorpus(lang, *count_cues(names, model, options.cache, step))
        corpus.report_scores("Cross-validated", scorers_by_fold)


if __name__ == "__main__":
    run_benchmark()
