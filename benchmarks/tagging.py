"""Compare the compiled tagger with stock spaCy on the same news."""

import argparse
import subprocess
import sys
import time
from itertools import batched, chain, islice

import psutil

from benchmarks.corpus import iter_sentences
from benchmarks.measuring import load_stock_pipeline, time_stock_pipeline
from stream.tagging.models import DEFAULT_MODELS, SIZES
from stream.tagging.tagger import load_tagger, prepare_tagger
from tests.tagging.text import SAMPLE_SENTENCES

BATCH_SIZE = 250
ROUND_COUNT, ROUND_SIZE = 10, 6000
SPACY_ROUND_SIZE = 400  # spaCy would take minutes for all sentences.
MIN_SPEEDUP = 10
MAX_MEMORY_GROWTH = 0.1
COLD_START_SCRIPT = """
from time import process_time
from stream.tagging.tagger import load_tagger
load_tagger({!r}, {!r}).tag_sentences(["Start."])
print(process_time())
"""


def time_tagger(tagger, texts, batch_size=BATCH_SIZE):
    """Return the CPU seconds and the token count of tagging `texts`."""
    batches = list(map(list, batched(texts, batch_size, strict=False)))
    start_time = time.process_time()
    token_count = sum(tagger.tag_sentences(batch).bounds[-1] for batch in batches)
    return time.process_time() - start_time, token_count


def compute_token_microseconds(timings):
    seconds, token_count = map(sum, zip(*timings, strict=True))
    return seconds / token_count * 1e6


def check_speed(lang, size):
    """Time both in alternating rounds, and return whether the speed-up reaches MIN_SPEEDUP."""
    from tests.tagging.agreement import measure_agreement

    texts = list(islice(iter_sentences(lang), ROUND_COUNT * ROUND_SIZE))
    tagger, nlp = load_tagger(lang, size), load_stock_pipeline(lang, size)
    tagger.tag_sentences(SAMPLE_SENTENCES[lang])
    time_stock_pipeline(nlp, texts[-1000:], 64)
    batch_size = min((32, 128, 512), key=lambda n: time_stock_pipeline(nlp, texts[-1000:], n))
    timings, spacy_timings = [], []
    for round_texts in batched(texts, ROUND_SIZE, strict=False):
        timings.append(time_tagger(tagger, round_texts))
        spacy_timings.append(time_stock_pipeline(nlp, round_texts[:SPACY_ROUND_SIZE], batch_size))
    cost, spacy_cost = map(compute_token_microseconds, (timings, spacy_timings))
    unbatched = time_tagger(tagger, islice(iter_sentences(f"{lang}-more"), 2000), 1)
    output = subprocess.check_output([sys.executable, "-c", COLD_START_SCRIPT.format(lang, size)])
    print(
        f"{tagger.name}: {cost:.1f} µs per token over {sum(n for _, n in timings):,} tokens, "
        f"spaCy {spacy_cost:.0f}, {spacy_cost / cost:.0f} times as fast; "
        f"{compute_token_microseconds([unbatched]):.0f} µs with batches of one; "
        f"cold start {float(output):.2f} s"
    )
    shares = measure_agreement(tagger, nlp, texts[::20])
    print("  agreement:", ", ".join(f"{name} {share:.2%}" for name, share in shares.items()))
    return spacy_cost / cost >= MIN_SPEEDUP


def check_memory(size):
    """Tag both languages in one process, and return whether growth is below MAX_MEMORY_GROWTH."""
    sources = [
        (load_tagger(lang, size), chain(iter_sentences(lang), iter_sentences(f"{lang}-more")))
        for lang in DEFAULT_MODELS
    ]
    token_count, peak_bytes, peaks = 0, 0, []
    for target_count in (1_000_000, 12_000_000):
        while token_count < target_count:
            token_count += sum(time_tagger(t, islice(s, BATCH_SIZE))[1] for t, s in sources)
            peak_bytes = max(peak_bytes, psutil.Process().memory_info().rss)
        peaks.append(peak_bytes)
        print(f"both languages: at most {peak_bytes / 1e6:.0f} MB up to {target_count:,} tokens")
    return peaks[1] < peaks[0] * (1 + MAX_MEMORY_GROWTH)


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=SIZES, default="", help="instead of each default")
    parser.add_argument("--memory", action="store_true", help="measure memory instead of speed")
    options = parser.parse_args()
    for lang in DEFAULT_MODELS:
        prepare_tagger(lang, options.model)
    if options.memory:
        results = [check_memory(options.model)]
    else:
        results = [check_speed(lang, options.model) for lang in DEFAULT_MODELS]
    sys.exit(0 if all(results) else "MIN_SPEEDUP or MAX_MEMORY_GROWTH was not met.")


if __name__ == "__main__":
    run_benchmark()
