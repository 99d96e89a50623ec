from itertools import pairwise

from framelex.errors import FramelexError
from stream.sources.feeds import articles, polls
from tests.harness import wait_until
from tests.sources.feeds.site import Response, build_item, build_page, build_redirect, build_rss

PARAGRAPHS = (
    "Residents of the island rely on the ferry, which has run twice a day since the bridge closed.",
    "The council accused the operator of neglect on Monday and called for an independent inquiry.",
    "A spokeswoman said that a second boat would arrive in spring, if the shipyard keeps its word.",
    "Until then, commuters have to put up with long queues at the harbour in the early morning.",
)
STORY = build_page(*PARAGRAPHS)


def add_teaser_feed(feeds, site, *links, **options):
    items = [build_item(f"Teaser {index}.", link=link) for index, link in enumerate(links)]
    return feeds.add_feed(
        site.add_route("/rss", build_rss(*items)), **{"full_text": True, **options}
    )


def wait_for_items(feeds, item_count):
    return wait_until(lambda: (feed := feeds.find_feed(1)).items == item_count and feed)


def test_the_article_replaces_the_teaser(feeds, site, start_poller):
    site.add_route("/story", STORY)
    teaser = build_item(
        "Residents of the […]", link="/story", pubDate="Tue, 15 Oct 2024 07:30:00 GMT"
    )
    feeds.add_feed(site.add_route("/rss", build_rss(teaser)), full_text=True)
    poller = start_poller(allow_private=True)
    feed = wait_for_items(feeds, 1)
    [document] = poller.documents
    assert all(paragraph in document.text for paragraph in PARAGRAPHS)
    assert "Imprint" not in document.text and "[…]" not in document.text
    assert (document.url, document.source) == (site.get_url("/story"), "Harbour Post")
    assert (document.published, feed.waiting, feed.article_error) == (1728977400, 0, "")


def test_articles_are_fetched_only_with_full_text(feeds, site, start_poller):
    add_teaser_feed(feeds, site, site.add_route("/story", STORY), full_text=False)
    poller = start_poller(allow_private=True)
    wait_for_items(feeds, 1)
    assert [request.path for request in site.requests] == ["/rss"]
    feeds.add_feed(site.get_url("/rss"), full_text=True)
    wait_for_items(feeds, 2)
    assert PARAGRAPHS[0] in poller.documents[1].text


def test_robots_txt_is_obeyed_also_after_a_redirect(feeds, site, create_site, start_poller):
    other = create_site()
    site.add_route("/robots.txt", "User-agent: *\nDisallow: /paid/\nDisallow: /*.print$\n")
    other.add_route("/robots.txt", "User-agent: *\nAllow: /\n\nUser-agent: Framelex\nDisallow: /\n")
    external = site.add_route("/away", build_redirect(other.add_route("/story", STORY)))
    disallowed = [
        site.add_route("/paid/story", STORY),
        site.add_route("/story.print", STORY),
        external,
    ]
    add_teaser_feed(feeds, site, *disallowed, site.add_route("/story", STORY))
    poller = start_poller(allow_private=True)
    assert wait_for_items(feeds, 4).articles_missed == 3
    assert sorted(r.path for r in site.requests) == ["/away", "/robots.txt", "/rss", "/story"]
    assert [request.path for request in other.requests] == ["/robots.txt"]
    assert poller.texts[1:] == ["Teaser 0.", "Teaser 1.", "Teaser 2."]


def test_no_article_is_fetched_while_robots_txt_fails(feeds, site, start_poller):
    site.add_route("/robots.txt", Response(status=503))
    add_teaser_feed(feeds, site, site.add_route("/story", STORY), interval=1)
    poller = start_poller(allow_private=True)
    assert "robots.txt" in wait_for_items(feeds, 1).article_error
    assert (poller.texts, site.get_requests("/story")) == (["Teaser 0."], [])
    assert len(site.get_requests("/robots.txt")) == articles.MAX_ATTEMPTS


def test_crawl_delay_and_retry_after_apply_to_the_whole_host(feeds, site, start_poller):
    site.add_route("/robots.txt", "User-agent: *\nCrawl-delay: 1.5\n")
    site.add_route("/story", Response(status=429, headers={"Retry-After": "2.5"}), STORY)
    add_teaser_feed(
        feeds, site, site.get_url("/story?id=1"), site.get_url("/story?id=2"), interval=1
    )
    start_poller(allow_private=True)
    assert wait_for_items(feeds, 2).articles_missed == 0
    first, second = (b.time - a.time for a, b in pairwise(site.get_requests("/story")))
    assert first >= 2.5 and second >= 1.5


def test_the_teaser_is_submitted_if_the_article_is_unavailable(feeds, site, start_poller):
    notice = build_page("We use cookies. Accept all cookies to continue.")
    pdf = Response(b"%PDF-1.7", headers={"Content-Type": "application/pdf"})
    add_teaser_feed(
        feeds,
        site,
        site.get_url("/gone"),
        site.add_route("/wall", notice),
        site.add_route("/p", pdf),
    )
    poller = start_poller(allow_private=True)
    assert wait_for_items(feeds, 3).articles_missed == 3
    assert poller.texts == ["Teaser 0.", "Teaser 1.", "Teaser 2."]


def test_queued_articles_survive_a_full_backlog_and_a_restart(feeds, site, start_poller):
    first = start_poller(allow_private=True)
    first.sink_error = FramelexError("The backlog is full.")
    add_teaser_feed(feeds, site, site.add_route("/story", STORY), interval=1)
    wait_until(lambda: "backlog" in feeds.find_feed(1).article_error)
    first.stop_polling()
    second = start_poller(allow_private=True)
    wait_for_items(feeds, 1)
    assert PARAGRAPHS[0] in second.texts[0]


def test_items_beyond_the_queue_limit_are_submitted_as_teasers(
    feeds, site, start_poller, monkeypatch
):
    monkeypatch.setattr(polls, "MAX_QUEUED_ARTICLES", 1)
    add_teaser_feed(feeds, site, *(site.add_route(f"/{index}", STORY) for index in range(3)))
    poller = start_poller(allow_private=True)
    wait_for_items(feeds, 3)
    assert poller.texts[1:] == ["Teaser 1.", "Teaser 2."]
