"""A tagger that runs any pipeline through spaCy itself."""

from collections.abc import Iterable, Sequence

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from framelex.errors import FramelexError
from stream.lang.tokens import COLUMNS, Depth, TokenArrays
from stream.tagging.models import MODEL_HINT, format_model_name

MAX_NEW_STRINGS = 100_000
"""spaCy's string store only grows, so the pipeline is reloaded after this many new strings."""


class StockTagger:
    """Runs every component of the pipeline except the entity recognizer."""

    def __init__(self, lang: str, model: str) -> None:
        self._lang, self._model = lang, model
        self._reload_pipeline()
        self.name = format_model_name(self._nlp.meta)

    def tag_sentences(self, sentences: Sequence[str], depth: Depth = Depth.PARSE) -> TokenArrays:
        if len(self._nlp.vocab.strings) > self._max_strings:
            self._reload_pipeline()
        if depth == Depth.WORDS:
            return convert_docs(map(self._nlp.make_doc, sentences))
        required = ["TAG", "LEMMA", "DEP"] if depth == Depth.PARSE else ["TAG", "LEMMA"]
        if missing := [name for name in required if not self._sample.has_annotation(name)]:
            raise FramelexError(
                f"The model {self._model!r} predicts no {' and no '.join(missing)}. "
                "Choose one with a tagger, a lemmatizer and a parser."
            )
        disabled = [] if depth == Depth.PARSE else ["parser"]
        # No batching: rounding would make a sentence's labels depend on the rest of the batch.
        return convert_docs(self._nlp(sentence, disable=disabled) for sentence in sentences)

    def _reload_pipeline(self) -> None:
        self._nlp = _load_pipeline(self._lang, self._model)
        self._sample = self._nlp("A sample.")
        self._max_strings = len(self._nlp.vocab.strings) + MAX_NEW_STRINGS


def _load_pipeline(lang: str, model: str) -> Language:
    try:
        nlp = spacy.load(model, exclude=["ner"])
    except (OSError, ValueError, ImportError, AttributeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise FramelexError(
            f"The model {model!r} could not be loaded ({cause}). {MODEL_HINT}"
        ) from error
    if nlp.lang != lang:
        raise FramelexError(f"The model {model!r} is for {nlp.lang!r}. Choose one for {lang!r}.")
    return nlp


def convert_docs(docs: Iterable[Doc]) -> TokenArrays:
    strings: dict[str, int] = {}
    rows, bounds = [], [0]
    for doc in docs:
        for token in doc:
            labels = [token.text, token.lemma_, token.pos_, token.tag_, str(token.morph)]
            ids = [strings.setdefault(label, len(strings)) for label in (*labels, token.dep_)]
            rows.append((*ids, bounds[-1] + token.head.i, token.i, token.idx))
        bounds.append(len(rows))
    columns = np.array(rows, "<i4").reshape(-1, len(COLUMNS)).T
    return TokenArrays(list(strings), columns.tobytes(), bounds)
