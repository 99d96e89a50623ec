"""`framelex failed`: what was set aside."""

from typing import Annotated

from typer import Argument, Typer

from stream.cli.options import ENVIRONMENT, Json, Models, Workers, parse_models, with_store_options
from stream.cli.progress import report_result, show_progress
from stream.cli.terminal import print_json, print_message, sanitize_text
from stream.runtime.settings import StoreConfig, WorkerConfig

app = Typer(help="List, retry or drop what was set aside.", no_args_is_help=True)

_EXCERPT_LENGTH = 200


@app.command("list", context_settings=ENVIRONMENT)
@with_store_options
def list_failures(store_config: StoreConfig, json: Json = False) -> None:
    """Print each message or sentence that was set aside, with the reason."""
    from stream.app.dead_letters import describe_dead_letters
    from stream.app.store import open_store_or_empty

    with open_store_or_empty(store_config) as store:
        items = list(describe_dead_letters(store))
    for item in items:
        if json:
            print_json(item)
        else:
            print(sanitize_text(f"{item['id']}  {item['at']}  {item['stage']}: {item['reason']}"))
            print(sanitize_text(f"    {item['text'][:_EXCERPT_LENGTH]}"))
    if not items:
        print_message("Nothing is set aside.")


@app.command("retry", context_settings=ENVIRONMENT)
@with_store_options
def retry_failures(
    store_config: StoreConfig,
    ids: Annotated[
        list[str] | None, Argument(help="From `failed list`.", show_default="all")
    ] = None,
    model: Models = None,
    workers: Workers = None,
) -> None:
    """Send what was set aside through the pipeline again. What fails again is listed again."""
    from stream.app.dead_letters import retry_dead_letters
    from stream.app.ingest import JobOptions
    from stream.app.store import open_for_writing

    with open_for_writing(store_config, existing=True) as store, show_progress() as on_progress:
        options = JobOptions(WorkerConfig(models=parse_models(model)), workers, None, on_progress)
        result = retry_dead_letters(store, ids or (), options)
    report_result(result)


@app.command("drop", context_settings=ENVIRONMENT)
@with_store_options
def drop_failures(
    store_config: StoreConfig, ids: Annotated[list[str], Argument(help="From `failed list`.")]
) -> None:
    """Forget some of what was set aside."""
    from stream.app.dead_letters import drop_dead_letters
    from stream.app.store import open_store

    with open_store(store_config, existing=True) as store:
        drop_dead_letters(store, ids)
