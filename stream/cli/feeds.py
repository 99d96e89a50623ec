"""`framelex feeds`: the live sources that `serve` polls."""

import re
import sys
import time
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from typer import Argument, BadParameter, Option, Typer

from framelex.errors import FramelexError
from stream.app.formatting import format_count
from stream.cli.options import ENVIRONMENT, Json, Lang, with_store_options
from stream.cli.terminal import print_json, print_message, print_table, sanitize_text
from stream.runtime.settings import StoreConfig

if TYPE_CHECKING:
    from stream.app.feeds import Feed, FeedAction

app = Typer(help="Manage the RSS, Atom and JSON feeds that `serve` polls.", no_args_is_help=True)

_UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def parse_duration(duration: str) -> float:
    """Return the value of `--every` in seconds.

    >>> parse_duration("15m"), parse_duration("90")
    (900.0, 90.0)
    """
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([dhms]?)", duration.strip().lower())):
        raise BadParameter(f"{duration!r} is not a duration. Write it as 90s, 15m, 2h or 1d.")
    return float(match[1]) * _UNIT_SECONDS[match[2] or "s"]


Every = Annotated[
    float | None,
    Option(help="The polling interval.", parser=parse_duration, metavar="TIME", show_default="15m"),
]
FullText = Annotated[
    bool | None,
    Option(help="Fetch the article that each item links to.", show_default="no-full-text"),
]
FeedNames = Annotated[list[str], Argument(help="Ids or addresses, or `all`.", metavar="FEED...")]


@app.command("add", context_settings=ENVIRONMENT)
@with_store_options
def add_feeds(
    store_config: StoreConfig,
    urls: Annotated[list[str], Argument(metavar="URL...")],
    full_text: FullText = None,
    every: Every = None,
    lang: Lang = "",
) -> None:
    """Add feeds, or change the options of ones already added."""
    from stream.app import feeds

    for feed in feeds.add_feeds(store_config, urls, full_text=full_text, interval=every, lang=lang):
        text = "with" if feed.full_text else "without"
        interval = _format_duration(feed.interval)
        schedule = "paused" if feed.paused else f"polled every {interval} by `serve`"
        print_message(f"Feed {feed.id}: {feed.address}, {schedule}, {text} full text.")


@app.command("import", context_settings=ENVIRONMENT)
@with_store_options
def import_feeds(
    store_config: StoreConfig,
    file: Annotated[Path | None, Argument(help="An OPML file, or - for stdin.")] = None,
    starter: Annotated[
        bool, Option("--starter", help="Add our list of English and German news feeds.")
    ] = False,
    full_text: FullText = None,
    every: Every = None,
) -> None:
    """Add the feeds of an OPML file, or the starter list."""
    from stream.app import feeds

    if starter == bool(file):
        raise BadParameter("Give either an OPML file or --starter.")
    with _open_input(file) if file else nullcontext() as opml:
        result = feeds.import_feeds(store_config, opml, full_text=full_text, interval=every)
    for error in result.errors:
        print_message(f"Skipped: {error}")
    added = format_count(result.added_count, "feed")
    print_message(f"Added {added} for `serve` to poll; {result.existing_count} already there.")
    if result.errors:
        raise FramelexError(f"Skipped {format_count(len(result.errors), 'feed')}, named above.")


@app.command("list", context_settings=ENVIRONMENT)
@with_store_options
def list_feeds(store_config: StoreConfig, json: Json = False) -> None:
    """Show the feeds and their health."""
    from stream.app import feeds
    from stream.app.store import open_store_or_empty

    with open_store_or_empty(store_config) as store:
        all_feeds = feeds.list_feeds(store)
    if json:
        print_json([asdict(feed) | {"state": feed.state} for feed in all_feeds])
    elif all_feeds:
        header = ("id", "state", "items", "last success", "next poll", "text", "address")
        print_table(header, map(_format_row, all_feeds))
        for feed in all_feeds:
            if feed.last_error or feed.article_error:
                error = feed.last_error or f"Article at {feed.article_error}"
                print(sanitize_text(f"Feed {feed.id}: {error}"))
    else:
        print_message("No feeds yet. Run `framelex feeds add URL` or `feeds import --starter`.")


@app.command("pause", context_settings=ENVIRONMENT)
@with_store_options
def pause_feeds(store_config: StoreConfig, names: FeedNames) -> None:
    """Stop polling feeds, but keep them."""
    _change_feeds(store_config, names, "pause")


@app.command("resume", context_settings=ENVIRONMENT)
@with_store_options
def resume_feeds(store_config: StoreConfig, names: FeedNames) -> None:
    """Poll paused or failing feeds now, and from then on."""
    _change_feeds(store_config, names, "resume")


@app.command("remove", context_settings=ENVIRONMENT)
@with_store_options
def remove_feeds(store_config: StoreConfig, names: FeedNames) -> None:
    """Remove feeds. Their text stays counted."""
    _change_feeds(store_config, names, "remove")


def _change_feeds(store_config: StoreConfig, names: list[str], action: FeedAction) -> None:
    from stream.app.feeds import change_feeds

    for feed in change_feeds(store_config, names, action):
        print_message(f"Feed {feed.id} {action}d: {feed.address}")


def _open_input(path: Path) -> BinaryIO:
    try:
        return sys.stdin.buffer if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise FramelexError(f"Cannot read {path}: {error.strerror}.") from error


def _format_row(feed: Feed) -> tuple[object, ...]:
    now, due = time.time(), feed.next_poll
    success = f"{_format_duration(now - feed.last_success)} ago" if feed.last_success else "never"
    next_poll = "-" if due is None else f"in {_format_duration(due - now)}" if due > now else "due"
    items = f"{feed.items:,}" + (f" +{feed.waiting:,} waiting" if feed.waiting else "")
    text = "full" if feed.full_text else "feed"
    return feed.id, feed.state, items, success, next_poll, text, feed.address


def _format_duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNIT_SECONDS.items() if seconds >= 2 * size), "s")
    return f"{max(seconds, 0) / _UNIT_SECONDS[unit]:.0f}{unit}"
