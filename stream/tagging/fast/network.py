"""The neural network, from words to classes and arcs, in blocks that fit the CPU's cache."""

from typing import NamedTuple

import numpy as np

from stream.tagging.fast import embedding, linear, simd
from stream.tagging.fast.embedding import Embedding, EmbeddingCache, embed_word
from stream.tagging.fast.jit import compile_inline, compile_internal, compile_kernel
from stream.tagging.fast.linear import COLUMN_STEP, TILE_ROWS, Linear, multiply_tile, quantize_row
from stream.tagging.fast.model import LAYER_COUNT, PIECES, WIDTH, Array, Model
from stream.tagging.fast.parser import HIDDEN, STATE_ROWS, Parser, parse_sentence
from stream.tagging.fast.simd import allocate_aligned, load_vector, store_vector

_MIN_BLOCK_ROWS = 128
"""Sentences are added to a block until it has this many rows or the batch ends."""
_GAP_ROWS = LAYER_COUNT
"""Zero rows between sentences, as in spaCy: as many as the encoder's context width."""
_WINDOW = 3


class Network(NamedTuple):
    embedding: Embedding
    layers: tuple[Linear, ...]
    norms: Array
    classifiers: Linear
    sections: Array
    """The first column of each classifier, followed by the column count."""
    slot_layer: Linear
    parser: Parser


class Workspace(NamedTuple):
    vectors: Array
    """Two buffers, which alternate as the input and the output of a layer."""
    distances: Array
    """The distance from each row to the nearest token row."""
    selected: Array
    tile: linear.Tile
    units: Array
    scores: Array
    slot_values: Array
    state: Array
    hidden: Array


class Batch(NamedTuple):
    """The sentence bounds, and the inputs and outputs for each token."""

    bounds: Array
    words: Array
    spaces: Array
    features: Array
    """By word, not by token."""
    classes: Array
    """A row for each classifier."""
    heads: Array
    deps: Array


def load_network(model: Model) -> Network:
    arrays = model.arrays
    # The encoder sums normalized vectors, so their biases and gains estimate its value range.
    gains, biases = np.stack([arrays["embedding_norm"], *arrays["encoder_norms"]], axis=1)
    ranges = list(zip(biases.cumsum(axis=0), np.sqrt((gains**2).cumsum(axis=0)), strict=True))
    layers = zip(arrays["encoder_weights"], arrays["encoder_biases"], ranges, strict=False)
    return Network(
        Embedding(*(arrays[f"embedding_{name}"] for name in Embedding._fields)),
        tuple(linear.pack_layer(weights, bias, *inputs) for weights, bias, inputs in layers),
        arrays["encoder_norms"],
        linear.pack_layer(arrays["classifier_weights"], arrays["classifier_biases"], *ranges[-1]),
        arrays["classifier_sections"],
        linear.pack_layer(arrays["slot_weights"], arrays["slot_biases"], *ranges[-1]),
        Parser(
            arrays["parser_moves"],
            simd.copy_aligned(arrays["parser_missing"]),
            arrays["parser_weights"],
            arrays["parser_biases"],
            model.tables["labels"].index("ROOT"),
        ),
    )


def create_workspace(network: Network, max_tokens: int) -> Workspace:
    rows = _MIN_BLOCK_ROWS + max_tokens + _GAP_ROWS + TILE_ROWS
    return Workspace(
        vectors=allocate_aligned((2, rows, WIDTH)),
        distances=np.zeros(rows, np.int32),
        selected=np.zeros(rows, np.int32),
        tile=linear.create_tile(_WINDOW * WIDTH),
        units=allocate_aligned((TILE_ROWS, PIECES * WIDTH)),
        scores=allocate_aligned((TILE_ROWS, network.classifiers.terms[:, 0].size)),
        slot_values=allocate_aligned((rows, network.slot_layer.terms[:, 0].size)),
        state=np.zeros((STATE_ROWS, max_tokens), np.int32),
        hidden=allocate_aligned((HIDDEN,)),
    )


@compile_kernel
def predict_batch(
    network: Network, cache: EmbeddingCache, work: Workspace, batch: Batch, with_arcs: bool
) -> None:
    """Fill `batch.classes` and, if `with_arcs`, `batch.heads` and `batch.deps`."""
    bounds, last = batch.bounds, 0
    while last < len(bounds) - 1:
        first, row_count = last, _add_gap(work, 0)
        while last < len(bounds) - 1 and row_count < _MIN_BLOCK_ROWS:
            for token in range(bounds[last], bounds[last + 1]):
                word, space = batch.words[token], batch.spaces[token]
                vector = embed_word(network.embedding, cache, batch.features, word, space)
                store_vector(work.vectors, row_count * WIDTH, vector)
                work.distances[row_count] = 0
                row_count += 1
            last, row_count = last + 1, _add_gap(work, row_count)
        for layer in range(LAYER_COUNT):
            _encode_block(network.layers[layer], network.norms[layer], layer, work, row_count)
        offset = bounds[first]
        _classify_block(network, work, row_count, batch.classes, offset, with_arcs)
        for sentence in range(first, last if with_arcs else first):
            start, end = bounds[sentence], bounds[sentence + 1]
            heads, deps = batch.heads[start:end], batch.deps[start:end]
            slot_values = work.slot_values[start - offset :]
            parse_sentence(network.parser, slot_values, work.state, work.hidden, heads, deps)
            for token in range(len(heads)):
                heads[token] += start


@compile_inline
def _add_gap(work: Workspace, rows: int) -> int:
    for row in range(_GAP_ROWS):
        work.vectors[0, rows + row] = 0
        work.distances[rows + row] = min(row + 1, _GAP_ROWS - row)
    return rows + _GAP_ROWS


@compile_inline
def _select_rows(work: Workspace, rows: int, max_distance: int) -> int:
    """Write the rows within `max_distance` of a token to `work.selected`; return their count."""
    count = 0
    for row in range(_GAP_ROWS - max_distance, rows - _GAP_ROWS + max_distance):
        work.selected[count] = row
        count += work.distances[row] <= max_distance
    return count


@compile_internal
def _encode_block(layer: Linear, norm: Array, depth: int, work: Workspace, rows: int) -> None:
    """Run one layer, on the rows that can still affect a token."""
    before, after = work.vectors[depth % 2], work.vectors[1 - depth % 2]
    count = _select_rows(work, rows, LAYER_COUNT - 1 - depth)
    for start in range(0, count, TILE_ROWS):
        selected = work.selected[start : min(start + TILE_ROWS, count)]
        for index, row in enumerate(selected):
            quantize_row(layer, before, row - 1, _WINDOW, work.tile, index)
        multiply_tile(layer, work.tile, work.units)
        for index, row in enumerate(selected):
            residual = embedding.apply_maxout(embedding.load_pieces(work.units, index), norm)
            store_vector(after, row * WIDTH, load_vector(before, row * WIDTH, WIDTH) + residual)


@compile_internal
def _classify_block(
    network: Network, work: Workspace, rows: int, classes: Array, offset: int, with_arcs: bool
) -> None:
    """Write each token's best classes and, if `with_arcs`, its slot values for the parser."""
    count, sections = _select_rows(work, rows, 0), network.sections
    vectors = work.vectors[LAYER_COUNT % 2]
    for start in range(0, count, TILE_ROWS):
        selected = work.selected[start : min(start + TILE_ROWS, count)]
        for index, row in enumerate(selected):
            quantize_row(network.classifiers, vectors, row, 1, work.tile, index)
        multiply_tile(network.classifiers, work.tile, work.scores)
        for section in range(len(classes)):
            for index in range(len(selected)):
                scores = work.scores[index, sections[section] : sections[section + 1]]
                classes[section, offset + start + index] = _find_argmax(scores)
        if with_arcs:
            multiply_tile(network.slot_layer, work.tile, work.slot_values[start:])


@compile_inline
def _find_argmax(scores: Array) -> int:
    maxima = load_vector(scores, 0, COLUMN_STEP)
    for start in range(COLUMN_STEP, len(scores), COLUMN_STEP):
        maxima = simd.select_max(maxima, load_vector(scores, start, COLUMN_STEP))
    score = simd.reduce_max(maxima)
    for start in range(0, len(scores), COLUMN_STEP):
        lane: int = simd.find_lane(load_vector(scores, start, COLUMN_STEP), score)
        if lane < COLUMN_STEP:
            return start + lane
    return 0
