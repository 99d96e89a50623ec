"""The cache of converted models and compiled kernels. Imports neither Numba nor spaCy."""

import os
import subprocess
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from framelex.errors import FramelexError
from stream.provisioning.conda import build_once, get_cache_directory


def get_build_directory() -> Path:
    """Return the cache directory for this version of the code and its libraries."""
    return get_cache_directory() / "tagging" / _compute_fingerprint()


@cache
def _compute_fingerprint() -> str:
    # Numba invalidates a kernel when its own file changes, but not when a callee's file does.
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    versions = [__file__, sys.version, *map(version, ("numba", "spacy"))]
    return sha256(repr((sources, versions)).encode()).hexdigest()[:16]


def prepare_converted_model(model: Path) -> Path:
    """Return the directory of the converted `model`, converting it on first use."""
    directory = get_build_directory() / model.name
    lock_path = directory.with_name(".lock")  # All models share the compiled kernels.
    return build_once(directory, lock_path, lambda: _run_conversion(model, directory))


def _run_conversion(model: Path, directory: Path) -> None:
    """Convert and compile in a subprocess, so that the memory is released afterwards."""
    directory.mkdir(exist_ok=True)
    print(f"Compiling {model.name} for this machine (once)", file=sys.stderr, flush=True)
    child = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.convert", model, directory],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise FramelexError(
            f"{model.name} could not be compiled ({cause}). "
            f"Use its directory, {model}, as --model to run it through spaCy instead."
        )
