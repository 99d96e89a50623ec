"""Convert a pipeline's weights to the layouts that the kernels use."""

from typing import Any

import numpy as np

from stream.tagging.fast.features import HASH_COUNT
from stream.tagging.fast.linear import COLUMN_STEP
from stream.tagging.fast.model import LAYER_COUNT, PIECES, WIDTH, Array
from stream.tagging.fast.parser import HIDDEN, MAX_MOVES, SLOT_COUNT, UNITS

_MOVE_KINDS = "SDLRB"
"""spaCy's letters for SHIFT, REDUCE, LEFT, RIGHT and BREAK."""


def convert_embedding(nlp: Any) -> dict[str, Array]:
    embed = nlp.get_pipe("tok2vec").model.get_ref("embed")
    *features, space, is_space = _find_layers(embed, "hashembed")
    [maxout], [norm] = _find_layers(embed, "maxout"), _find_layers(embed, "layernorm")
    weights, bias = _read_maxout(maxout)
    parts = np.split(weights.T.astype(np.float64), weights.shape[1] // WIDTH)
    vectors = [np.zeros((1, PIECES * WIDTH))]
    for layer in _find_layers(embed, "static_vectors"):
        vectors.append(nlp.vocab.vectors.data @ (layer.get_param("W").T @ parts[-1]))
    tables = [layer.get_param("E") @ part for layer, part in zip(features, parts, strict=False)]
    sizes = [len(table) for table in tables]
    offsets = np.cumsum([sum(map(len, vectors)), *sizes[:-1]])
    flags = np.array([0, 1], np.uint64)
    bias = bias + is_space.predict(flags[:1]) @ parts[HASH_COUNT + 1]
    return {
        "embedding_table": np.concatenate(vectors + tables, dtype=np.float32),
        "embedding_sections": np.array([offsets, sizes, [f.attrs["seed"] for f in features]]).T,
        "embedding_bias": (bias + space.predict(flags) @ parts[HASH_COUNT]).astype(np.float32),
        "embedding_norm": _read_norm(norm),
    }


def convert_encoder(nlp: Any) -> dict[str, Array]:
    encode = nlp.get_pipe("tok2vec").model.get_ref("encode")
    weights, biases = zip(*map(_read_maxout, _find_layers(encode, "maxout")), strict=True)
    norms = [_read_norm(layer) for layer in _find_layers(encode, "layernorm")]
    return {
        "encoder_weights": np.reshape(weights, (LAYER_COUNT, PIECES * WIDTH, 3 * WIDTH)),
        "encoder_biases": np.array(biases),
        "encoder_norms": np.array(norms),
    }


def convert_classifiers(pipes: list[Any]) -> dict[str, Array]:
    """Concatenate the output layers of `pipes` into one layer."""
    layers = [layer for pipe in pipes for layer in _find_layers(pipe.model, "softmax")]
    weights = [_pad_rows(layer.get_param("W"), COLUMN_STEP, 0) for layer in layers]
    biases = [_pad_rows(layer.get_param("b"), COLUMN_STEP, -np.inf) for layer in layers]
    return {
        "classifier_weights": np.concatenate(weights),
        "classifier_biases": np.concatenate(biases),
        "classifier_sections": np.cumsum([0, *map(len, biases)]),
    }


def convert_parser(parser: Any, labels: dict[str, int]) -> dict[str, Array]:
    """Merge the token projection into the layer that precomputes each token's slot values."""
    projection, upper = _find_layers(parser.model, "linear")
    [lower] = _find_layers(parser.model, "precomputable_affine")
    weights = lower.get_param("W").swapaxes(1, 2).reshape(SLOT_COUNT * UNITS, HIDDEN).astype(float)
    biases = weights @ projection.get_param("b")
    missing = lower.get_param("pad")[0].swapaxes(1, 2).flatten()
    for values in (biases, missing):  # The first slot includes the hidden layer's bias.
        values[:UNITS] += lower.get_param("b").T.ravel()
    move_names = map(parser.moves.get_class_name, range(parser.moves.n_moves))
    moves = np.array([_parse_move(name, labels) for name in move_names])
    allowed = np.arange(1 << len(_MOVE_KINDS)) >> moves[:, :1] & 1
    scores = np.where(allowed, upper.get_param("b")[:, None], -np.inf)
    upper_weights = _pad_rows(upper.get_param("W"), MAX_MOVES, 0)
    return {
        "slot_weights": _pad_rows(weights @ projection.get_param("W"), COLUMN_STEP, 0),
        "slot_biases": _pad_rows(biases, COLUMN_STEP, 0),
        "parser_moves": moves,
        "parser_missing": missing,
        "parser_weights": upper_weights.T.reshape(HIDDEN, MAX_MOVES),
        "parser_biases": _pad_rows(scores, MAX_MOVES, -np.inf).T,
    }


def _parse_move(name: str, labels: dict[str, int]) -> tuple[int, int, int]:
    """Return the kind, label and head label of a move name such as "L-dobj||xcomp"."""
    label, _, head_label = name[2:].partition("||")
    return _MOVE_KINDS.index(name[0]), labels[label], labels[head_label]


def _find_layers(model: Any, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _read_maxout(layer: Any) -> tuple[Array, Array]:
    """Return the weights and the bias, ordered by maxout piece."""
    weights = layer.get_param("W").swapaxes(0, 1).reshape(PIECES * WIDTH, -1)
    return weights, layer.get_param("b").T.ravel()


def _read_norm(layer: Any) -> Array:
    return np.stack([layer.get_param("G"), layer.get_param("b")])


def _pad_rows(rows: Array, multiple: int, value: float) -> Array:
    padding = np.full((-len(rows) % multiple, *rows.shape[1:]), value)
    return np.concatenate([rows, padding], dtype=np.float32)
