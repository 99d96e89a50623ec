"""Compare the published methods with the default one on the benchmark news, through the command."""

import argparse
from itertools import batched, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpus, measuring
from counters.model.methods import DEFAULT_METHOD, METHODS
from framelex import Entry
from stream.lang.tokens import Depth
from stream.methods import get_method
from stream.tagging.tagger import load_tagger
from tests.harness import Framelex, RedisServer
from tests.methods.streams import MethodRunner

HELD_OUT_SENTENCE_COUNT = 2000
BRENT_MIN_SHARE = 0.035  # The paper has no minimum share. This shows the effect of one.


def run_method(method, lang):
    """Return the entries, and the words per CPU second of the command, its worker and Redis."""
    # Correlatives are rare, so de Lima's method gets all the German news.
    paths = map(corpus.get_news_path, ["de", "de-more"] if method == "de-lima" else [lang])
    options = ("--lang", lang, "--method", method)
    with (
        TemporaryDirectory() as directory,
        RedisServer(Path(directory)) as redis_server,
        Framelex(Path(directory), FRAMELEX_REDIS=redis_server.url) as framelex,
    ):
        framelex.run_command(
            "analyze", *options, "--prefix", "warm", "So so."
        )  # Compiles the kernels.
        with measuring.measure_time() as timing:
            framelex.run_command("feed", *paths, *options, "--workers", 1, timeout=None)
        seconds = timing.cpu + measuring.get_cpu_seconds(redis_server.process.pid)
        word_count = framelex.get_status()["methods"][method]["words"]
        return list(
            map(Entry.from_dict, framelex.export_entries("--method", method))
        ), word_count / seconds


def compare_methods(lang, methods):
    nlp, texts = measuring.load_stock_pipeline(lang), corpus.iter_sentences(lang)
    measuring.measure_stock_speed(nlp, list(islice(texts, 1000)), 64)  # Warm-up.
    stock_speed = measuring.measure_stock_speed(nlp, list(islice(texts, 3000)), 64)
    print(f"{lang}: stock spaCy reads {stock_speed:,.0f} words per CPU second")
    missed_by_board: dict[str, set] = {}
    for method in (DEFAULT_METHOD, *methods):
        entries, speed = run_method(method, lang)
        lemma_count = len({(entry.pos, entry.lemma) for entry in entries})
        print(f"{method}: {len(entries):,} entries for {lemma_count:,} lemmas")
        print(f"  {speed:,.0f} words per CPU second, {speed / stock_speed:.1f} times stock spaCy")
        for board in (b for b in corpus.score_entries(entries, lang).values() if b.claimed):
            print(corpus.format_board(board))
            missed_by_default = missed_by_board.setdefault(board.name, set(board.missed))
            if items := sorted(missed_by_default - set(board.missed)):
                listing = "; ".join(f"{item.lemma} {item.item}" for item in items)
                print(f"    {len(items)} that the default misses: {listing}", flush=True)
        if method == "brent":
            frequent_entries = [e for e in entries if e.count >= BRENT_MIN_SHARE * e.total]
            board = corpus.score_entries(frequent_entries, lang)["en-verb-hard"]
            print(f"{corpus.format_board(board)} with a minimum share of {BRENT_MIN_SHARE}")


def report_likelihood():
    """Train `carroll-rooth` on doubling prefixes of the news, and score held-out sentences."""
    from stream.methods.carroll_rooth import Parser

    tagger = load_tagger("en")

    def tag_sentences(sentences):
        for batch in batched(sentences, 1000, strict=False):
            yield from tagger.tag_sentences(list(batch), Depth.TAGS).build_sentences()

    sentences = corpus.read_unique_sentences("en")
    unseen = sorted(set(corpus.read_unique_sentences("en-more")) - set(sentences))
    held_out = list(tag_sentences(unseen[:: len(unseen) // HELD_OUT_SENTENCE_COUNT]))
    stream, start = MethodRunner("carroll-rooth"), 0
    for stop in (0, *(len(sentences) >> shift for shift in range(8, -1, -1))):
        stream.feed_tokens(tag_sentences(sentences[start:stop]))
        score = sum(map(Parser(stream.rates).compute_log_likelihood, held_out)) / len(held_out)
        print(f"{stop:9,} sentences read: log likelihood {score:.2f} per sentence", flush=True)
        start = stop


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=METHODS[1:])
    parser.add_argument("--likelihood", action="store_true", help=report_likelihood.__doc__)
    options = parser.parse_args()
    if options.likelihood:
        return report_likelihood()
    for lang in ("en", "de"):
        if methods := [m for m in options.methods if lang in get_method(m).LANGUAGES]:
            compare_methods(lang, methods)


if __name__ == "__main__":
    run_benchmark()
