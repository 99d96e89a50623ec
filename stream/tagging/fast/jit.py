"""Decorators that compile the kernels with Numba."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numba.core.cgutils
import numba.core.codegen
import numba.extending

from stream.provisioning.jit import compile_function
from stream.tagging.fast.cache import get_build_directory

# Numba's type annotations do not cover its extension API.
cgutils: Any = numba.core.cgutils
extending: Any = numba.extending
_numba: Any = numba

# Kernels allocate nothing, so Numba's reference counting (`_nrt`) is disabled.
# `fastmath` stays off: a fixed summation order gives identical results on every CPU.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def get_cpu_features() -> list[str]:
    """Return the features of the CPU that Numba compiles for, such as "+avx2"."""
    forced = _numba.config.CPU_FEATURES
    return str(_numba.core.codegen.get_host_cpu_features() if forced is None else forced).split(",")


def compile_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, and cache its machine code on disk."""
    return compile_function(function, get_build_directory() / "kernels", **_OPTIONS)


def define_intrinsic(function: Callable[..., Any]) -> Any:
    """Define a function for kernels by the LLVM code that it emits."""
    return extending.intrinsic(prefer_literal=True)(function)


def compile_internal[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, _numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def compile_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small function into the kernels that call it."""
    compiler = _numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiler(function))
