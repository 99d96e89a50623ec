"""Send all the benchmark news through one service, and sample its memory, backlog and CPU time."""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.corpus import get_news_path
from benchmarks.measuring import report_check
from counters.jobs import backlog
from counters.store.connection import Store
from stream.brokers.producer import MAX_BACKLOG_CHARACTERS
from tests.harness import Framelex


class Sample(NamedTuple):
    word_count: int
    worker_megabytes: float
    worker_seconds: float
    redis_megabytes: float
    redis_seconds: float
    backlog_characters: int


def take_sample(store, workers):
    info = store.redis.info()
    return Sample(
        backlog.get_stats(store).get("words:default", 0),
        max(worker.memory_info().rss for worker in workers) / 1e6,
        sum(sum(worker.cpu_times()[:2]) for worker in workers),
        info["used_memory"] / 1e6,
        sum(info[f"used_cpu_{kind}"] for kind in ("sys", "user", "sys_children", "user_children")),
        backlog.get_backlog_characters(store, "backfill"),
    )


def sample_feed(framelex, name):
    """Feed the news file `name`, print its costs, and return the samples taken meanwhile."""
    store, workers = (
        Store(f"unix://{framelex.data_directory}/redis/redis.sock"),
        framelex.find_workers(),
    )
    process, samples = (
        framelex.start_command("feed", get_news_path(name)),
        [take_sample(store, workers)],
    )
    while process.poll() is None:
        time.sleep(0.5)
        samples.append(take_sample(store, workers))
    assert process.returncode == 0
    first, last = samples[0], samples[-1]
    million_words = (last.word_count - first.word_count) / 1e6
    print(
        f"{name}: {last.word_count:,} words in total; µs per word: "
        f"{(last.worker_seconds - first.worker_seconds) / million_words:.2f} in workers, "
        f"{(last.redis_seconds - first.redis_seconds) / million_words:.2f} in Redis; "
        f"memory: worker {last.worker_megabytes:.0f} MB, Redis {last.redis_megabytes:.0f} MB",
        flush=True,
    )
    return samples


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["en", "en-more", "de", "de-more"])
    parser.add_argument("--data", type=Path, help="keep the store in this directory")
    options = parser.parse_args()
    with TemporaryDirectory() as root, Framelex(options.data or Path(root)) as framelex:
        framelex.start_service()
        samples = [(name, s) for name in options.names for s in sample_feed(framelex, name)]
    # Growth is measured within one language, since a second one adds its own caches.
    english_samples = [sample for name, sample in samples if name.startswith("en")]
    early_peak = max(s.worker_megabytes for s in english_samples if s.word_count <= 1e6)
    english_peak = max(sample.worker_megabytes for sample in english_samples)
    peak = max(sample.worker_megabytes for _, sample in samples)
    max_backlog = max(sample.backlog_characters for _, sample in samples)
    peaks = f"{early_peak:.0f} at 1M words, {english_peak:.0f} after English, {peak:.0f} in total"
    backlog_limit = 1.2 * MAX_BACKLOG_CHARACTERS["backfill"]
    results = [
        report_check("peak MB of a worker", peaks, peak < 700 and english_peak < 1.1 * early_peak),
        report_check("peak backlog", f"{max_backlog:,} characters", max_backlog < backlog_limit),
    ]
    sys.exit(not all(results))


if __name__ == "__main__":
    run_benchmark()
