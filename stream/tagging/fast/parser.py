"""spaCy's greedy arc-eager parser (Honnibal and Johnson 2015), for one sentence."""

from typing import Any, NamedTuple

import numpy as np

from stream.tagging.fast.jit import compile_inline, compile_internal
from stream.tagging.fast.model import Array
from stream.tagging.fast.simd import find_lane, load_vector, reduce_max, select_max, store_vector

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
KIND, LABEL, HEAD_LABEL = range(3)
"""The columns of `Parser.moves`. A lifted arc also names the label of its true head."""
SLOT_COUNT = 8
HIDDEN = 64
UNITS = 2 * HIDDEN
MAX_MOVES = 144
"""Every model's moves are padded to this many."""
STATE_ROWS = 8
_STACK, _BUFFER, _LEFT_CHILD, _RIGHT_CHILD, _SIBLING, _UNSHIFTED, _IS_START, _MOVE = range(8)
_NONE = -1


class Parser(NamedTuple):
    moves: Array
    missing: Array
    """The hidden layer's input from each context slot that has no token."""
    weights: Array
    biases: Array
    """By bit mask of valid move kinds. Invalid moves have a bias of minus infinity."""
    root: int
    """The label of a token without a head."""


@compile_internal
def parse_sentence(
    parser: Parser, slot_values: Array, state: Array, hidden: Array, heads: Array, deps: Array
) -> None:
    """Fill `heads` and `deps`. `slot_values` holds the hidden input by token and context slot."""
    size = len(heads)
    stack, buffer = state[_STACK], state[_BUFFER]
    for token in range(size):
        heads[token], buffer[token] = token, size - 1 - token
        state[_LEFT_CHILD, token] = state[_RIGHT_CHILD, token] = state[_MOVE, token] = _NONE
        state[_UNSHIFTED, token] = state[_IS_START, token] = False
    depth, buffered = 0, size
    # Once the buffer is empty, only a token without a head can still change the tree.
    while buffered or depth > 1:
        top, front = _peek_stack(stack, depth, 0), _peek_stack(buffer, buffered, 0)
        second = _peek_stack(buffer, buffered, 1)
        valid_kinds = _get_valid_kinds(state, top, front, second)
        if valid_kinds == 1 << REDUCE:
            move, kind = _NONE, REDUCE
        else:
            context = (
                front,
                second,
                top,
                _peek_stack(stack, depth, 1),
                _peek_stack(stack, depth, 2),
                _get_child(state[_LEFT_CHILD], front),
                _get_child(state[_LEFT_CHILD], top),
                _get_child(state[_RIGHT_CHILD], top),
            )
            move = _predict_move(parser, slot_values, context, valid_kinds, hidden)
            kind = parser.moves[move, KIND]
        if kind == LEFT:
            _attach_left(state, heads, top, front, move)
            depth -= 1
        elif kind == REDUCE:
            depth -= 1
            if heads[top] == top and depth:
                state[_UNSHIFTED, top], buffer[buffered] = True, top
                buffered += 1
        elif kind == BREAK:
            state[_IS_START, second] = True
        else:
            if kind == RIGHT:
                _attach_right(state, heads, front, top, move)
            stack[depth] = front
            depth, buffered = depth + 1, buffered - 1
    _label_arcs(parser, state[_MOVE], stack, heads, deps)


@compile_inline
def _peek_stack(stack: Array, size: int, offset: int) -> Any:
    return np.int64(stack[size - 1 - offset]) if offset < size else _NONE


@compile_inline
def _get_child(children: Array, token: int) -> Any:
    return np.int64(children[token]) if token != _NONE else _NONE


@compile_inline
def _get_valid_kinds(state: Array, top: int, front: int, second: int) -> int:
    valid_kinds = 1 << (SHIFT if top == _NONE else REDUCE)
    if top != _NONE and front != _NONE and not state[_IS_START, front]:
        valid_kinds |= 1 << LEFT | 1 << RIGHT
        if second != _NONE and not state[_UNSHIFTED, front]:
            valid_kinds |= 1 << SHIFT
    if front != _NONE and second == front + 1 and not state[_IS_START, second]:
        valid_kinds |= 1 << BREAK
    return valid_kinds


@compile_inline
def _predict_move(parser: Parser, rows: Array, context: Any, kinds: int, hidden: Array) -> Any:
    first, second = _load_slot(parser, rows, context[0], 0)
    for slot in range(1, SLOT_COUNT):
        pair = _load_slot(parser, rows, context[slot], slot)
        first, second = first + pair[0], second + pair[1]
    store_vector(hidden, 0, select_max(first, second))
    scores = load_vector(parser.biases, kinds * MAX_MOVES, MAX_MOVES)
    for unit in range(HIDDEN):
        scores = scores + load_vector(parser.weights, unit * MAX_MOVES, MAX_MOVES) * hidden[unit]
    return find_lane(scores, reduce_max(scores))


@compile_inline
def _load_slot(parser: Parser, slot_values: Array, token: int, slot: int) -> Any:
    row = parser.missing if token == _NONE else slot_values[token]
    return load_vector(row, slot * UNITS, HIDDEN), load_vector(row, slot * UNITS + HIDDEN, HIDDEN)


@compile_inline
def _attach_left(state: Array, heads: Array, child: int, head: int, move: int) -> None:
    if heads[child] != child:  # A non-monotonic move replaces the earlier arc.
        state[_RIGHT_CHILD, heads[child]] = state[_SIBLING, child]
    heads[child], state[_MOVE, child] = head, move
    state[_LEFT_CHILD, head], state[_UNSHIFTED, head] = child, False


@compile_inline
def _attach_right(state: Array, heads: Array, child: int, head: int, move: int) -> None:
    heads[child], state[_MOVE, child] = head, move
    state[_SIBLING, child], state[_RIGHT_CHILD, head] = state[_RIGHT_CHILD, head], child


@compile_inline
def _label_arcs(parser: Parser, moves: Array, queue: Array, heads: Array, deps: Array) -> None:
    """Label the arcs, and undo the pseudo-projective lifting (Nivre and Nilsson 2005)."""
    for token in range(len(heads)):
        move = parser.moves[moves[token]]
        if moves[token] == _NONE:
            deps[token] = parser.root
        else:
            deps[token] = _NONE if move[HEAD_LABEL] else move[LABEL]
    for token in range(len(heads)):
        if deps[token] == _NONE:
            move = parser.moves[moves[token]]
            heads[token] = _find_true_head(token, move[HEAD_LABEL], queue, heads, deps)
            deps[token] = move[LABEL]


@compile_inline
def _find_true_head(token: int, label: int, queue: Array, heads: Array, deps: Array) -> Any:
    """Return the first token with `label` below the token's head, breadth first."""
    queue[0] = heads[token]
    visited, size = 0, 1
    while visited < size:
        for child in range(len(heads)):
            if heads[child] == queue[visited] and child != token and child != queue[visited]:
                if deps[child] == label:
                    return child
                queue[size] = child
                size += 1
        visited += 1
    return heads[token]
