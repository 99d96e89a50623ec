"""`framelex watch`."""

from contextlib import suppress
from typing import Annotated

from typer import BadParameter, Option

from counters.model.cue import WORD_CLASSES
from counters.model.cursors import parse_cursor
from counters.model.entry_filter import CHANGE_KINDS
from framelex import Change
from stream.cli.options import Json, Langs, Methods, with_store_options
from stream.cli.terminal import print_json, print_message, sanitize_text
from stream.runtime.settings import StoreConfig


@with_store_options
def watch_lexicon(
    store_config: StoreConfig,
    since: Annotated[
        str, Option(help="Start after this cursor; 0 is the oldest change kept.", metavar="ID")
    ] = "",
    snapshot: Annotated[
        bool, Option("--snapshot", help="Print the lexicon first, and after each reset.")
    ] = False,
    lang: Langs = None,
    lemma: Annotated[list[str] | None, Option(help="Only this lemma; repeatable.")] = None,
    pos: Annotated[list[str] | None, Option(help="Only verb, noun or adj; repeatable.")] = None,
    frame: Annotated[list[str] | None, Option(help="Only this frame or slot; repeatable.")] = None,
    kind: Annotated[
        list[str] | None, Option(help="Only added, changed or removed; repeatable.")
    ] = None,
    method: Methods = None,
    json: Json = False,
) -> None:
    """Print changes to the lexicon as they happen."""
    from stream.app.queries.arguments import create_filter, resolve_method
    from stream.app.queries.changes import ChangeBatch, watch_changes
    from stream.app.store import open_store

    for values, choices in ((kind, CHANGE_KINDS), (pos, WORD_CLASSES)):
        for value in set(values or ()).difference(choices):
            raise BadParameter(f"{value!r} is none of: {', '.join(choices)}.")
    if since not in ("", "0"):
        parse_cursor(since)
    with suppress(KeyboardInterrupt), open_store(store_config) as store:
        criteria = (values or () for values in (lang, lemma, pos, frame, kind))
        entry_filter = create_filter(method or [resolve_method(store)], *criteria)
        updates = watch_changes(store, entry_filter, since, snapshot=snapshot)
        for index, update in enumerate(updates):
            if index == 0:
                print_message(f"Watching from {update.cursor}.")
            if isinstance(update, ChangeBatch):
                changes = update.changes
            else:
                # An opening snapshot needs no reset line.
                changes = [Change(update.cursor, "reset")] if index else []
                changes += [Change(update.cursor, "added", entry) for entry in update.entries or ()]
            for change in changes:
                if json:
                    print_json(change.to_dict())
                else:
                    print(sanitize_text(_format_change(change)), flush=True)


def _format_change(change: Change) -> str:
    if not (entry := change.entry):
        return f"{change.id} reset   Changes were missed: take a new snapshot."
    name = f"{entry.lang} {entry.pos:4} {entry.lemma}  [{entry.frame}]"
    stats = f"{entry.count:,} of {entry.total:,}, p = {entry.p_value:.1e}"
    return f"{change.id} {change.kind:7} {name}  {entry.wording}: {stats}"
