"""The `framelex` command. Commands import what they need as they run, so help is quick."""

import gc
import io
import logging
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from framelex.errors import FramelexError
from stream.cli import (
    analyze,
    evaluate,
    export,
    failed,
    feed,
    feeds,
    maintenance,
    serve,
    show,
    status,
    trends,
    watch,
)
from stream.cli.options import ENVIRONMENT, Command
from stream.cli.terminal import sanitize_text

app = typer.Typer(
    help="Keep a lexicon of subcategorization frames current from English and German news.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: dict[str, Command] = {
    "demo": serve.run_demo,
    "feed": feed.feed_files,
    "serve": serve.run_service,
    "worker": serve.run_workers,
    "show": show.show_lemma,
    "export": export.export_entries,
    "watch": watch.watch_lexicon,
    "analyze": analyze.analyze_text,
    "status": status.show_status,
    "trends": trends.show_trends,
    "evaluate": evaluate.evaluate_lexicon,
    "compare": evaluate.show_comparison,
    "prepare": maintenance.prepare_installation,
    "doctor": maintenance.run_doctor,
    "backup": maintenance.run_backup,
    "restore": maintenance.run_restore,
    "rebuild": maintenance.run_rebuild,
    "reset": maintenance.run_reset,
}
for name, command in _COMMANDS.items():
    app.command(name, context_settings=ENVIRONMENT)(command)
app.add_typer(feeds.app, name="feeds")
app.add_typer(failed.app, name="failed")


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        """Print a record. Its message may quote news text; only a traceback keeps its lines."""
        text = logging.Formatter().format(record)
        print(sanitize_text(text, keep_lines=bool(record.exc_info)), file=sys.stderr, flush=True)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(f"framelex {version('framelex')}")
        raise typer.Exit


@app.callback()
def _configure_logging(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_MessageHandler()])


def run_command_line() -> None:
    # No command of ours multiplies matrices in threads, and idle ones cost time at start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # An export makes millions of objects, and no cycles.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 - closed is as good as empty.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Latin-1 terminal lacks some of the news.
    try:
        try:
            app(prog_name="framelex")
        finally:
            if sys.stdout:  # Left to the interpreter, a full disk would be a traceback.
                sys.stdout.close()
    except BrokenPipeError:
        sys.exit(1)
    except (FramelexError, OSError) as error:
        sys.exit(f"Error: {sanitize_text(str(error), keep_lines=True)}")
