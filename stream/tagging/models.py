"""Resolve a `--model` value to a spaCy pipeline's name and directory."""

import json
from importlib.util import find_spec
from pathlib import Path

from framelex.errors import FramelexError
from stream.lang.registry import LANGUAGES, load_language_data
from stream.provisioning.conda import fetch_conda_package

DEFAULT_MODELS = {lang: load_language_data(lang, "model")["size"] for lang in LANGUAGES}
SIZES = ("sm", "md")
MODEL_HINT = "Choose sm, md, or the name or directory of an installed spaCy pipeline."
_MODEL_VERSION = "3.8"


def is_standard_model(model: str) -> bool:
    """Return whether `model` selects a pipeline that framelex downloads automatically."""
    return not model or model in SIZES


def get_model_directory(lang: str, size: str = "") -> Path:
    """Return the directory of a standard model, downloading the model if it is not installed."""
    package = f"{load_language_data(lang, 'model')['family']}_{size or DEFAULT_MODELS[lang]}"
    pattern = f"{package}-{_MODEL_VERSION}.*"
    spec = find_spec(package)
    if spec and spec.origin and (installed := sorted(Path(spec.origin).parent.glob(pattern))):
        return installed[-1]
    remedy = f"Install it with `python -m spacy download {package}`."
    fetched = fetch_conda_package(
        f"spacy-model-{package}", _MODEL_VERSION, with_dependencies=False, remedy=remedy
    )
    return max((fetched / "site-packages" / package).glob(pattern))


def validate_model(model: str) -> None:
    """Raise FramelexError unless `model` is a directory or an installed package."""
    if not Path(model).is_dir() and not (model.isidentifier() and find_spec(model)):
        raise FramelexError(f"There is no model {model!r}. {MODEL_HINT}")


def read_model_name(lang: str, model: str) -> str:
    """Return the name and version of the pipeline that `--model` selects, without loading it."""
    if is_standard_model(model):
        return get_model_directory(lang, model).name
    validate_model(model)
    spec = None if Path(model).is_dir() else find_spec(model)
    directory = Path(spec.origin).parent if spec and spec.origin else Path(model)
    try:
        return format_model_name(json.loads((directory / "meta.json").read_bytes()))
    except (OSError, ValueError, KeyError) as error:
        raise FramelexError(f"The model {model!r} has no valid meta.json. {MODEL_HINT}") from error


def get_model_option(lang: str, name: str) -> str:
    """Return the value of `--model` that selects a pipeline, if it is installed as a package.

    >>> get_model_option("en", "en_core_web_md-3.8.0"), get_model_option("en", "en_news-1.0")
    ('md', 'en_news')
    """
    package = name.partition("-")[0]
    size = package.removeprefix(f"{load_language_data(lang, 'model')['family']}_")
    return size if size in SIZES else package


def format_model_name(meta: dict[str, str]) -> str:
    """Return the name and version in a pipeline's metadata.

    >>> format_model_name({"lang": "en", "name": "core_web_sm", "version": "3.8.0"})
    'en_core_web_sm-3.8.0'
    """
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"
