"""Convert the rules of a pipeline's tokenizer, attribute ruler and lemmatizer."""

import re
from itertools import product
from typing import Any

import numpy as np
from spacy.attrs import NORM, ORTH, intify_attrs  # type: ignore[import-not-found]
from spacy.strings import get_string_id
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.tokens import Doc

from stream.tagging.fast.lemmas import KEEP, LOWER, Tree
from stream.tagging.fast.model import Array
from stream.tagging.fast.rules import OUTPUT_COLUMNS, UNSET, WINDOW_SIZE

_NO_TREE = 2**32 - 1
_IDENTITY_TREE = [0, 0, None, None]
_INFLECTED_POS = ("NOUN", "VERB", "ADJ", "ADV", "PUNCT")

Pattern = dict[str, Any]


def convert_tokenizer(nlp: Any) -> dict[str, Any]:
    tokenizer = nlp.tokenizer
    names = ("prefix_search", "suffix_search", "infix_finditer", "url_match")
    searches = {name: getattr(tokenizer, name) for name in names}
    exceptions = {
        chunk: [(word[ORTH], get_string_id(word.get(NORM, ""))) for word in map(intify_attrs, rule)]
        for chunk, rule in tokenizer.rules.items()
        if not chunk.isspace()
    }
    base_tokenizer = Tokenizer(nlp.vocab, **searches)
    phrases = [[token.text for token in base_tokenizer(chunk)] for chunk in exceptions]
    return {
        "exceptions": exceptions,
        "phrases": [phrase for phrase in phrases if len(phrase) > 1],
        **{name.split("_")[0]: search.__self__.pattern for name, search in searches.items()},
    }


def normalize_morph(nlp: Any, features: str) -> str:
    """Return features in the order and spelling in which spaCy prints them."""
    return str(Doc(nlp.vocab, ["word"], morphs=[features])[0].morph)


def convert_ruler(nlp: Any, labels: dict[str, int]) -> tuple[dict[str, Array], list[str]]:
    """Return the fields of `Rules`, and the words in the patterns, ordered by rule class."""
    rules = [
        (_align_pattern(pattern, rule["index"]), _convert_attributes(nlp, rule["attrs"], labels))
        for rule in nlp.get_pipe("attribute_ruler").patterns
        for pattern in rule["patterns"]
        if not any(token.get("IS_SPACE") for token in pattern)
    ]
    patterns, effects = [pattern for pattern, _ in rules], [effect for _, effect in rules]
    words = _find_rule_words(nlp, [token for pattern in patterns for token in pattern if token])

    def build_masks(key: str, values: list[str]) -> Array:
        predicates = [[(token or {}).get(key) for token in pattern] for pattern in patterns]
        rows = [[[_matches_value(p, value) for value in values] for p in row] for row in predicates]
        return _pack_bits(np.array(rows, bool).reshape(len(rules), WINDOW_SIZE, len(values)).T)

    outside = np.array([[token is None for token in pattern] for pattern in patterns], bool)
    arrays = {
        "rule_words": build_masks("LOWER", words),
        "rule_tags": build_masks("TAG", list(labels)),
        "rule_deps": build_masks("DEP", list(labels)),
        "rule_outside": _pack_bits(outside.reshape(-1, WINDOW_SIZE).T),
        "rule_effects": np.array(effects, int).reshape(-1, len(OUTPUT_COLUMNS)),
    }
    return arrays, words


def _align_pattern(pattern: list[Pattern], index: int) -> list[Pattern | None]:
    window: list[Pattern | None] = [None] * WINDOW_SIZE
    for position, token in enumerate(pattern, 1 - index):
        if position not in range(WINDOW_SIZE) or set(token) - {"LOWER", "TAG", "DEP", "IS_SPACE"}:
            raise ValueError(f"unsupported attribute ruler pattern {pattern}")
        window[position] = token
    return window


def _convert_attributes(nlp: Any, attrs: dict[str, str], labels: dict[str, int]) -> list[int]:
    effects = [UNSET] * len(OUTPUT_COLUMNS)
    for name, value in attrs.items():
        label = normalize_morph(nlp, value) if name == "MORPH" else value
        effects[OUTPUT_COLUMNS.index(name.lower())] = labels[label]
    return effects


def _find_rule_words(nlp: Any, tokens: list[Pattern]) -> list[str]:
    """Return the words that the patterns match. The empty first item represents all others."""
    words = set()
    for predicate in (token["LOWER"] for token in tokens if "LOWER" in token):
        if isinstance(predicate, str):
            words.add(predicate)
        elif "IN" in predicate:
            words.update(predicate["IN"])
        else:  # The expressions match a few contractions, all of which are in the vocabulary.
            regex = re.compile(predicate["REGEX"])
            words.update(filter(regex.search, map(str.lower, nlp.vocab.strings)))
    return ["", *sorted(words)]


def _matches_value(predicate: Pattern | str | None, value: str) -> bool:
    match predicate:
        case None:
            return True
        case str():
            return value == predicate
        case {"IN": values}:
            return value in values
        case {"NOT_IN": values}:
            return value not in values
    return bool(re.search(predicate["REGEX"], value))


def _pack_bits(flags: Array) -> Array:
    """Pack the last axis into 64-bit integers."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    packed = np.packbits(np.pad(flags, padding), axis=-1, bitorder="little")
    return np.ascontiguousarray(packed).view("<i8")


def convert_inflections(nlp: Any) -> list[dict[str, Any]]:
    get_table = nlp.get_pipe("lemmatizer").lookups.get_table
    return [
        {
            "endings": get_table("lemma_rules").get(pos, []),
            "known": get_table("lemma_index").get(pos, []),
            "exceptions": get_table("lemma_exc").get(pos, {}),
        }
        for pos in map(str.lower, _INFLECTED_POS)
    ]


def build_label_edits(nlp: Any, labels: dict[str, int], effects: Array) -> Array:
    """Return the edit id for each part of speech and morphology that the rules can assign."""
    names, edits = list(labels), np.full((len(labels), len(labels)), LOWER, np.int32)
    columns = (effects[:, OUTPUT_COLUMNS.index(name)] for name in ("pos", "morph"))
    for pos, morph in product(*({*column, 0} - {UNSET} for column in columns)):
        [token] = Doc(nlp.vocab, ["word"], pos=[names[pos]], morphs=[names[morph]])
        if not nlp.get_pipe("lemmatizer").is_base_form(token):
            if names[pos] in _INFLECTED_POS:
                edits[pos, morph] = LOWER + 1 + _INFLECTED_POS.index(names[pos])
            elif names[pos] == "PROPN":
                edits[pos, morph] = KEEP
    return edits


def convert_edit_trees(nlp: Any) -> tuple[list[Tree | None], Array]:
    """Return the edit trees, and the edit id of each of the lemmatizer's classes."""
    lemmatizer = nlp.get_pipe("lemmatizer")

    def convert_tree(node_id: int) -> Tree | None:
        if node_id == _NO_TREE:
            return None
        node = lemmatizer.trees[node_id]
        if "orig" in node:
            return [nlp.vocab.strings[node["orig"]], nlp.vocab.strings[node["subst"]]]
        subtrees = map(convert_tree, (node["prefix_tree"], node["suffix_tree"]))
        return [node["prefix_len"], node["suffix_len"], *subtrees]

    trees = [convert_tree(node_id) for node_id in lemmatizer.labels]
    edits = [KEEP if tree == _IDENTITY_TREE else edit for edit, tree in enumerate(trees, LOWER + 1)]
    return trees, np.array(edits, np.int32)
