"""Prints the median seconds of a million rows on the model. python.c times the same in C."""

import statistics
import timeit

import numpy as np

import cop

ROWS = np.arange(4_000_000, dtype=np.uint32).reshape(-1, 4)


def run_rows() -> None:
    result = cop.run("v_add_nc_u32 v10, v4, v5", ROWS, target="gfx1030", backend="model")
    assert result.out[1, 0] == 9


print(statistics.median(timeit.repeat(run_rows, repeat=41, number=1)))
