"""A job's progress and result on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from typer import Exit

from stream.app.formatting import format_count, format_skips
from stream.cli.terminal import create_console, print_message

if TYPE_CHECKING:
    from stream.app.ingest import JobResult, ProgressCallback

_LINE_INTERVAL_SECONDS = 10


@contextmanager
def show_progress() -> Iterator[ProgressCallback]:
    """Show a bar on a terminal, from the first call on, and otherwise a line now and then."""
    if not sys.stderr.isatty():
        yield _create_line_printer()
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = (BarColumn(), TaskProgressColumn(), "{task.description}", TimeRemainingColumn())
    bar = Progress(
        *columns, console=create_console(stderr=True), transient=True, auto_refresh=False
    )
    task = bar.add_task("starting", total=None)

    def update_bar(done_bytes: int, total_bytes: int | None, word_count: int) -> None:
        bar.start()
        label = format_count(word_count, "word")
        bar.update(task, completed=done_bytes, total=total_bytes, description=label, refresh=True)

    try:
        yield update_bar
    finally:
        bar.stop()


def _create_line_printer() -> ProgressCallback:
    last_time, last_word_count = time.monotonic(), 0

    def print_line(done_bytes: int, total_bytes: int | None, word_count: int) -> None:
        nonlocal last_time, last_word_count
        if word_count != last_word_count and time.monotonic() - last_time >= _LINE_INTERVAL_SECONDS:
            last_time, last_word_count = time.monotonic(), word_count
            share = f", {done_bytes / total_bytes:.0%}" if total_bytes else ""
            print_message(format_count(word_count, "word") + share)

    return print_line


def report_result(result: JobResult) -> None:
    """Print what was counted, and exit with 1 if something failed."""
    for summary in result.summaries:
        sentences, words, documents, duplicates = (
            format_count(summary[f"{noun}s"], noun)
            for noun in ("sentence", "word", "document", "duplicate")
        )
        method = f"{summary['method']}: " if len(result.summaries) > 1 else ""
        entries = f"{summary['entries']:,} {'entry' if summary['entries'] == 1 else 'entries'}"
        print_message(
            f"{method}Counted {sentences} ({words}) from {documents} in {result.seconds:.1f} s; "
            f"{duplicates}. The lexicon has {entries}."
        )
    if skipped := result.summaries[0]["skipped"]:
        print_message(f"Skipped: {format_skips(skipped)}.")
    if not result.is_complete:
        raise Exit(1)
