"""gfx942 has 32 banks of 4 bytes, and serves a ds_read_b32 in two phases of 32 lanes."""

import numpy as np
import pytest

import cop

LANES = np.arange(64)


@pytest.mark.parametrize(("stride", "ways"), [(4, 1), (8, 2), (128, 32)])
def test_a_stride_gives_its_conflicts(stride, ways):
    cost = cop.banks("gfx942", "ds_read_b32", LANES * stride)
    assert (cost.ways, cost.cycles) == (ways, 2 * ways)
    assert "ds_read_b32" in cost.basis


def test_a_suggested_layout_removes_the_conflicts():
    accesses = [("ds_write_b32", LANES * 4), ("ds_read_b32", LANES * 128)]
    expression, cost = cop.suggest_layout("gfx942", accesses, pitch=128)
    moved = eval(expression.replace("/", "//"), {"address": LANES * 128})
    assert len(set(moved[:32] // 4 % 32)) == 32
    assert (cost.ways, cost.cycles) == (1, 4)
    assert cop.suggest_layout("gfx942", accesses[:1])[0] == "address"


@pytest.mark.parametrize(
    ("instruction", "addresses", "part"),
    [
        ("ds_read_b32", range(65), "64 lanes"),
        ("ds_read_b32", [], "64 lanes"),
        ("ds_read_b32", [0, -4], "lane 1 is -4"),
        ("v_mov_b32", [0], "not a load"),
        ("ds_read_addtid_b32", [0, 128], "lane 1 cannot be at 128"),
    ],
)
def test_bad_accesses_are_refused(instruction, addresses, part):
    with pytest.raises(cop.Error, match=part):
        cop.banks("gfx942", instruction, addresses)


def test_doubtful_addresses_get_the_commands_warnings():
    with pytest.warns(cop.CodeWarning, match="lane 1 is not a multiple of 16") as caught:
        cop.banks("gfx942", "ds_read_b128", [0, 20])
    assert caught[0].filename == __file__
    with pytest.warns(cop.CodeWarning, match="beyond the 65536 bytes"):
        cop.suggest_layout("gfx942", [("ds_read_b32", [65536])])
