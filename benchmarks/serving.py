"""Measure `framelex serve` on a store of 12M words.

The store is built in the --store directory unless it exists, and the run uses a copy of it.
"""

import argparse
import itertools
import random
import re
import resource
import selectors
import shutil
import statistics
import string
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import psutil

from benchmarks.corpus import get_news_path, iter_records
from counters.model.export_formats import EXPORT_FORMATS
from stream.app.store import open_store
from stream.runtime.settings import StoreConfig
from tests.harness import Framelex, wait_until
from tests.web.clients import Subscriber, create_client, open_connection, wait_until_published

NEWS_NAMES = ("en", "en-more")
REQUEST_COUNT = 200
SUBSCRIBER_COUNT = 500
PROBE_INTERVAL_SECONDS = 0.25


def compute_p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


class ServingBenchmark:
    def __init__(self, url, client, server, seconds):
        self.url, self.client, self.server, self.seconds = url, client, server, seconds
        self.missed_targets = []
        self._verbs = itertools.product(string.ascii_lowercase, "aeiou", "bdgklmnrt")
        self._news = generate_unseen_news()

    def report_metric(self, name, value, unit, target=None, note=""):
        outcome = "" if target is None else f"{'<' if value < target else 'MISSES'} {target}"
        print(f"{name:44} {value:9.2f} {unit:3} {outcome:12} {note}", flush=True)
        if outcome.startswith("MISSES"):
            self.missed_targets.append(name)

    def get_status(self):
        return self.client.get("/v1/status").json()

    def count_words(self):
        return self.get_status()["words"]

    def time_requests(self, paths):
        """Return each request's milliseconds, and the server's mean CPU time in milliseconds."""
        times, start_cpu = [], sum(self.server.cpu_times()[:2])
        for path in paths:
            start_time = time.perf_counter()
            self.client.get(path).raise_for_status()
            times.append(1000 * (time.perf_counter() - start_time))
        return times, 1000 * (sum(self.server.cpu_times()[:2]) - start_cpu) / len(times)

    def measure_lookups(self):
        entries = self.client.get("/v1/snapshot").json()["entries"]
        # Sampled in proportion to their count, which favours the largest entries.
        sampled = random.Random(0).choices(entries, [e["count"] for e in entries], k=REQUEST_COUNT)
        lemmas = [quote(entry["lemma"], safe="") for entry in sampled]
        paths_by_kind = {
            "lookup": [f"/v1/lexicon/en/{lemma}" for lemma in lemmas],
            "search by prefix": [
                f"/v1/search?q={quote(e['lemma'][: 1 + i % 3])}" for i, e in enumerate(sampled)
            ],
            "search by form": [f"/v1/search?q={lemma}s" for lemma in lemmas],
            "search by frame": [f"/v1/entries?frame={quote(entry['frame'])}" for entry in sampled],
        }
        baseline = compute_p95(self.time_requests(["/healthz"] * REQUEST_COUNT)[0])
        lookup_paths = paths_by_kind["lookup"]
        page_paths = [f"{path}?candidates=true&history=true" for path in lookup_paths[:40]]
        # A new value of `examples` bypasses the server's cache.
        cold_paths = [f"{path}?examples=4" for path in dict.fromkeys(lookup_paths)]
        untargeted_paths = {"lookup, each lemma's first": cold_paths, "entry page": page_paths}
        for name, paths in (paths_by_kind | untargeted_paths).items():
            times, cpu = self.time_requests(paths)
            note = f"median {statistics.median(times):.1f}, server CPU {cpu:.1f}, "
            note += f"{compute_p95(times) / baseline:.0f} x /healthz"
            target = 30 if name in paths_by_kind else None
            self.report_metric(f"{name}, p95", compute_p95(times), "ms", target, note)

    def measure_exports(self):
        paths = {name: f"/v1/export?format={name}" for name in EXPORT_FORMATS}
        paths |= {"snapshot": "/v1/snapshot", "trends": "/v1/trends?lang=en"}
        for name, path in paths.items():
            (duration,), cpu = self.time_requests([path])
            target, note = 5 if name in EXPORT_FORMATS else None, f"server CPU {cpu / 1000:.2f}"
            self.report_metric(f"whole lexicon: {name}", duration / 1000, "s", target, note)

    def post_probe(self):
        """Post sentences that establish an invented verb. Return it and the POST's start time."""
        verb = f"z{''.join(next(self._verbs))}ify"
        nouns = ("plan", "budget", "bridge", "school", "contract", "road", "system", "law")
        text = " ".join(f"The council wants to {verb} the {noun}." for noun in nouns)
        start_time = time.perf_counter()
        self.client.post("/v1/documents", json={"text": text, "lang": "en"}).raise_for_status()
        return verb, start_time

    def measure_delays(self):
        """Time probes from their POST to the `added` event."""
        send_times: dict[str, float] = {}
        deadline = time.monotonic() + self.seconds
        with Subscriber(self.url, "kind=added&frame=np&pos=verb") as subscriber:
            while time.monotonic() < deadline or len(send_times) < 2:
                send_times.update([self.post_probe()])
                time.sleep(PROBE_INTERVAL_SECONDS)
            wait_until(
                lambda: send_times.keys() <= {e.data["lemma"] for e in subscriber.events}, 120
            )
        receive_times = {
            e.data["lemma"]: t for e, t in zip(subscriber.events, subscriber.times, strict=True)
        }
        return [receive_times[verb] - start_time for verb, start_time in send_times.items()]

    @contextmanager
    def generate_load(self, rate):
        """Post live news at `rate` words per second or, if it is None, keep the workers busy."""
        stop = threading.Event()

        def post_news():
            start_time, word_count = time.monotonic(), 0
            with create_client(self.url) as client:
                while not stop.wait(
                    start_time + word_count / rate - time.monotonic() if rate else 0
                ):
                    if not rate and client.get("/v1/status").json()["backlog"] > 20:
                        time.sleep(0.05)
                        continue
                    texts = list(itertools.islice(self._news, 10))
                    client.post("/v1/documents", json=[{"text": text} for text in texts])
                    word_count += sum(text.count(" ") + 1 for text in texts)

        thread = threading.Thread(target=post_news)
        thread.start()
        start_time, start_count = time.monotonic(), self.count_words()
        try:
            yield lambda: (self.count_words() - start_count) / (time.monotonic() - start_time)
        finally:
            stop.set()
            thread.join()
        wait_until(lambda: not self.get_status()["backlog"], 300)

    def get_worker_cpu_seconds(self):
        return sum(sum(child.cpu_times()[:2]) for child in self.server.children())

    def measure_latency(self):
        with self.generate_load(None):
            time.sleep(2)  # The workers' caches fill.
        word_count, cpu = self.count_words(), self.get_worker_cpu_seconds()
        with self.generate_load(None) as get_rate:
            time.sleep(self.seconds / 2)
            full_rate = get_rate()
        cpu_speed = (self.count_words() - word_count) / (self.get_worker_cpu_seconds() - cpu)
        note = f"words per second; {cpu_speed / 1000:.0f} k per CPU second of the workers"
        self.report_metric("full load", full_rate / 1000, "k", note=note)
        with self.generate_load(full_rate / 2) as get_rate:
            delays = self.measure_delays()
            share = get_rate() / full_rate
        note = f"median {statistics.median(delays):.2f}, {len(delays)} probes, load {share:.0%}"
        self.report_metric("POST to event at half load, p95", compute_p95(delays), "s", 1, note)

    def measure_fan_out(self):
        """Time events to many unfiltered subscribers, while one that never reads is connected."""
        with ExitStack() as stack, selectors.DefaultSelector() as selector:
            stack.enter_context(open_connection(self.url, "/v1/events?since=0", buffer=2048))
            for _ in range(SUBSCRIBER_COUNT):
                connection = stack.enter_context(open_connection(self.url, "/v1/events"))
                selector.register(connection, selectors.EVENT_READ)
            wait_until(lambda: self.get_status()["subscribers"] == SUBSCRIBER_COUNT + 1)
            delays = [self.time_delivery(selector) for _ in range(20)]
            resident = self.server.memory_info().rss / 1e6
        note = f"median {statistics.median(delays):.2f}, server {resident:.0f} MB"
        name = f"POST to all {SUBSCRIBER_COUNT}, one more stalled, p95"
        self.report_metric(name, compute_p95(delays), "s", 1, note)

    def time_delivery(self, selector):
        verb, start_time = self.post_probe()
        buffers = dict.fromkeys(selector.get_map(), b"")
        while buffers:
            assert time.perf_counter() < start_time + 120, f"{len(buffers)} lack {verb!r}."
            for key, _ in selector.select(1):
                received = key.fileobj.recv(1 << 20)
                assert received, "The server has dropped a subscriber."
                if key.fd in buffers:
                    buffers[key.fd] = buffers[key.fd][-20:] + received
                    if verb.encode() in buffers[key.fd]:
                        del buffers[key.fd]
        return time.perf_counter() - start_time


def generate_unseen_news():
    """Yield the stored articles with a word added to each sentence, so that they count again."""
    for word in ("again", "too", "anyway", "instead"):
        for record in itertools.chain.from_iterable(map(iter_records, NEWS_NAMES)):
            yield re.sub(r"(?<=[a-z]{4})(?=[.?!][\"”]?(\s|$))", f" {word}", record["text"])


PARTS = {
    "lookups": ServingBenchmark.measure_lookups,
    "exports": ServingBenchmark.measure_exports,
    "latency": ServingBenchmark.measure_latency,
    "subscribers": ServingBenchmark.measure_fan_out,
}


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="a directory to keep the store in")
    parser.add_argument("--seconds", type=float, default=15, help="of probing under load")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * SUBSCRIBER_COUNT), hard))
    with TemporaryDirectory() as root, Framelex(Path(root) / "copy") as framelex:
        store_directory = options.store or Path(root) / "store"
        if not store_directory.exists():
            partial_directory = store_directory.with_name(f"{store_directory.name}.part")
            news_paths = map(get_news_path, NEWS_NAMES)
            framelex.run_command("feed", *news_paths, "--data", partial_directory, timeout=7200)
            partial_directory.rename(store_directory)
        shutil.copytree(
            store_directory, framelex.data_directory, ignore=shutil.ignore_patterns("*.sock")
        )
        process, url = framelex.start_service()
        with (
            create_client(url) as client,
            open_store(StoreConfig(framelex.data_directory)) as store,
        ):
            wait_until_published(store)  # A store from another release is reclassified.
            benchmark = ServingBenchmark(url, client, psutil.Process(process.pid), options.seconds)
            status = benchmark.get_status()
            print("{words:,} words, {entries:,} entries, {workers} workers".format(**status))
            memory = store.redis.info("memory")
            note = f"resident {memory['used_memory_rss'] / 1e6:.0f}"
            benchmark.report_metric("Redis", memory["used_memory"] / 1e6, "MB", 250, note)
            for part in options.only:
                PARTS[part](benchmark)
    sys.exit(f"Missed: {'; '.join(benchmark.missed_targets)}" if benchmark.missed_targets else 0)


if __name__ == "__main__":
    run_benchmark()
