"""A converted model on disk: memory-mapped arrays, which processes share, and JSON tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

Array = NDArray[Any]

WIDTH = 96
"""The size of a token's vector."""
PIECES = 3
"""The number of inputs of a maxout unit."""
LAYER_COUNT = 4
"""Each encoder layer widens the receptive field by one token on either side."""


@dataclass(frozen=True)
class Model:
    arrays: dict[str, Array]
    tables: dict[str, Any]

    def save_files(self, directory: Path) -> None:
        for name, array in self.arrays.items():
            np.save(directory / f"{name}.npy", np.ascontiguousarray(array))
        (directory / "tables.json").write_bytes(orjson.dumps(self.tables))

    @classmethod
    def load_files(cls, directory: Path) -> Self:
        arrays = {path.stem: np.asarray(np.load(path, "r")) for path in directory.glob("*.npy")}
        return cls(arrays, orjson.loads((directory / "tables.json").read_bytes()))
