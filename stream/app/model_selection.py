"""Choose each language's model so that a store's counts come from one model and one grammar."""

from collections.abc import Mapping

from framelex.errors import FramelexError
from stream.lang.registry import LANGUAGES, format_made_by
from stream.runtime.settings import WorkerConfig
from stream.tagging.models import DEFAULT_MODELS, get_model_option, read_model_name


def list_makers(made_by: Mapping[str, str], lang: str) -> list[str]:
    """Return the models and grammars that have counted a language, those of `default` first."""
    groups = sorted(made_by, key=lambda group: not group.startswith("default:"))
    notes = (made_by[group] for group in groups if group.endswith(f":{lang}"))
    return [maker for note in notes for maker in note.split("; ")]


def select_models(worker_config: WorkerConfig, made_by: Mapping[str, str]) -> dict[str, str]:
    """Return each language's `--model`: the one given, or else the store's, or the default."""
    models = {}
    for lang in LANGUAGES:
        makers = list_makers(made_by, lang)
        stored_model = get_model_option(lang, makers[0].partition(",")[0]) if makers else ""
        models[lang] = worker_config.get_model(lang) or stored_model or DEFAULT_MODELS[lang]
    return models


def check_maker(made_by: Mapping[str, str], lang: str, model: str) -> None:
    """Raise if counting `lang` with `model` and the present grammar would mix the counts."""
    if not (makers := list_makers(made_by, lang)):
        return
    try:
        maker = format_made_by(read_model_name(lang, model))
    except FramelexError as error:
        raise FramelexError(
            f"This store's {lang} text was counted by {makers[0]}. {error}"
        ) from None
    if maker not in makers:
        raise FramelexError(
            f"This store's {lang} text was counted by {makers[0]}, and new text would be counted "
            f"by {maker}. Omit --model to use the store's, or count all text alike with "
            "`framelex rebuild`."
        )
