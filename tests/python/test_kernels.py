import pytest

import cop

UNWAITED = "ds_read_b32 v10, v1\nv_mov_b32 v11, v10"


def test_lint_finds_a_missing_wait(tmp_path):
    with pytest.warns(cop.CodeWarning):
        code = cop.patch(UNWAITED, target="gfx942")
    (tmp_path / "p.co").write_bytes(code)
    [finding] = cop.lint(code)
    assert cop.lint(tmp_path / "p.co", target="gfx942", kernel="probe") == [finding]
    assert (finding.kernel, finding.text) == ("probe", "v_mov_b32_e32 v11, v10")
    assert "lgkmcnt(0)" in finding.remedy and not finding.is_note
    assert cop.lint(code, disable=[finding.rule]) == []


def test_kernel_banks():
    """v1 is 16 * lane, so 32 lanes share 8 of the 32 banks."""
    code = cop.patch("ds_read_b32 v10, v1\nds_read_b32 v11, v4", target="gfx942")
    accesses = {access.text: access for access in cop.kernel_banks(code, group=[64])}
    assert (accesses["ds_read_b32 v10, v1"].ways, accesses["ds_read_b32 v10, v1"].cycles) == (4, 8)
    assert accesses["ds_read_b32 v11, v4"].ways is None and accesses["ds_read_b32 v11, v4"].message


def test_bad_requests_are_refused():
    code = cop.patch("s_nop 0", target="gfx942")
    for call, part in [
        (lambda: cop.lint(b"text"), "not an ELF"),
        (lambda: cop.lint(code, kernel="absent"), "absent"),
        (lambda: cop.lint(code, disable="no-such-rule"), "no-such-rule"),
        (lambda: cop.kernel_banks(code, group=(64, 64)), "1024"),
        (lambda: cop.kernel_banks(code, group=(0, 64)), "1 or more"),
        (lambda: cop.conformance_suite("gfx942", only=[]), "names nothing"),
        (lambda: list(cop.conformance_suite("gfx942", only="v_nothing*")), "v_nothing"),
    ]:
        with pytest.raises(cop.Error, match=part):
            call()


def test_the_suite_tests_an_emulator():
    [probe] = [
        probe
        for probe in cop.conformance_suite("gfx942", only="v_xor_b32")
        if probe.id == "v_xor_b32:plain"
    ]
    [predicted] = cop.replay([probe], backend="model")
    first, second = probe.rows[:, 0], probe.rows[:, 1]
    assert cop.compare(cop.Record(probe.body, probe.rows[:, :2], first ^ second), predicted)
    assert not cop.compare(cop.Record(probe.body, probe.rows[:, :2], first | second), predicted)


def test_a_bad_suite_is_refused_at_the_call():
    with pytest.raises(cop.Error, match="unknown target"):
        cop.conformance_suite("gfx9999")
    with pytest.raises(cop.Error, match="seed cannot be -1"):
        cop.conformance_suite("gfx942", seed=-1)


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_any_bytes_are_a_file(kind):
    code = kind(cop.patch("ds_read_b32 v10, v2", target="gfx942"))
    assert cop.kernel_banks(code, group=64)[0].ways == 16  # 32 lanes, 64 bytes apart, on 2 banks
