"""`framelex evaluate` and `framelex compare`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from counters.model.methods import DEFAULT_METHOD
from framelex import Entry, FramelexError
from stream.cli.options import Json, Langs, Method, Methods, with_store_options
from stream.cli.terminal import print_json, print_table, sanitize_text
from stream.runtime.settings import StoreConfig


@with_store_options
def evaluate_lexicon(
    gold: Annotated[Path, Argument(help="A table of lemmas and frames.")],
    store_config: StoreConfig,
    method: Method = DEFAULT_METHOD,
    errors: Annotated[
        bool, Option("--errors", help="List each board's wrong and missed items.")
    ] = False,
    lacking: Annotated[
        bool, Option("--lacking", help="List the lexicon's items that the table lacks.")
    ] = False,
    json: Json = False,
) -> None:
    """Score the lexicon against a dictionary of your own, and list what that dictionary lacks."""
    from stream.app.queries.evaluation import evaluate_method, write_lacking_items
    from stream.app.store import open_store

    gold_table = _read_file(gold)
    with open_store(store_config, existing=True) as store:
        result = evaluate_method(store, method, gold_table)
    if json:
        boards = [
            board.to_dict()
            | {"wrong": [item._asdict() for item in board.wrong]}
            | {"missed": [item._asdict() for item in board.missed]}
            for board in result.boards
        ]
        print_json({"boards": boards, "lacking": [item._asdict() for item in result.lacking]})
    elif lacking:
        write_lacking_items(result, sys.stdout)
    else:
        _print_scores(["board"], (board.to_dict() for board in result.boards))
        for board in result.boards if errors else ():
            for kind, items in (("not in the table", board.wrong), ("missed", board.missed)):
                names = "; ".join(f"{item.lemma} {item.item}" for item in items)
                print(sanitize_text(f"{board.name}, {kind}: {names}"))
        print(f"Items that the table lacks: {len(result.lacking):,}. --lacking lists them.")


@with_store_options
def show_comparison(
    store_config: StoreConfig,
    lemma: Annotated[list[str] | None, Argument(help="A lemma, or a form of one.")] = None,
    gold: Annotated[Path | None, Option(help="Score the methods against this table.")] = None,
    method: Methods = None,
    lang: Langs = None,
    json: Json = False,
) -> None:
    """Compare the methods, for a lemma or against a gold table."""
    from stream.app.queries.evaluation import compare_methods, score_methods
    from stream.app.store import open_store

    if bool(lemma) == bool(gold):
        raise BadParameter("Give either a lemma or --gold.")
    with open_store(store_config, existing=True) as store:
        if gold:
            rows = score_methods(store, method or (), _read_file(gold)).scores
        else:
            word = " ".join(lemma or ())
            methods, frames = compare_methods(store, method or (), word, lang or ())
            rows = [frame.to_dict() for frame in frames]
    if not rows:
        raise FramelexError("No method has anything to compare. `framelex feed` adds text.")
    if json:
        for row in rows:
            print_json(row)
    elif gold:
        _print_scores(["board", "method"], rows)
    else:
        cells = (
            (f"{lemma} ({lang} {pos})", frame, *(_format_counts(entries.get(m)) for m in methods))
            for lang, lemma, pos, frame, _, entries in frames
        )
        print_table(("lemma", "frame", *methods), cells)
        print("A count in brackets is only a candidate.")


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise FramelexError(f"Cannot read {path}: {error.strerror}.") from error


def _print_scores(key_columns: list[str], rows: Iterable[dict[str, object]]) -> None:
    header = (*key_columns, "precision", "recall", "f", "case", "claimed", "required")
    cells = (["" if row[name] is None else row[name] for name in header] for row in rows)
    print_table(header, cells)


def _format_counts(entry: Entry | None) -> str:
    counts = f"{entry.count:,} of {entry.total:,}" if entry else "-"
    return f"({counts})" if entry and entry.reason else counts
