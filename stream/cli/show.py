"""`framelex show`."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from counters.model.methods import DEFAULT_METHOD
from framelex import Entry
from stream.app.formatting import format_count
from stream.cli.options import Json, Langs, Method, with_store_options
from stream.cli.terminal import create_console, print_json, sanitize_text
from stream.runtime.settings import StoreConfig

if TYPE_CHECKING:
    from rich.text import Text

_MAX_FILLERS = 6
_MAX_FALLBACK_CANDIDATES = 8


@with_store_options
def show_lemma(
    lemma: Annotated[list[str], Argument(help="A lemma, or an inflected form of one.")],
    store_config: StoreConfig,
    lang: Langs = None,
    method: Method = DEFAULT_METHOD,
    candidates: Annotated[
        bool, Option("--candidates", help="Also show the candidate frames, with reasons.")
    ] = False,
    examples: Annotated[int, Option(min=0, help="Examples for each frame.")] = 3,
    json: Json = False,
) -> None:
    """Print a lemma's entries."""
    from stream.app.queries.lookup import LemmaNotFoundError, LookupRequest, lookup_word
    from stream.app.store import open_store

    request = LookupRequest(" ".join(lemma), method, lang or (), include_candidates=candidates)
    with open_store(store_config, existing=True) as store:
        try:
            entries, limit = lookup_word(store, request, examples), None
        except LemmaNotFoundError:
            request = request._replace(include_candidates=True)
            entries, limit = lookup_word(store, request, examples), _MAX_FALLBACK_CANDIDATES
    if json:
        for entry in entries:
            print_json(entry.to_dict())
        return
    for _, group in groupby(entries, lambda entry: (entry.lang, entry.pos, entry.lemma)):
        create_console().print(_format_lemma(list(group)[:limit]))


def _format_lemma(entries: list[Entry]) -> Text:
    from rich.text import Text

    first = entries[0]
    text = Text.assemble(
        (sanitize_text(first.lemma), "bold underline"),
        f"  {first.pos}, {first.lang}, {format_count(first.total, 'use')}\n",
    )
    for entry in entries:
        text.append(f"\n  {sanitize_text(entry.wording)}", "bold")
        text.append(f"  [{sanitize_text(str(entry.frame))}]\n", "cyan")
        if entry.reason:
            text.append(f"    candidate: {sanitize_text(entry.reason)}\n", "yellow")
        text.append(f"    {_format_stats(entry)}\n")
        for slot, fillers in (entry.fillers or {}).items():
            words = ", ".join(filler.word for filler in fillers[:_MAX_FILLERS])
            text.append(sanitize_text(f"    {slot}: {words}") + "\n", "dim")
        for example in entry.examples or ():
            sentence = Text(sanitize_text(example.text))
            for start, end in example.spans:
                sentence.stylize("bold green", start, end)
            if credit := ", ".join(filter(None, (example.source, example.published))):
                sentence.append(sanitize_text(f" ({credit})"), "dim")
            text.append("    • ").append(sentence).append("\n")
    return text


def _format_stats(entry: Entry) -> str:
    low, high = entry.interval
    share = f"{entry.count:,} of {entry.total:,}, {entry.share:.0%} ({low:.0%} to {high:.0%})"
    p_value = f"p = {entry.p_value:.1e}" if entry.p_value else "p < 1e-300"
    documents = format_count(entry.documents or 0, "document")
    dates = " to ".join(dict.fromkeys(filter(None, (entry.first, entry.last))))
    return "; ".join(filter(None, (share, p_value, documents, dates)))
