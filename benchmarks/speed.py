"""Compare `framelex feed` with stock spaCy on the same news."""

import argparse
import os
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import measuring
from benchmarks.corpus import get_news_path, iter_records
from benchmarks.measuring import report_check
from tests.harness import Framelex

SENTENCES = {"en": "Many towns rely on volunteers.", "de": "Die Pendler warten auf den Zug."}
LEMMAS = {"en": "rely", "de": "warten"}
BATCHINGS = [("texts", n) for n in (1, 4, 32)] + [("paragraphs", n) for n in (16, 64, 256)]


def measure_spacy(lang, step):
    """Return spaCy's words per CPU second on every `step`th document, with its best batching."""
    nlp = measuring.load_stock_pipeline(lang)

    def measure_speed(texts, unit, batch_size):
        if unit == "paragraphs":
            texts = [line for text in texts for line in text.split("\n") if line]
        return measuring.measure_stock_speed(nlp, texts, batch_size)

    texts = [record["text"] for record in iter_records(lang)]
    measure_speed(texts[1::250], "paragraphs", 64)  # Warm-up.
    unit, batch_size = max(BATCHINGS, key=lambda batching: measure_speed(texts[1::250], *batching))
    print(f"{lang}: spaCy is fastest with batches of {batch_size} {unit}")
    return measure_speed(texts[::step], unit, batch_size)


def time_feed(directory, lang, core_count):
    """Return the timing and word count of `feed`. Its children, Redis too, inherit the affinity."""
    allowed_cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed_cores)[:core_count])
    with Framelex(directory) as framelex:
        with measuring.measure_time() as timing:
            framelex.run_command("feed", get_news_path(lang), timeout=None)
        os.sched_setaffinity(0, allowed_cores)
        return timing, framelex.get_status()["words"]


def check_latency(name, max_seconds, function):
    seconds = statistics.median(measuring.measure_wall_seconds(function) for _ in range(5))
    return report_check(name, f"{seconds:.2f} s", seconds < max_seconds)


def check_command_latencies(directory, lang):
    with Framelex(directory) as framelex:
        yield check_latency("--help", 0.3, lambda: framelex.run_command("--help"))
        yield check_latency(
            "cold feed of one sentence",
            6,
            lambda: framelex.run_command("feed", "-", input=f"{time.time()} {SENTENCES[lang]}"),
        )
        framelex.start_service()
        yield check_latency(
            "show, with serve", 0.5, lambda: framelex.run_command("show", LEMMAS[lang])
        )


def check_speed(directory, lang, options):
    with Framelex(directory / "first-use") as framelex:
        framelex.run_command("feed", "-", input=SENTENCES[lang])
    timing, word_count = time_feed(directory / "two", lang, 2)
    speed, spacy_speed = word_count / timing.cpu, measure_spacy(lang, options.peer_every)
    print(f"{lang}: {word_count:,} words counted in {timing.wall:.1f} s and {timing.cpu:.1f} CPU s")
    comparison = f"{speed:,.0f} against {spacy_speed:,.0f}, {speed / spacy_speed:.1f} times"
    yield report_check("words per CPU second", comparison, speed >= 5 * spacy_speed)
    if not options.no_scaling:
        speedup = time_feed(directory / "one", lang, 1)[0].wall / timing.wall
        yield report_check("two cores against one", f"{speedup:.2f} times", speedup >= 1.7)
        yield from check_command_latencies(directory / "two", lang)


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("langs", nargs="*", default=["en", "de"])
    parser.add_argument("--peer-every", type=int, default=10, help="spaCy reads every Nth document")
    parser.add_argument("--no-scaling", action="store_true", help="measure only the throughput")
    options = parser.parse_args()
    with TemporaryDirectory() as root:
        results = [
            r for lang in options.langs for r in check_speed(Path(root, lang), lang, options)
        ]
    sys.exit(not all(results))


if __name__ == "__main__":
    run_benchmark()
