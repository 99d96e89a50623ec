"""Linear layers in 8-bit arithmetic, a few rows at a time.

Each row of input and each column of weights has a scale of its own, and the sums are exact.
So a row's result depends neither on the other rows nor on the instruction set.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from stream.tagging.fast import jit, simd
from stream.tagging.fast.model import WIDTH, Array
from stream.tagging.fast.simd import FLOAT, INT


class InstructionSet(NamedTuple):
    """The multiplication instruction of a CPU. Each 32-bit lane holds one or more codes."""

    code_type: Any
    lane_type: Any
    lanes: int
    rows: int
    """The largest tile height whose sums all fit in registers."""
    multiply_add: Callable[..., Any]


def _add_bytes(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    name = f"llvm.x86.avx512.vpdpbusd.{sums.type.count * 32}"
    return simd.emit_call(builder, name, sums.type, sums, inputs, weights)


def _add_shorts(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    # AVX2's byte multiplication saturates, so the codes are stored as 16-bit integers.
    shorts = ir.VectorType(ir.IntType(16), 16)
    pairs = builder.bitcast(inputs, shorts), builder.bitcast(weights, shorts)
    return builder.add(sums, simd.emit_call(builder, "llvm.x86.avx2.pmadd.wd", sums.type, *pairs))


def _add_floats(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    # Also exact, because the sums are integers below 2**24.
    name = f"llvm.fmuladd.v{sums.type.count}f32"
    return simd.emit_call(builder, name, sums.type, inputs, weights, sums)


def _select_instruction_set() -> InstructionSet:
    features = jit.get_cpu_features()
    if "+avx512vnni" in features:
        return InstructionSet(np.int8, INT, 16, 8, _add_bytes)
    if "+avxvnni" in features:
        return InstructionSet(np.int8, INT, 8, 4, _add_bytes)
    if "+avx2" in features:
        return InstructionSet(np.int16, INT, 8, 3, _add_shorts)
    return InstructionSet(np.float32, FLOAT, 4, 8 if "+neon" in features else 4, _add_floats)


_CPU = _select_instruction_set()
TILE_ROWS = _CPU.rows
_PANEL_VECTORS = 3
_PANEL_WIDTH = _PANEL_VECTORS * _CPU.lanes
COLUMN_STEP = 48
"""A multiple of the panel width of every instruction set."""
_MAX_CODE = 127
_ZERO_POINT = 128
"""The unsigned input code that represents 0."""


class Linear(NamedTuple):
    weights: Array
    """By panel, then group of inputs, column, and input within the group."""
    terms: Array
    """By panel: what `_ZERO_POINT` adds to each column's sum, the column's scale, and its bias."""
    center: Array
    gain: Array
    """Inputs are quantized as `(x - center) * gain`, so that all use the 8-bit range."""


class Tile(NamedTuple):
    """`TILE_ROWS` rows of input, as 8-bit codes with a scale each."""

    codes: Array
    scales: Array


def create_tile(input_size: int) -> Tile:
    codes = simd.allocate_aligned((TILE_ROWS, input_size), _CPU.code_type)
    return Tile(codes, simd.allocate_aligned((TILE_ROWS,)))


def pack_layer(weights: Array, bias: Array, center: Array, spread: Array) -> Linear:
    """Return the layer `weights @ x + bias`, for inputs of about `center` ± `spread`."""
    input_size = weights.shape[1]
    repeat_count = input_size // WIDTH
    bias = bias + (weights * np.tile(center, repeat_count)).sum(axis=1, dtype=np.float64)
    weights = weights * np.tile(spread, repeat_count)
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-20) / _MAX_CODE
    codes = np.rint(weights / scales[:, None])
    group_size = 4 // np.dtype(_CPU.code_type).itemsize
    panels = codes.reshape(-1, _PANEL_WIDTH, input_size // group_size, group_size).swapaxes(1, 2)
    terms = np.stack([_ZERO_POINT * codes.sum(axis=1), scales, bias]).reshape(3, -1, _PANEL_WIDTH)
    float_arrays = map(simd.copy_aligned, (terms.swapaxes(0, 1), center, 1 / spread))
    return Linear(simd.copy_aligned(panels, _CPU.code_type), *float_arrays)


@jit.compile_inline
def quantize_row(
    layer: Linear, vectors: Array, first: int, count: int, tile: Tile, row: int
) -> None:
    """Quantize `count` consecutive vectors, from index `first`, into `row` of `tile`."""
    center, gain = simd.load_vector(layer.center, 0, WIDTH), simd.load_vector(layer.gain, 0, WIDTH)
    magnitudes = gain * 1e-20
    for part in range(count):
        values = (simd.load_vector(vectors, (first + part) * WIDTH, WIDTH) - center) * gain
        magnitudes = simd.select_max(magnitudes, simd.select_max(values, values * -1))
    scale = tile.scales[row] = simd.reduce_max(magnitudes) * np.float32(1 / _MAX_CODE)
    for part in range(count):
        values = (simd.load_vector(vectors, (first + part) * WIDTH, WIDTH) - center) * gain
        codes = values * (np.float32(1) / scale) + (_ZERO_POINT + 0.5)
        simd.store_truncated(tile.codes[row], part * WIDTH, codes)


@jit.compile_internal
def multiply_tile(layer: Linear, tile: Tile, outputs: Array) -> None:
    """Write the layer's result for each row of the tile to the first rows of `outputs`."""
    for panel in range(len(layer.weights)):
        weights, terms = layer.weights[panel], layer.terms[panel]
        _multiply_panel(weights, terms, tile.codes, tile.scales, outputs, panel * _PANEL_WIDTH)


@jit.define_intrinsic
def _multiply_panel(
    _context: Any, weights: Any, terms: Any, codes: Any, scales: Any, outputs: Any, column: Any
) -> Any:
    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pairs = zip(signature.args[:-1], arguments, strict=False)
        arrays = [context.make_array(type_)(context, builder, value) for type_, value in pairs]
        weights, terms, codes, scales, outputs = arrays
        sums = _emit_sums(builder, weights, codes)
        _emit_outputs(builder, sums, terms, scales, outputs, arguments[-1])

    return types.void(weights, terms, codes, scales, outputs, types.intp), emit_code


def _emit_address(builder: Any, array: Any, row: Any, value_type: Any, *steps: Any) -> Any:
    """Emit the address of `row`, advanced by each (type, count) in `steps`."""
    index = ir.IntType(64)
    row = index(row) if isinstance(row, int) else row
    start = builder.mul(row, builder.extract_value(array.strides, 0))
    address = array.data
    for unit, count in ((ir.IntType(8), start), *steps):
        count = index(count) if isinstance(count, int) else count
        address = builder.gep(builder.bitcast(address, unit.as_pointer()), [count])
    return builder.bitcast(address, value_type.as_pointer())


def _emit_load(builder: Any, array: Any, row: Any, value_type: Any, index: Any) -> Any:
    address = _emit_address(builder, array, row, value_type, (value_type, index))
    return builder.load(address, align=4)


def _emit_sums(builder: Any, weights: Any, codes: Any) -> list[list[Any]]:
    """Emit the loop over the inputs. It is unrolled over rows and columns."""
    vector, parts = ir.VectorType(_CPU.lane_type, _CPU.lanes), range(_PANEL_VECTORS)
    allocate = jit.cgutils.alloca_once_value
    sums = [[allocate(builder, vector(None)) for _ in parts] for _ in range(TILE_ROWS)]
    with jit.cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as loop:
        columns = [_emit_load(builder, weights, loop.index, vector, part) for part in parts]
        for row, slots in enumerate(sums):
            group = _emit_load(builder, codes, row, _CPU.lane_type, loop.index)
            inputs = simd.emit_splat(builder, group, _CPU.lanes)
            for slot, column in zip(slots, columns, strict=True):
                builder.store(_CPU.multiply_add(builder, builder.load(slot), inputs, column), slot)
    return sums


def _emit_outputs(
    builder: Any, sums: list[list[Any]], terms: Any, scales: Any, outputs: Any, column: Any
) -> None:
    vector = ir.VectorType(FLOAT, _CPU.lanes)
    for part in range(_PANEL_VECTORS):
        zero, scale, bias = (_emit_load(builder, terms, term, vector, part) for term in range(3))
        for row, slots in enumerate(sums):
            value = builder.load(slots[part])
            if _CPU.lane_type != FLOAT:
                value = builder.sitofp(value, vector)
            value = builder.fmul(builder.fsub(value, zero), scale)
            row_scale = _emit_load(builder, scales, row, FLOAT, 0)
            value = builder.fmul(value, simd.emit_splat(builder, row_scale, _CPU.lanes))
            address = _emit_address(builder, outputs, row, vector, (FLOAT, column), (vector, part))
            builder.store(builder.fadd(value, bias), address, align=4)
