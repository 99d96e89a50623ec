"""`framelex prepare`, `doctor`, `reset`, `backup`, `restore` and `rebuild`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, confirm

from stream.app.formatting import format_count
from stream.cli import options
from stream.cli.options import parse_models, with_store_options
from stream.cli.progress import report_result, show_progress
from stream.cli.terminal import print_json, print_message, sanitize_text
from stream.lang.registry import LANGUAGES
from stream.runtime.settings import StoreConfig, WorkerConfig

# No variable may stand in for these: one left in a shell would confirm a later loss.
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask.", allow_from_autoenv=False)]
_FORCE_HELP = "Go on although some of the text is damaged, missing or out of reach."
Force = Annotated[bool, Option("--force", help=_FORCE_HELP, allow_from_autoenv=False)]


def _create_confirmation(question: str, config: StoreConfig, yes: bool) -> Callable[[], object]:
    """Return a function that asks `question` once, and aborts unless the answer is yes."""
    location = (
        f"the keys {config.prefix}:* of that Redis" if config.redis_url else config.data_directory
    )
    return cache(lambda: yes or confirm(f"{question} in {location}?", abort=True, err=True))


def prepare_installation(
    model: options.Models = None,
    lang: options.Langs = None,
    redis: Annotated[
        str, Option(help="You will use this Redis, so none is fetched.", metavar="URL")
    ] = "",
    no_redis: Annotated[bool, Option("--no-redis", help="Do not fetch Redis.")] = False,
) -> None:
    """Fetch Redis and the models and compile the tagger now, for an image or for going offline."""
    from stream.app.preparation import prepare_cache

    config = WorkerConfig(models=parse_models(model))
    for message in prepare_cache(config, lang or LANGUAGES, with_redis=not (redis or no_redis)):
        print_message(message)


@with_store_options
def run_doctor(store_config: StoreConfig, json: options.Json = False) -> None:
    """Check Redis, the broker, the disk, the backlog and the feeds. Exits with 1 on a problem."""
    from stream.app.diagnostics import run_checks

    is_healthy = True
    for finding in run_checks(store_config):
        is_healthy &= finding.ok
        if json:
            print_json(finding._asdict())
        else:
            label = "ok" if finding.ok else "PROBLEM"
            print(sanitize_text(f"{label:8}{finding.check:12}{finding.detail}"), flush=True)
    if not is_healthy:
        raise Exit(1)


@with_store_options
def run_reset(store_config: StoreConfig, force: Force = False, yes: Yes = False) -> None:
    """Empty a store, after asking. The list of feeds stays."""
    from stream.app.recovery.reset import reset_store

    question = "Delete the counts, the lexicon and the kept text"
    if reset_store(store_config, _create_confirmation(question, store_config, yes), force=force):
        print_message("The store is empty.")


@with_store_options
def run_backup(
    file: Annotated[Path, Argument(help="The file to write.")],
    store_config: StoreConfig,
    force: Force = False,
) -> None:
    """Copy the store and the kept text to one file, while text goes on arriving."""
    from stream.app.recovery.backup import back_up_store

    back_up_store(store_config, file, force=force)
    print_message(f"Wrote {file}.")


@with_store_options
def run_restore(
    file: Annotated[Path, Argument(help="A file that `backup` wrote.")],
    store_config: StoreConfig,
    yes: Yes = False,
) -> None:
    """Replace the store by a backup. Stop the service first."""
    from stream.app.recovery.restore import restore_store

    question = "Replace the counts, the lexicon and the feeds"
    count = restore_store(store_config, file, _create_confirmation(question, store_config, yes))
    print_message(f"Restored {format_count(count, 'document')}.")
    print_message("`framelex rebuild --catch-up` adds any text that was kept after the backup.")


@with_store_options
def run_rebuild(
    store_config: StoreConfig,
    without: Annotated[
        list[str] | None, Option(help="Leave out this source; repeatable.", metavar="SOURCE")
    ] = None,
    catch_up: Annotated[
        bool, Option("--catch-up", help="Keep the counts, and add the kept text that they lack.")
    ] = False,
    force: Force = False,
    method: options.Methods = None,
    model: options.Models = None,
    workers: options.Workers = None,
    level: options.Level = None,
    yes: Yes = False,
) -> None:
    """Count the kept text again, as after an upgrade, a loss of Redis, or a bad source.

    The present lexicon stays until the new one is complete. --method adds a method.
    """
    from stream.app.recovery.rebuild import RebuildOptions, rebuild_store

    question = "Count the kept text again, and replace the counts"
    config = WorkerConfig(models=parse_models(model))
    with show_progress() as on_progress:
        choices = RebuildOptions(
            config, workers, level, on_progress, method or [], without or [], catch_up, force
        )
        result = rebuild_store(
            store_config, choices, _create_confirmation(question, store_config, yes)
        )
    report_result(result)
