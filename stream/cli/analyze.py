"""`framelex analyze`."""

import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from counters.model.methods import DEFAULT_METHOD
from framelex.errors import FramelexError
from stream.app.formatting import format_skips
from stream.cli.options import Json, Lang, Method, Models, parse_models, with_store_options
from stream.cli.terminal import print_json, print_message, sanitize_text
from stream.runtime.settings import StoreConfig, WorkerConfig
from stream.text.limits import MAX_REQUEST_BYTES, MEBIBYTE

if TYPE_CHECKING:
    from stream.app.queries.analysis import AnalyzedCue


@with_store_options
def analyze_text(
    store_config: StoreConfig,
    text: Annotated[list[str] | None, Argument(show_default="standard input")] = None,
    lang: Lang = "",
    method: Method = DEFAULT_METHOD,
    model: Models = None,
    json: Json = False,
) -> None:
    """Print the cues in some text, storing nothing.

    Where the lexicon knows, each preposition is marked as an argument or an adjunct.
    """
    from stream.app.queries.analysis import Analyzer
    from stream.app.store import lacks_store, open_store

    content = " ".join(text) if text and text != ["-"] else _read_stdin()
    has_store = not lacks_store(store_config)
    with open_store(store_config, existing=True) if has_store else nullcontext() as store:
        analyzer = Analyzer(store, WorkerConfig(models=parse_models(model)))
        analysis = analyzer.analyze_text(content, lang, method)
        for sentence, cues in analysis.sentences:
            if json:
                print_json({"sentence": sentence, "cues": list(map(_convert_cue, cues))})
            else:
                _print_sentence(sentence, cues)
    if analysis.skipped:
        print_message(f"Skipped: {format_skips(analysis.skipped)}.")


def _read_stdin() -> bytes:
    if sys.stdin.isatty():
        print_message("Type the text, and end it with Ctrl-D.")
    data = sys.stdin.buffer.read(MAX_REQUEST_BYTES + 1)
    if len(data) > MAX_REQUEST_BYTES:
        limit = MAX_REQUEST_BYTES // MEBIBYTE
        raise FramelexError(f"The input is over {limit} MiB. Send it in parts.")
    return data


def _convert_cue(cue: AnalyzedCue) -> dict[str, object]:
    roles = {"roles": {str(slot): role for slot, role in cue.roles.items()}} if cue.roles else {}
    return {"lemma": cue.lemma, "pos": cue.pos, "frame": str(cue.frame), **roles}


def _print_sentence(sentence: str, cues: list[AnalyzedCue]) -> None:
    print(sanitize_text(sentence))
    for cue in cues:
        if cue.pos == "verb" or cue.frame.slots:
            roles = ", ".join(f"{slot} is an {role}" for slot, role in cue.roles.items())
            print(sanitize_text(f"  {cue.lemma} ({cue.pos})  [{cue.frame}]  {roles}".rstrip()))
