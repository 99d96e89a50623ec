"""End-to-end tests of the dashboard in Chromium."""

import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from counters.counting import commit
from counters.jobs import backlog
from counters.jobs.status import get_status
from counters.model.cue import Cue, SentenceCues
from counters.model.days import get_day
from counters.model.sentences import Origin, SentenceBatch
from stream.sources.feeds.repositories.registry import FeedRepository
from tests.counters.synthetic_cues import count_uses, create_uses, flush_filter
from tests.harness import wait_until
from tests.sources.feeds.site import Response, Site
from tests.web.clients import serve_without_workers

EXPECTED_TEXT_BY_ROUTE = {
    "/": "Drawn from",
    "/search?q=re": "refuse to do sth",
    "/entry/de/warten": "warten auf + Akk",
    "/entry/en/zzz": "has not been seen",
    "/frames": "infinitive",
    "/frames?frame=auf+%2B+Akk&pos=verb": "sich freuen auf + Akk",
    "/compare?lang=en&a=rely&b=wait": "wait for sth",
    "/compare?lang=en&a=rely&b=zzz": "nothing for 'zzz'",
    "/trends": "frames tested",
    "/trends?later=soon": "is not a period",
    "/methods?lemma=rely": "✓",
    "/try?text=The+old+mill+relies+on+the+river.": "rely on sth",
    "/sources": "framelex sample text",
    "/sources?method=manning": "framelex sample text",
    "/export": "TEI Lex-0",
    "/api": "/v1/lexicon/{lang}/{lemma}",
    "/constructor": "No such page",
}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not any(map(shutil.which, names)) and os.geteuid() == 0 and shutil.which("apt-get"):
        # A minimal container also lacks the shared libraries that a downloaded browser needs.
        subprocess.run("apt-get update -qq && apt-get install -y -qq chromium", shell=True)
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "chromium"], check_request_host=True
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """Open pages; fail on a script error, a CSP violation, an external request or HTTP 422."""
    errors, contexts = [], []

    def check_request_host(request):
        if urlsplit(request.url).hostname != "127.0.0.1":
            errors.append(request.url)

    def create_page(url, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.on("request", check_request_host)
        page.on("response", lambda response: response.status == 422 and errors.append(response.url))
        page.goto(url)
        return page

    yield create_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_renders_from_its_url_without_overflow(open_page, demo, width, scheme):
    page = open_page(demo, viewport={"width": width, "height": 800}, color_scheme=scheme)
    for path, text in EXPECTED_TEXT_BY_ROUTE.items():
        page.goto(f"{demo}/#{path}")
        expect(page.locator("main:not([aria-busy])")).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert not any(word in page.inner_text("main") for word in ("undefined", "NaN", "[object"))
    background = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert (int(background.removeprefix("rgb(").partition(",")[0]) < 60) == (scheme == "dark")


def test_entry_is_accessible_by_keyboard(open_page, demo):
    page = open_page(f"{demo}/docs")
    expect(page.locator("h1")).to_have_text("API")
    page.keyboard.press("/")
    page.keyboard.type("wart")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_title("warten · framelex")
    expect(page.locator(".sense .example")).to_have_count(3)
    expect(page.locator(".sense mark").first).to_contain_text("wart")
    for _ in range(10):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == "More examples":
            break
    page.keyboard.press("Enter")
    expect(page.locator(".sense .example").nth(3)).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("relied\n")
    expect(page.locator("h1")).to_have_text("rely")
    page.go_back()
    expect(page.locator("h1")).to_have_text("warten")


def test_method_selection_persists_and_gold_table_is_scored(open_page, demo):
    page = open_page(f"{demo}/#/entry/en/rely")
    page.get_by_role("combobox", name="Method").select_option("manning")
    expect(page.locator(".headword")).to_contain_text("Manning")
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.suggested_filename.startswith("framelex-manning-")
    page.get_by_role("link", name="Methods").click()
    table = {"name": "gold.csv", "mimeType": "text/csv", "buffer": b"lemma,frame\nrely,pp:on\n"}
    page.locator("input[type=file]").set_input_files(table)
    expect(page.get_by_role("row").filter(has_text="100.0")).to_have_count(2)


def test_overview_handles_empty_state_changes_pause_and_reconnection(open_page, framelex, store):
    options = "--redis", store.url, "--token", "sesame"
    process, url = serve_without_workers(framelex, *options)
    page = open_page(url, http_credentials={"username": "", "password": "sesame"})
    changes = page.locator(".changes")

    def establish_entry(lemma):
        count_uses(store, create_uses(lemma, "np", 8))
        flush_filter(store)

    expect(page.get_by_text("The lexicon is empty.")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("No worker is running")
    establish_entry("first")
    expect(changes.get_by_text("first")).to_be_visible()
    expect(page.get_by_text("The lexicon is empty.")).to_be_hidden()
    expect(page.locator(".chart .current-value").first).to_have_text("1")

    page.get_by_role("button", name="Pause").click()
    establish_entry("second")
    resume = page.get_by_role("button", name="Resume (")
    expect(resume).to_be_visible()
    expect(changes).not_to_contain_text("second")
    resume.click()
    expect(changes).to_contain_text("second")

    process.terminate()
    assert process.wait(10) == 0
    expect(page.get_by_role("alert")).to_contain_text("connection to the server is lost")
    establish_entry("third")
    serve_without_workers(framelex, *options, port=urlsplit(url).port)
    expect(changes).to_contain_text("third")
    expect(page.get_by_role("alert")).not_to_contain_text("lost")


def test_entry_updates_live_and_trends_are_listed(open_page, server_url, store):
    old_day, new_day = get_day(1.55e9), get_day(1.6e9)
    count_uses(
        store,
        create_uses("mask", "np", 8, old_day)
        + create_uses("see", "np", 200, old_day)
        + create_uses("mask", "that", 1),
    )
    flush_filter(store)
    page = open_page(f"{server_url}/#/entry/en/mask")
    expect(page.locator(".evidence")).to_contain_text("8 of 9 uses")
    expect(page.locator(".candidates")).to_contain_text("too seldom")
    count_uses(store, create_uses("mask", "np", 100, new_day))
    flush_filter(store)
    expect(page.locator(".evidence")).to_contain_text("108 of 109 uses")
    expect(page.locator(".history rect")).to_have_count(2)
    page.get_by_role("link", name="Trends").click()
    expect(page.locator("section", has_text="Rising")).to_contain_text("mask sb/sth")
    expect(page.locator("section", has_text="Falling")).to_contain_text("see sb/sth")


def test_markup_in_news_text_is_escaped(open_page, server_url, store):
    markup = "<img src=x><b>bold</b>"
    texts = [f"😀 cite {markup} {number}." for number in range(8)]
    origin = Origin(1, 0, markup, "javascript:void(0)", markup)
    message = SentenceBatch("test/text/0", "live", "default", "en", texts, [0] * 8, [origin])
    backlog.split_message(store, "test/text", "live", [(message.id, 1)], sources={markup: 1})
    cue = Cue("cite", "verb", "np", "cite", ((2, 6),), (("np", markup),))
    commit.commit_batch(store, message, [SentenceCues([cue])] * 8, {})
    flush_filter(store)
    page = open_page(f"{server_url}/#/entry/en/cite")
    for selector in (".example > span", "cite", ".fillers"):
        expect(page.locator(selector).first).to_contain_text(markup)
    expect(page.locator("mark").first).to_have_text("cite")
    expect(page.locator("main img, cite a")).to_have_count(0)

    site, feeds = Site(), FeedRepository(store.redis, store.prefix)
    try:
        feeds.add_feed(site.add_route("/rss", Response("", 503)))
        wait_until(lambda: feeds.list_feeds()[0].state == "failing")
    finally:
        site.close()
    page.get_by_role("link", name="Sources").click()
    expect(page.get_by_role("row").filter(has_text="failing")).to_contain_text("503")
    expect(page.locator(".ranking")).to_contain_text(markup)
    expect(page.locator("main img")).to_have_count(0)


def test_cross_origin_page_cannot_post_or_read(open_page, server_url, store):
    site = Site()
    try:
        page = open_page(
            site.add_route("/", Response("<p>News</p>", headers={"Content-Type": "text/html"}))
        )
        statuses = page.evaluate(
            """async (url) => (await Promise.allSettled([
                fetch(`${url}/v1/documents`,
                      {method: "POST", mode: "no-cors", body: '{"text": "It rained."}'}),
                fetch(`${url}/v1/status`),
            ])).map(({status}) => status)""",
            server_url,
        )
        metrics = page.request.get(f"{server_url}/metrics").text()
    finally:
        site.close()
    assert statuses == ["rejected", "rejected"]
    assert 'framelex_http_request_seconds_count{route="other",status="403"} 2.0' in metrics
    assert get_status(store)["backlog"] == 0
