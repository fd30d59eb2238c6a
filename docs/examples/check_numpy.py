"""Checks a NumPy version of v_mul_hi_u32 against cop, on 100,000 random rows."""

import numpy as np

import cop

rows = np.random.default_rng(1).integers(2**32, size=(100_000, 2), dtype=np.uint64)
mine = (rows[:, 0] * rows[:, 1]) >> 32
result = cop.run("v_mul_hi_u32 v10, v4, v5", rows, target="gfx1100")
wrong = np.flatnonzero((result.out[:, 0] != mine).filled(True))
print(f"{len(wrong)} of {len(rows)} rows differ (backend: {result.backend})")
