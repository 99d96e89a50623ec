"""Fixed-length float32 vectors for kernels, which LLVM maps to the registers of any CPU.

Vectors take `+`, `-`, `*` and `select_max`, with a vector or a number on the right. Lengths are
constants and multiples of 16. There are no bounds checks.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from stream.tagging.fast.jit import cgutils, define_intrinsic, extending
from stream.tagging.fast.model import Array

FLOAT, INT = ir.FloatType(), ir.IntType(32)
_LANES = 16
_PART = ir.VectorType(FLOAT, _LANES)
_CACHE_LINE = 64


def allocate_aligned(shape: tuple[int, ...], dtype: Any = np.float32) -> Array:
    """Return zeros that start on a cache line, where vectors load fastest."""
    size = prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return np.ndarray(shape, dtype, raw, start)


def copy_aligned(array: Array, dtype: Any = np.float32) -> Array:
    copy = allocate_aligned(array.shape, dtype)
    copy[...] = array
    return copy


class Vector(types.Type):
    def __init__(self, length: int) -> None:
        self.length = length
        super().__init__(f"Vector({length})")


@extending.register_model(Vector)
class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        # An array of 16-lane parts, because LLVM scalarizes a 96- or 144-lane vector at branches.
        super().__init__(manager, vector, ir.ArrayType(_PART, vector.length // _LANES))


def _emit_shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INT, len(lanes))(list(lanes)))


def emit_splat(builder: Any, value: Any, length: int) -> Any:
    """Emit a vector with `value` in every lane."""
    single = builder.insert_element(ir.VectorType(value.type, 1)(ir.Undefined), value, INT(0))
    return _emit_shuffle(builder, single, [0] * length)


def emit_call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Emit a call to one of LLVM's intrinsics."""
    ir_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, ir_type, name), arguments)


def _emit_max(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _define_operator(function: Any, emit_code: Callable[..., Any]) -> None:
    def create_typer(context: Any) -> Any:
        return lambda left, right: left if isinstance(left, Vector) else None

    def lower_operator(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lefts = cgutils.unpack_tuple(builder, arguments[0])
        if isinstance(signature.args[1], Vector):
            rights = cgutils.unpack_tuple(builder, arguments[1])
        else:
            number = context.cast(builder, arguments[1], signature.args[1], types.float32)
            rights = [emit_splat(builder, number, _LANES)] * len(lefts)
        pairs = zip(lefts, rights, strict=True)
        return cgutils.pack_array(builder, [emit_code(builder, *pair) for pair in pairs])

    extending.type_callable(function)(create_typer)
    for right in (Vector, types.Number):
        extending.lower_builtin(function, Vector, right)(lower_operator)


def select_max(left: Any, right: Any) -> Any:
    """Return the larger value in each lane. Only kernels can call it."""


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(select_max, _emit_max)


def _emit_addresses(
    context: Any, builder: Any, signature: Any, arguments: Any, vector: Vector
) -> list[Any]:
    """Emit the address of each part of a vector, given an array and a start as arguments."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    ir_type = ir.VectorType(context.get_data_type(signature.args[0].dtype), _LANES)
    first = builder.bitcast(builder.gep(array.data, [arguments[1]]), ir_type.as_pointer())
    return [builder.gep(first, [INT(part)]) for part in range(vector.length // _LANES)]


@define_intrinsic
def load_vector(typing_context: Any, array: Any, start: Any, length: Any) -> Any:
    """Return `array.flat[start : start + length]`."""
    if not isinstance(length, types.IntegerLiteral) or array.dtype != types.float32:
        return None
    vector = Vector(length.literal_value)

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _emit_addresses(context, builder, signature, arguments, vector)
        parts = [builder.load(address, align=4) for address in addresses]
        return cgutils.pack_array(builder, parts)

    return vector(array, types.intp, length), emit_code


def _define_store(convert: Callable[..., Any]) -> Any:
    def type_store(typing_context: Any, array: Any, start: Any, vector: Any) -> Any:
        def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            addresses = _emit_addresses(context, builder, signature, arguments, vector)
            parts = cgutils.unpack_tuple(builder, arguments[2])
            for address, part in zip(addresses, parts, strict=True):
                builder.store(convert(builder, part, address.type.pointee), address, align=1)

        return types.void(array, types.intp, vector), emit_code

    return define_intrinsic(type_store)


def _emit_truncation(builder: Any, part: Any, ir_type: Any) -> Any:
    integers = builder.fptosi(part, ir.VectorType(INT, _LANES))
    return (builder.sitofp if ir_type == _PART else builder.trunc)(integers, ir_type)


store_vector = _define_store(lambda builder, part, ir_type: part)
"""Write a vector to `array.flat[start:]`."""
store_truncated = _define_store(_emit_truncation)
"""Write the integer part of each value, converted to the array's type."""


def _define_reduction(operation: Callable[..., Any]) -> Any:
    """Return a function that reduces a vector to a scalar, in a fixed order."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = reduce(partial(operation, builder), cgutils.unpack_tuple(builder, arguments[0]))
        while half := vector.type.count // 2:
            halves = (_emit_shuffle(builder, vector, range(i, i + half)) for i in (0, half))
            vector = operation(builder, *halves)
        return builder.extract_element(vector, INT(0))

    def type_reduction(typing_context: Any, vector: Any) -> Any:
        return types.float32(vector), emit_code

    return define_intrinsic(type_reduction)


reduce_sum = _define_reduction(ir.IRBuilder.fadd)
reduce_max = _define_reduction(_emit_max)


@define_intrinsic
def find_lane(typing_context: Any, vector: Any, value: Any) -> Any:
    """Return the first lane that holds `value`, or else the length."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = emit_splat(builder, arguments[1], _LANES)
        ir_type = ir.IntType(max(vector.length, 64))
        bits = builder.not_(ir_type(0))
        for part in reversed(cgutils.unpack_tuple(builder, arguments[0])):
            equal = builder.bitcast(builder.fcmp_ordered("==", part, target), ir.IntType(_LANES))
            bits = builder.or_(builder.shl(bits, ir_type(_LANES)), builder.zext(equal, ir_type))
        return builder.trunc(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(vector, types.float32), emit_code
