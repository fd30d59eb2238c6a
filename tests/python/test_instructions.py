import numpy as np
import pytest

import cop
from cop import Use


def take_apart(target, line):
    [instruction] = cop.instructions(target, cop.encode(target, line))
    return instruction


def named(instruction):
    return [(operand.name, operand.use) for operand in instruction.operands]


def test_registers_and_fields():
    load = take_apart("gfx90a", "ds_read_b128 a[4:7], v1 offset:16")
    assert (load.mnemonic, load.words) == ("ds_read_b128", (0xDBFE0010, 0x04000001))
    assert load.operands == (
        cop.Operand("agpr", "a[4:7]", 4, 4, 0, Use.WRITTEN),
        cop.Operand("vgpr", "v1", 1, 1, 0, Use.READ),
        cop.Operand("special", "exec", 0, 2, 0, Use.READ | Use.IMPLICIT),
    )
    assert load.fields["offset"] == 16


def test_constants_and_source_modifiers():
    fma = take_apart("gfx1100", "v_fma_f32 v10, -|s4|, 1.0, 0x12345678 clamp")
    assert fma.operands[1] == cop.Operand("sgpr", "s4", 4, 1, 0, Use.READ | Use.NEG | Use.ABS)
    assert [(operand.kind, operand.value) for operand in fma.operands[2:4]] == [
        ("constant", 0x3F800000),
        ("constant", 0x12345678),
    ]
    assert (fma.fields["clamp"], fma.fields["omod"]) == (1, 0)
    assert take_apart("gfx942", "v_add_f16 v1, 1.0, v2").operands[1].value == 0x3C00


def test_what_the_text_does_not_show():
    assert named(take_apart("gfx942", "s_addc_u32 s0, s1, s2"))[3:] == [
        ("src_scc", Use.READ | Use.WRITTEN | Use.IMPLICIT)
    ]
    assert named(take_apart("gfx942", "v_fmac_f32 v1, v2, v3"))[0] == ("v1", Use.READ | Use.WRITTEN)


def test_signed_fields_and_off():
    load = take_apart("gfx1100", "global_load_b32 v1, v[2:3], off offset:-8")
    assert (load.operands[2].name, load.fields["offset"]) == ("off", -8)
    assert take_apart("gfx1100", "back: s_branch back").fields == {"immediate": -1}


def test_pairs_and_scattered_addresses():
    pair = take_apart("gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_add_f32 v3, v4, v6")
    assert pair.mnemonic == "v_dual_mov_b32 :: v_dual_add_f32"
    assert [name for name, use in named(pair) if Use.SECOND_HALF in use] == ["v3", "v4", "v6"]
    image = take_apart("gfx1100", "image_load v0, [v7, v3], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D")
    assert [name for name, _ in named(image)] == ["v0", "v7", "v3", "s[0:7]", "exec_lo"]


def test_unknown_words_have_no_parts():
    assert cop.instructions("gfx1100", [0xD8340000]) == [
        cop.Instruction(".long 0xd8340000", "", (0xD8340000,), (), {})
    ]


@pytest.mark.parametrize("target", ["gfx950", "gfx1250"])
def test_every_example_comes_apart_into_the_registers_of_its_text(target):
    opcodes = cop.opcodes(target)
    assert len(opcodes) > 1000
    words = cop.encode(target, "\n".join(opcode.example for opcode in opcodes))
    for opcode, instruction in zip(opcodes, cop.instructions(target, words), strict=True):
        assert opcode.mnemonic in instruction.mnemonic.split(" :: ")
        for operand in instruction.operands:
            assert Use.IMPLICIT in operand.use or operand.name in instruction.text + " literal"


def test_opcodes_say_what_is_modelled():
    modelled = {opcode.mnemonic: opcode.modelled for opcode in cop.opcodes("gfx1100")}
    assert modelled["v_add_f32"] and not modelled["image_sample"]
    with pytest.raises(cop.Error, match="unknown target"):
        cop.opcodes("gfx1")


def test_a_layout_is_the_manuals():
    """CDNA 3's guide: A[i][k] of this product is in lane i + 16 * k, and D[i][j] in register i % 4
    of lane j + 16 * (i / 4)."""
    layout = cop.layout("gfx942", "v_mfma_f32_16x16x4_f32")
    assert list(layout) == ["A", "B", "C", "D"]
    lane, bit, _, row, column = layout["A"].T
    assert len(lane) == 64 and (lane == row + 16 * column).all() and not bit.any()
    lane, bit, _, row, column = layout["D"].T
    assert len(lane) == 256
    assert np.array_equal([lane, bit], [column + 16 * (row // 4), 32 * (row % 4)])
    with pytest.raises(cop.Error, match="not a matrix product"):
        cop.layout("gfx942", "v_add_f32")


@pytest.mark.parametrize(
    ("text", "immediate"),
    [
        ("s_movk_i32 s0, -1", -1),
        ("s_addk_i32 s0, 0x8000", -32768),
        ("s_cmpk_lt_i32 s0, -2", -2),
        ("s_cmpk_lt_u32 s0, 0xffff", 65535),
        ("s_waitcnt_vscnt null, 0xffff", 65535),
        ("s_clause 0xffff", 65535),
    ],
)
def test_an_immediate_has_the_sign_that_the_instruction_gives_it(text, immediate):
    assert take_apart("gfx1100", text).fields == {"immediate": immediate}


def test_the_bits_of_a_constant_are_never_negative():
    wide = take_apart("gfx1100", "v_add_f64 v[0:1], -2.0, v[2:3]")
    assert wide.operands[1].value == 0xC000000000000000
