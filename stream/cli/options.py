"""Options that several commands share."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Context, Option

from counters import DEFAULT_PREFIX
from counters.model.methods import DEFAULT_METHOD, METHODS, validate_method
from stream.lang.registry import LANGUAGES, validate_language
from stream.runtime.settings import StoreConfig, WorkerConfig

ENVIRONMENT = {"auto_envvar_prefix": "FRAMELEX"}
"""Gives every option a variable: `--text-column` is FRAMELEX_TEXT_COLUMN."""

Command = Callable[..., None]


def _validate_each(validate: Callable[[str], object]) -> Callable[[Any], Any]:
    """Return a callback that validates a single or a repeated option."""

    def validate_option(value: Any) -> Any:
        for name in filter(None, [value] if isinstance(value, str) else value or ()):
            validate(name)
        return value

    return validate_option


def _parse_method(context: Context, value: str) -> str:
    """Return "" unless the user gave `--method`, so that the store's default applies."""
    source = context.get_parameter_source("method")
    return "" if source and source.name == "DEFAULT" else str(_check_method(value))


def _validate_probability(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise BadParameter(f"{value} is not between 0 and 1.")
    return value


_check_method, _check_lang = _validate_each(validate_method), _validate_each(validate_language)
_TIMEOUT_HELP = "Seconds of silence after which a worker counts as hung."
_METHOD_LIST = ", ".join(METHODS)
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Method = Annotated[
    str,
    Option(
        help=f"One of: {_METHOD_LIST}.", callback=_parse_method, show_default="the first in use"
    ),
]
Methods = Annotated[
    list[str] | None, Option(help=f"Repeatable. Of: {_METHOD_LIST}.", callback=_check_method)
]
Lang = Annotated[
    str,
    Option(help=f"One of: {', '.join(LANGUAGES)}.", callback=_check_lang, show_default=False),
]
Langs = Annotated[
    list[str] | None, Option(help="Only this language; repeatable.", callback=_check_lang)
]
Models = Annotated[
    list[str] | None,
    Option(help="sm, md, or a spaCy pipeline's name or directory; for one language, as in de=md."),
]
Workers = Annotated[
    int | None, Option(min=0, help="Worker processes to start.", show_default="one a core")
]
Level = Annotated[
    float | None,
    Option(
        help="The filter's error level. The store remembers it.",
        show_default="0.02",
        callback=_validate_probability,
    ),
]


def parse_models(choices: list[str] | None) -> dict[str, str]:
    """Read `--model` values.

    >>> parse_models(["sm", "de=md"])
    {'': 'sm', 'de': 'md'}
    """
    pairs = (choice.rpartition("=") for choice in choices or ())
    return {_check_lang(lang): model for lang, _, model in pairs}


def create_store_config(
    data: Annotated[
        Path | None, Option(help="The data directory.", show_default="your user data directory")
    ] = None,
    redis: Annotated[
        str, Option(help="Use this Redis, not one in the data directory.", metavar="URL")
    ] = "",
    broker: Annotated[str, Option(help="Use Kafka: kafka://host:port.", metavar="URL")] = "",
    prefix: Annotated[str, Option(help="Starts the name of every key and topic.")] = DEFAULT_PREFIX,
) -> StoreConfig:
    from platformdirs import user_data_path

    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,99}", prefix, re.ASCII):
        raise BadParameter(f"The prefix {prefix!r} may hold only letters, digits, '.', '_', '-'.")
    return StoreConfig(
        (data or user_data_path("framelex")).expanduser().absolute(), redis, broker, prefix
    )


def get_flag(context: Context, parameter_name: str) -> str:
    return next(p.opts[0] for p in context.command.params if p.name == parameter_name)


def get_given_options(context: Context, *, include_variables: bool = True) -> set[str]:
    """Return the names of the parameters that the user has set."""
    origins = ("COMMANDLINE", "ENVIRONMENT") if include_variables else ("COMMANDLINE",)
    sources = {name: context.get_parameter_source(name) for name in context.params}
    return {name for name, source in sources.items() if source and source.name in origins}


def create_worker_config(
    context: Context,
    method: Methods = None,
    model: Models = None,
    interval: Annotated[
        float, Option(min=0.01, help="Seconds between the filter's polls for work.")
    ] = 0.1,
    heartbeat_timeout: Annotated[
        float, Option("--patience", envvar="FRAMELEX_PATIENCE", min=2, help=_TIMEOUT_HELP)
    ] = 120,
    archive: Annotated[
        bool, Option(help="Keep the counted text in the data directory, for `rebuild`.")
    ] = True,
) -> WorkerConfig:
    methods = tuple(dict.fromkeys(method or [DEFAULT_METHOD]))
    timings = {"interval", "heartbeat_timeout"}
    ignored = timings & get_given_options(context, include_variables=False)
    if ignored and context.params.get("workers") == 0:
        raise BadParameter(f"{get_flag(context, min(ignored))} has no effect with --workers 0.")
    given = get_given_options(context) & {*timings, "archive"}
    flags = frozenset(get_flag(context, name).removeprefix("--") for name in given)
    return WorkerConfig(methods, parse_models(model), interval, heartbeat_timeout, archive, flags)


def _bundle_options(name: str, build: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the options of `build`, and pass it what `build` makes of them as `name`."""
    bundled = inspect.signature(build).parameters

    def decorate_command(command: Command) -> Command:
        @wraps(command)
        def run_command(**values: Any) -> None:
            config = build(**{option: values[option] for option in bundled})
            command(**{option: values[option] for option in own}, **{name: config})

        own = {n: p for n, p in inspect.signature(command).parameters.items() if n != name}
        merged = [p.replace(kind=p.KEYWORD_ONLY) for p in (own | dict(bundled)).values()]
        run_command.__signature__ = inspect.Signature(merged)  # type: ignore[attr-defined]
        run_command.__annotations__ = {p.name: p.annotation for p in merged}
        return run_command

    return decorate_command


with_store_options = _bundle_options("store_config", create_store_config)
with_worker_options = _bundle_options("worker_config", create_worker_config)
