"""Poll 500 local feeds through `framelex serve`, and measure how much they delay other text."""

import argparse
import itertools
import json
import statistics
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from counters.jobs.status import get_status
from counters.store.connection import Store
from stream.sources.feeds.repositories.registry import FeedRepository
from stream.text.splitting import split_sentences
from tests.harness import SAMPLE_DIRECTORY, Framelex, RedisServer, wait_until
from tests.sources.feeds.site import Response, Site, build_item, build_rss

ITEM_COUNT = 20
STALLED_HOST_COUNT = 5
PROBE_COUNT = 12
"""Per phase. Each probe consumes one of VERBS, which the feeds do not contain."""
VERBS = """admire amuse annoy appease assist avoid betray bribe convince deceive defend
    describe disperse distract divide educate encourage entertain evacuate examine frustrate greet
    identify impress inform inspire intimidate isolate motivate observe organize persuade protect
    punish reassure redirect remove restrain satisfy supervise surround""".split()  # noqa: SIM905
MAX_SLOWDOWN = 10
"""The maximum ratio of the median latency of a new entry during a round to that when idle."""


def generate_items():
    """Yield distinct items, each with a headline and two sentences."""
    lines = (SAMPLE_DIRECTORY / "en.jsonl").read_text("utf-8").splitlines()
    sentences = [s for line in lines for s in split_sentences(json.loads(line)["text"], "en")]
    numbered = (f"{s[:-1]} in district {n}." for n, s in enumerate(itertools.cycle(sentences)))
    for number, (title, *body) in enumerate(zip(numbered, numbered, numbered, strict=True)):
        date = f"Tue, 15 Oct 2024 07:{number % 60:02}:00 GMT"
        yield build_item(
            f"<p>{' '.join(body)}</p>", title=title[:-1], link=f"/{number}", pubDate=date
        )


class Probe:
    """Times a document from its POST until its verb is a new entry in the published lexicon.

    A higher count would not work: while text is queued, counts are published infrequently.
    """

    def __init__(self, client):
        self._client, self.sent_count = client, 0

    def __call__(self):
        verb = VERBS[self.sent_count]
        self.sent_count += 1
        text = " ".join(f"In ward {n}, the officials had to {verb} the crowds." for n in range(12))
        start_time = time.monotonic()
        self._client.post("/v1/documents", json={"text": text}).raise_for_status()
        while not self._client.get(f"/v1/lexicon/en/{verb}?examples=0").is_success:
            assert time.monotonic() < start_time + 60, f"No entry for {verb!r} was published."
            time.sleep(0.02)
        return time.monotonic() - start_time


def get_polling_cpu_seconds(server):
    """Return the CPU seconds of the server and its parsing processes, without the workers."""
    parent, seconds = psutil.Process(server.pid), 0
    for process in [parent, *parent.children()]:
        with suppress(psutil.Error):
            if process is parent or "anyio.to_process" in process.cmdline():
                seconds += sum(process.cpu_times()[:2])
    return seconds


def measure_round(name, schedule_feeds, feeds, server, probe):
    """Return the delays of the probes that were sent during the round."""
    start_time, cpu_seconds = time.time(), get_polling_cpu_seconds(server)
    delays: list[float] = []
    feed_ids = {feed.id for feed in schedule_feeds()}
    while True:
        poll_times = [feed.last_success or 0 for feed in feeds.list_feeds() if feed.id in feed_ids]
        progress = sum(poll_time > start_time for poll_time in poll_times) / len(poll_times)
        if progress == 1 and delays:
            break
        if progress > len(delays) / PROBE_COUNT:  # Spread the probes over the round.
            delays.append(probe())
        time.sleep(0.25)
        assert time.time() < start_time + 600, "Some feeds were not polled within 600 s."
    cpu_seconds = get_polling_cpu_seconds(server) - cpu_seconds
    seconds = max(poll_times) - start_time
    print(f"{name}: {seconds:.1f} s, {cpu_seconds:.1f} CPU s; {format_delays(delays)}")
    return delays


def format_delays(delays):
    median = statistics.median(delays)
    return f"a new entry took {median:.2f} s (median), {max(delays):.2f} s (worst)"


def measure_slowdown(stack, feed_count, host_count):
    directory = Path(stack.enter_context(TemporaryDirectory()))
    redis_server = stack.enter_context(RedisServer(directory))
    sites = [stack.enter_context(closing(Site())) for _ in range(host_count + STALLED_HOST_COUNT)]
    framelex = Framelex(directory, FRAMELEX_REDIS=redis_server.url, no_proxy="*")
    stack.enter_context(framelex)
    server, url = framelex.start_service()
    probe = Probe(stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=60)))
    store = Store(redis_server.url)
    feeds, items, urls = FeedRepository(store.redis, store.prefix), generate_items(), []
    for number in range(feed_count):
        feed_xml, site = build_rss(*itertools.islice(items, ITEM_COUNT)), sites[number % host_count]
        response = Response(feed_xml, headers={"ETag": '"1"'}, delay=0.05)
        urls.append(site.add_route(f"/{number}", response, Response(status=304, delay=0.05)))

    idle_delays = [probe() for _ in range(2 + PROBE_COUNT)][2:]
    print(f"idle: {format_delays(idle_delays)}")
    for site in sites[host_count:]:
        feeds.add_feed(site.add_route("/rss", Response(build_rss("Never ends."), drip=5)))
    name = f"{feed_count} feeds of {ITEM_COUNT} new items on {host_count} hosts"
    busy_delays = measure_round(
        name, lambda: [feeds.add_feed(u) for u in urls], feeds, server, probe
    )
    wait_until(lambda: get_status(store)["documents"] == feed_count * ITEM_COUNT + probe.sent_count)
    measure_round(
        "unchanged (304)", lambda: [feeds.resume_feed(u) for u in urls], feeds, server, probe
    )

    assert sum(len(site.requests) for site in sites[:host_count]) == 2 * feed_count
    assert max(site.max_active_count for site in sites) == 1
    print(f"{get_status(store)['words']:,} words counted; each feed was requested once per round")
    return statistics.median(busy_delays) / statistics.median(idle_delays)


def run_benchmark():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=500)
    parser.add_argument("--hosts", type=int, default=50)
    options = parser.parse_args()
    with ExitStack() as stack:
        slowdown = measure_slowdown(stack, options.feeds, options.hosts)
    print(f"median delay in a round: {slowdown:.1f} times idle (target: at most {MAX_SLOWDOWN})")
    sys.exit(slowdown > MAX_SLOWDOWN)


if __name__ == "__main__":
    run_benchmark()
