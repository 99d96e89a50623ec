"""`framelex export`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from counters.model.export_formats import EXPORT_FORMATS
from counters.model.methods import DEFAULT_METHOD
from framelex.errors import FramelexError
from stream.cli.options import Langs, Method, with_store_options
from stream.cli.terminal import print_message
from stream.runtime.settings import StoreConfig

_FORMAT_NAMES = ", ".join(EXPORT_FORMATS)


@with_store_options
def export_entries(
    store_config: StoreConfig,
    format: Annotated[
        str, Option(help=f"One of: {_FORMAT_NAMES}.", show_default="jsonl, or by --output's suffix")
    ] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", help="A file.", show_default="standard output")
    ] = None,
    method: Method = DEFAULT_METHOD,
    lang: Langs = None,
    candidates: Annotated[bool, Option("--candidates", help="Add the candidate frames.")] = False,
    no_examples: Annotated[bool, Option("--no-examples", help="Omit example sentences.")] = False,
) -> None:
    """Write the lexicon, and print its cursor to standard error."""
    from stream.app.files import open_atomic
    from stream.app.queries.arguments import create_filter
    from stream.app.queries.reports import export_lexicon
    from stream.app.store import open_store

    format = format.lower() or _detect_format(output.suffix.lower() if output else "")
    if format == "sqlite" and not output and sys.stdout.isatty():
        raise FramelexError("A database does not go to a terminal. Name a file with --output.")
    options = {"include_candidates": candidates, "include_examples": not no_examples}
    with open_store(store_config, existing=True) as store, open_atomic(output) as file:
        cursor = export_lexicon(store, file, format, create_filter([method], lang or ()), **options)
    print_message(f"Snapshot {cursor}. `framelex watch --since {cursor}` keeps it current.")


def _detect_format(suffix: str) -> str:
    by_suffix = {format.suffix: name for name, format in EXPORT_FORMATS.items()}
    if suffix and suffix not in by_suffix:
        raise FramelexError(
            f"No format ends in {suffix}. Choose from: {', '.join(by_suffix)}; or give --format."
        )
    return by_suffix.get(suffix, "jsonl")
