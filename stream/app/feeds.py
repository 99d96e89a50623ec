"""List and manage the feeds that `serve` polls."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, Literal, NamedTuple

from framelex.errors import FramelexError
from stream.app.store import open_for_writing
from stream.app.store_handle import StoreHandle
from stream.runtime.settings import StoreConfig
from stream.sources.feeds.opml import MAX_OPML_BYTES, STARTER_OPML_PATH, parse_opml
from stream.sources.feeds.repositories.registry import Feed as Feed
from stream.sources.feeds.urls import validate_url

type FeedAction = Literal["pause", "resume", "remove"]


class ImportResult(NamedTuple):
    added_count: int
    existing_count: int
    errors: list[FramelexError]
    """One for each invalid URL."""


def list_feeds(store: StoreHandle, *, failing_first: bool = False) -> list[Feed]:
    feeds = store.feeds.list_feeds()
    return sorted(feeds, key=lambda feed: failing_first and feed.state != "failing")


def add_feeds(
    store_config: StoreConfig,
    addresses: Sequence[str],
    *,
    full_text: bool | None,
    interval: float | None,
    lang: str,
) -> Iterator[Feed]:
    """Add feeds, or set the given options of existing ones. One invalid URL prevents all."""
    urls = [validate_url(address) for address in addresses]
    with open_for_writing(store_config) as store:
        for url in urls:
            yield store.feeds.add_feed(
                url, full_text=full_text, interval=interval, lang=lang or None
            )


def import_feeds(
    store_config: StoreConfig,
    opml: BinaryIO | None,
    *,
    full_text: bool | None,
    interval: float | None,
) -> ImportResult:
    """Add the valid feeds of `opml` or, if it is None, of the starter list."""
    valid_feeds, errors = [], []
    for outline in parse_opml(
        opml.read(MAX_OPML_BYTES + 1) if opml else STARTER_OPML_PATH.read_bytes()
    ):
        try:
            valid_feeds.append((validate_url(outline.address), outline.lang or None))
        except FramelexError as error:
            errors.append(error)
    with open_for_writing(store_config) as store:
        previous_count = len(store.feeds.list_feeds())
        for url, lang in valid_feeds:
            store.feeds.add_feed(url, full_text=full_text, interval=interval, lang=lang)
        added_count = len(store.feeds.list_feeds()) - previous_count
    return ImportResult(added_count, len(valid_feeds) - added_count, errors)


def change_feeds(store_config: StoreConfig, names: list[str], action: FeedAction) -> Iterator[Feed]:
    """Apply `action` to feeds, named by id, URL or `all`. One unknown name prevents all."""
    with open_for_writing(store_config, existing=True) as store:
        actions = {
            "pause": store.feeds.pause_feed,
            "resume": store.feeds.resume_feed,
            "remove": store.feeds.remove_feed,
        }
        feeds = store.feeds.list_feeds() if names == ["all"] else map(store.feeds.find_feed, names)
        for feed in dict.fromkeys(feeds):
            actions[action](feed.id)
            yield feed
