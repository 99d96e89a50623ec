"""`framelex feed`."""

from typing import Annotated

from typer import Argument, BadParameter, Context, Exit, Option

from stream.app.formatting import format_count, format_skips
from stream.cli.options import (
    Lang,
    Level,
    Workers,
    get_flag,
    get_given_options,
    with_store_options,
    with_worker_options,
)
from stream.cli.progress import report_result, show_progress
from stream.cli.terminal import print_message
from stream.runtime.settings import StoreConfig, WorkerConfig


@with_store_options
@with_worker_options
def feed_files(
    context: Context,
    paths: Annotated[list[str], Argument(help="Files, directories, or - for standard input.")],
    store_config: StoreConfig,
    worker_config: WorkerConfig,
    lang: Lang = "",
    input_format: Annotated[
        str, Option("--format", help="The files' format, if it is not to be found out.")
    ] = "",
    text_column: Annotated[str, Option(help="The column or field that holds the text.")] = "",
    encoding: Annotated[str, Option(help="The files' encoding, if not to be found out.")] = "",
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None,
    workers: Workers = None,
    level: Level = None,
    url: Annotated[str, Option(help="Send the documents to the service at this address.")] = "",
    token: Annotated[str, Option(help="That service's token.")] = "",
    allow_plain_http: Annotated[
        bool, Option("--allow-plain-http", help="Send the token to another host without TLS.")
    ] = False,
) -> None:
    """Count the news in files, and return once it is all counted and published.

    Exits with 1 if some input could not be read; the rest is counted all the same.
    """
    from stream.app.file_source import FileSource, ReadOptions
    from stream.app.ingest import JobOptions, ingest_source
    from stream.app.store import open_for_writing

    _check_applicable(context, is_remote=bool(url))
    source = FileSource(paths, ReadOptions(lang, input_format, text_column, encoding, day_first))
    if not url:
        with open_for_writing(store_config) as store, show_progress() as on_progress:
            result = ingest_source(
                store, source, JobOptions(worker_config, workers, level, on_progress)
            )
        return report_result(result)
    from stream.app.remote import create_client, send_source

    client = create_client(url, token, allow_plain_http=allow_plain_http)
    with client, show_progress() as on_progress:
        accepted_count, skipped = send_source(client, source, on_progress)
    print_message(f"The service accepted {format_count(accepted_count, 'document')}.")
    if skipped:
        print_message(f"Skipped: {format_skips(skipped)}.")
        raise Exit(1)


def _check_applicable(context: Context, *, is_remote: bool) -> None:
    """Refuse options that would be ignored. Variables that only locate a store may stay set."""
    on_command_line = get_given_options(context, include_variables=False)
    if is_remote:
        ignored = on_command_line & {"data", "redis", "broker", "prefix"}
        ignored |= on_command_line & {"workers", "interval", "heartbeat_timeout"}
        ignored |= get_given_options(context) & {"method", "model", "level", "archive"}
        reason = "with --url, where the service's own setting holds. Omit it, and its variable"
    else:
        ignored, reason = on_command_line & {"token", "allow_plain_http"}, "without --url"
    if ignored:
        name = min(ignored)
        is_negated = name == "archive" and not context.params[name]
        flag = "--no-archive" if is_negated else get_flag(context, name)
        raise BadParameter(f"{flag} has no effect {reason}.")
