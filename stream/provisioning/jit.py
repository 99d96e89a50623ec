"""Numba compilation with an on-disk cache."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba

from stream.provisioning.conda import get_cache_directory


def compile_function[Function: Callable[..., Any]](
    function: Function, directory: Path | None = None, **options: Any
) -> Function:
    """Compile on the first call, and cache the machine code in `directory` or the user's cache."""
    cast(Any, numba.config).CACHE_DIR = str(directory or get_cache_directory() / "numba")
    return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
