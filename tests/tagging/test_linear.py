"""The 8-bit layers, with each instruction set that this CPU supports."""

import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.codegen import get_host_cpu_features

from stream.tagging.fast.linear import (
    TILE_ROWS,
    create_tile,
    multiply_tile,
    pack_layer,
    quantize_row,
)
from stream.tagging.fast.model import WIDTH

ROW_COUNT, INPUT_SIZE, COLUMN_COUNT = 24, 3 * WIDTH, 96


def generate_example():
    """Return weights, bias and inputs. Row 0 of the weights and inputs has the maximum codes."""
    draw = np.random.default_rng(3).standard_normal
    weights, inputs = (
        draw((COLUMN_COUNT, INPUT_SIZE), np.float32),
        draw((ROW_COUNT, INPUT_SIZE), np.float32),
    )
    weights[0] = inputs[0] = 1
    return weights, draw(COLUMN_COUNT, np.float32), inputs


@numba.njit
def _run_layer(layer, tile, inputs, outputs):
    for start in range(0, ROW_COUNT, TILE_ROWS):
        for row in range(TILE_ROWS):
            quantize_row(layer, inputs, 3 * (start + row), 3, tile, row)
        multiply_tile(layer, tile, outputs[start:])


def compute_outputs():
    weights, bias, inputs = generate_example()
    layer = pack_layer(
        weights, bias, np.full(WIDTH, 0.25, np.float32), np.full(WIDTH, 2, np.float32)
    )
    result = np.empty((ROW_COUNT, COLUMN_COUNT), np.float32)
    _run_layer(layer, create_tile(INPUT_SIZE), inputs, result)
    return result


def test_quantized_result_approximates_float_result():
    weights, bias, inputs = generate_example()
    expected = inputs @ weights.T + bias
    assert np.abs(compute_outputs() - expected).mean() < 0.015 * np.abs(expected).mean()
    assert compute_outputs()[0, 0] == pytest.approx(expected[0, 0], rel=1e-5)


@pytest.mark.parametrize("features", ["+avx2,+avxvnni", "+avx2", ""])
def test_instruction_sets_give_identical_results(features):
    if not set(features.split(",")) <= {"", *get_host_cpu_features().split(",")}:
        pytest.skip(f"this CPU does not support {features}")
    code = "from tests.tagging.test_linear import compute_outputs as f; print(f().tobytes().hex())"
    output = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features},
        text=True,
    )
    assert output.strip() == compute_outputs().tobytes().hex()
