"""Write output files atomically."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from framelex.errors import FramelexError


@contextmanager
def open_atomic(path: Path | None, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` once it is complete, or stdout if `path` is None."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    is_device = path.exists() and not path.is_file()
    write_path = path if is_device else path.with_name(f".{path.name}.part")
    try:
        with open(write_path, "wb", opener=partial(os.open, mode=mode)) as file:
            yield file
            if not is_device:
                file.flush()
                os.fsync(file.fileno())
        if not is_device:
            write_path.replace(path)
    except OSError as error:
        raise FramelexError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if not is_device and write_path.exists():
            write_path.unlink()
