"""Convert a standard model and compile the kernels. Program arguments: MODEL DIRECTORY."""

import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.lang.lex_attrs import word_shape
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.parts_of_speech import NAMES as POS_NAMES  # type: ignore[import-not-found]
from spacy.strings import get_string_id, hash_string  # type: ignore[attr-defined]
from spacy.symbols import IDS as SYMBOLS  # type: ignore[import-not-found]

from stream.tagging.fast import convert_rules as rules
from stream.tagging.fast import convert_weights as weights
from stream.tagging.fast.model import Array, Model
from stream.tagging.fast.tagger import FastTagger
from stream.tagging.models import format_model_name


def convert_pipeline(nlp: Any) -> Model:
    labels: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    classifiers = [nlp.get_pipe("tagger")]
    tables: dict[str, Any] = {"trees": [], "inflections": []}
    tables |= {"name": format_model_name(nlp.meta), "tokenizer": rules.convert_tokenizer(nlp)}
    arrays = weights.convert_embedding(nlp) | weights.convert_encoder(nlp)
    arrays |= weights.convert_parser(nlp.get_pipe("parser"), labels)
    arrays["class_tags"] = np.array([labels[tag] for tag in classifiers[0].labels], np.int32)
    ruler, rule_words = rules.convert_ruler(nlp, labels)
    if nlp.has_pipe("morphologizer"):
        classifiers += [nlp.get_pipe("morphologizer"), nlp.get_pipe("lemmatizer")]
        arrays |= _convert_morphology(nlp, labels)
        tables["trees"], arrays["class_edits"] = rules.convert_edit_trees(nlp)
    else:
        tables["inflections"] = rules.convert_inflections(nlp)
        arrays["label_edits"] = rules.build_label_edits(nlp, labels, ruler["rule_effects"])
    arrays |= ruler | weights.convert_classifiers(classifiers) | _build_lookups(nlp, rule_words)
    return Model(arrays, tables | {"labels": list(labels)})


def _convert_morphology(nlp: Any, labels: dict[str, int]) -> dict[str, Array]:
    pipe = nlp.get_pipe("morphologizer")
    pos_labels = [POS_NAMES[pipe.cfg["labels_pos"][name]] for name in pipe.labels]
    morphs = [rules.normalize_morph(nlp, pipe.cfg["labels_morph"][name]) for name in pipe.labels]
    return {
        "class_pos": np.array([labels[pos] for pos in pos_labels], np.int32),
        "class_morphs": np.array([labels[morph] for morph in morphs], np.int32),
    }


def _build_lookups(nlp: Any, rule_words: list[str]) -> dict[str, Array]:
    norms = [*BASE_NORMS.items(), *nlp.vocab.lookups.get_table("lexeme_norm", {}).items()]
    characters = map(chr, range(sys.maxunicode + 1))
    shapes = [ord(word_shape(c)) if c.isalpha() or c.isdigit() else 0 for c in characters]
    maps = {
        "symbols": {hash_string(name): symbol for name, symbol in SYMBOLS.items() if name},
        "norms": {get_string_id(word): get_string_id(norm) for word, norm in norms},
        "vectors": {word: row + 1 for word, row in nlp.vocab.vectors.key2row.items()},
        "rule_classes": {get_string_id(word): i for i, word in enumerate(rule_words)},
    }
    pairs = {name: np.array(sorted(values.items()), np.uint64) for name, values in maps.items()}
    lookups = {name: array.reshape(-1, 2).T for name, array in pairs.items()}
    return lookups | {"shapes": np.array(shapes, np.uint8)}


if __name__ == "__main__":
    source, directory = map(Path, sys.argv[1:])
    convert_pipeline(spacy.load(source, exclude=["ner", "senter"])).save_files(directory)
    FastTagger(directory).tag_sentences(["This compiles every kernel."])
