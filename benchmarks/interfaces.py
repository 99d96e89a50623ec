"""Time every command, endpoint and dashboard view on a small store and one ten times larger.

The stores hold the `-more` news, on which nothing was tuned. Each operation is timed once.
"""

import shutil
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.corpus import DATA_DIRECTORY, iter_records
from benchmarks.measuring import measure_wall_seconds
from counters.model.export_formats import EXPORT_FORMATS
from tests.harness import Framelex, write_jsonl

SENTENCE = "Many towns rely on volunteers."
DOCUMENT = {"text": SENTENCE}
COMMANDS: list[list] = [
    ["status"],
    ["show", "warten"],
    ["show", "say", "--candidates"],
    ["analyze", SENTENCE],
    ["compare", "accuse"],
    ["evaluate", DATA_DIRECTORY / "gold-en.tsv"],
    ["trends"],
    ["doctor"],
    ["failed", "list"],
    ["feeds", "list"],
    *(["export", "--format", name, "--output", "/dev/null"] for name in EXPORT_FORMATS),
    ["export", "--candidates", "--output", "/dev/null"],
]
ENDPOINTS = [
    *("/v1/lexicon/de/warten", "/v1/lexicon/en/say", "/v1/lexicon/en/say/examples"),
    *("/v1/search?q=re", "/v1/entries?frame=pp:on", "/v1/frames", "/v1/snapshot"),
    *("/v1/compare?lang=en&a=rely&b=depend", "/v1/methods/compare?lemma=accuse"),
    *("/v1/trends?lang=en", "/v1/export", "/v1/status", "/v1/activity", "/v1/sources"),
    *("/v1/feeds", "/metrics", "/readyz"),
]
VIEWS = [
    *("", "search?q=re", "entry/de/warten", "entry/en/say", "frames?frame=pp:auf:acc"),
    *("compare?lang=en&a=rely&b=depend", "trends?lang=de", "methods?lemma=rely"),
    *(f"try?text={SENTENCE}", "sources", "export", "api"),
]


def time_operations(directory, step):
    records = [r for n in ("en-more", "de-more") for r in islice(iter_records(n), 0, None, step)]
    backup_path = directory / "backup"
    news_path = write_jsonl(directory / "news.jsonl", records)
    with Framelex(directory / "data") as framelex:
        yield "feed", measure_wall_seconds(framelex.run_command, "feed", news_path)
        yield "status, with Redis to start", measure_wall_seconds(framelex.run_command, "status")
        print(f"{framelex.get_status()['words']:,} words", flush=True)
        server, url = framelex.start_service()
        for command in COMMANDS:
            name = " ".join(map(str, command)).split(" /")[0]
            yield name, measure_wall_seconds(framelex.run_command, *command)
        yield "backup", measure_wall_seconds(framelex.run_command, "backup", backup_path)
        hooks = {"response": [httpx.Response.raise_for_status]}
        with httpx.Client(base_url=url, timeout=120, trust_env=False, event_hooks=hooks) as client:
            for path in ENDPOINTS:
                yield f"GET {path}", measure_wall_seconds(client.get, path)
            for path in ("/v1/documents", "/v1/analyze"):
                yield f"POST {path}", measure_wall_seconds(client.post, path, json=DOCUMENT)
        yield from time_views(url)
        server.terminate()
        server.wait()
        yield "restore", measure_wall_seconds(framelex.run_command, "restore", backup_path, "--yes")


def time_views(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def load_view(page, view):
            page.goto(f"{url}/#/{view}")
            page.wait_for_selector("main:not([aria-busy]) h1")

        for view in VIEWS:
            with browser.new_page() as page:
                yield f"#/{view}", measure_wall_seconds(load_view, page, view)


def run_benchmark():
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        small_timings = dict(time_operations(Path(small), step=10))
        for name, large_seconds in dict(time_operations(Path(large), step=1)).items():
            print(f"{name:48} {small_timings[name]:7.3f} s {large_seconds:7.3f} s")


if __name__ == "__main__":
    run_benchmark()
