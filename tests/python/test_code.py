"""Expected words and texts are llvm-mc's."""

import pickle

import numpy as np
import pytest

import cop


def test_encode_and_decode():
    assert cop.encode("gfx1100", "v_add_f32 v10, v4, v5") == [0x06140B04]
    assert cop.decode("gfx1100", [0x06140B04]) == ["v_add_f32_e32 v10, v4, v5"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_text_has_labels_and_any_line_ends(ending):
    text = ending.join(["\ufeffs_branch end", "", "ds_store_b32 v1, v4 ; why", "end: s_endpgm"])
    assert cop.encode("gfx1100", text) == [0xBFA00002, 0xD8340000, 0x00000401, 0xBFB00000]


def test_long_texts_go_both_ways():
    words = cop.encode("gfx1100", ".rept 50000\nds_store_b32 v1, v4\n.endr")
    assert words == [0xD8340000, 0x00000401] * 50000
    assert cop.decode("gfx1100", words) == ["ds_store_b32 v1, v4"] * 50000


def test_decode_takes_arrays_bytes_and_nothing():
    words = np.array([0xD8340000, 0x00000401], np.uint32)
    for form in (words, words.view(np.int32), words.astype(">u4"), words.tobytes()):
        assert cop.decode("gfx1100", form) == ["ds_store_b32 v1, v4"]
    assert cop.decode("gfx1100", words[:1]) == [".long 0xd8340000"]
    assert cop.decode("gfx1100", []) == cop.encode("gfx1100", "") == []


def test_the_wave_size_sets_the_width_of_a_mask():
    words = cop.encode("gfx1100", "v_cmp_eq_u32 vcc, v4, v5", wave=64)
    assert cop.decode("gfx1100", words) == ["v_cmp_eq_u32_e32 vcc_lo, v4, v5"]


def test_an_error_has_place_cause_and_remedy():
    with pytest.raises(cop.Error) as caught:
        cop.encode("gfx1100", "s_nop 0\n  ds_stor_b32 v1, v4")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.line, error.column) == ("refused", 2, 3)
    assert "ds_stor_b32" in error.text and "ds_store_b32" in error.remedy
    assert str(error).startswith("line 2, column 3: ")


@pytest.mark.parametrize(
    ("call", "part"),
    [
        (lambda: cop.encode("gfx1100", "s_branch nowhere"), "nowhere"),
        (lambda: cop.encode("gfx11000", "s_nop 0"), "unknown target"),
        (lambda: cop.encode("gfx1100\0", "s_nop 0"), "NUL"),
        (lambda: cop.encode("gfx942", "s_nop 0", wave=32), "wave"),
        (lambda: cop.encode("gfx1100", "s_nop 0", wave=2**32 + 32), "wave"),
        (lambda: cop.decode("gfx1100", [2**32]), "32 bits"),
        (lambda: cop.decode("gfx1100", [1.5]), "float64"),
        (lambda: cop.decode("gfx1100", b"abc"), "whole words"),
    ],
)
def test_bad_input_is_refused(call, part):
    with pytest.raises(cop.Error, match=part):
        call()


def test_targets():
    targets = {target.name: target for target in cop.targets()}
    assert sum(not target.generic for target in targets.values()) == 33
    assert targets["gfx950"] == cop.Target("gfx950", (64,), 163840, agprs=True, generic=False)
    assert targets["gfx11-generic"].waves == (32, 64)


def test_an_array_of_bytes_holds_code():
    code = np.array([0x04, 0x0B, 0x14, 0x06], np.uint8)
    assert cop.decode("gfx1100", code) == ["v_add_f32_e32 v10, v4, v5"]
