import json
import resource
import subprocess

import numpy as np
import pytest

import cop

ADD = "v_add_nc_u32 v10, v4, v5"


def case(out, **more):
    return cop.Record(ADD, [[1, 2], [3, 4]], out, target="gfx1100", **more)


def test_the_command_checks_what_python_writes(tmp_path):
    path = tmp_path / "cases.jsonl"
    cop.write_records(path, [case([3, 7], id='a "good" one'), case([3, 8], id="bad")])
    checked = subprocess.run(["cop", "check", path, "--backend=model"], capture_output=True)
    assert checked.returncode == 1 and b"1 passed, 1 failed" in checked.stdout
    cop.write_records(path, (record for record in cop.read_records(path) if record.id != "bad"))
    assert [record.id for record in cop.read_records(path)] == ['a "good" one']


def test_python_reads_what_the_command_writes(tmp_path):
    sweep = "cop sweep --target gfx942 --backend model --insn 'v_mov_b32 v10, @N@' --set N=0..9"
    subprocess.run(f"{sweep} -o s.jsonl", shell=True, check=True, cwd=tmp_path)
    records = list(cop.read_records(tmp_path / "s.jsonl"))
    assert [record.out[63, 0] for record in records] == list(range(10))
    assert records[0].setting("wave") == 64
    assert all(map(cop.compare, records, cop.replay(records, backend="model")))


def test_a_masked_value_may_be_anything():
    record = case(np.ma.masked_equal([3, 0], 0), backend="my emulator")
    written = json.loads(record.to_json())
    assert (written["out"], written["backend"]) == ([[3], [None]], "my emulator")
    assert cop.compare(record, case([3, 99])) == cop.Comparison("same", 1, 0, 1, None)
    assert cop.compare(case([3, 99]), record) == cop.Comparison("different", 2, 1, 0, (1, 0))
    nothing = cop.compare(case(np.ma.masked_all(2, int)), record)
    assert not nothing and nothing.verdict == "nothing compared"


def test_a_replay_keeps_errors():
    expected = cop.Record.from_json(
        '{"target":"gfx1100","body":"nonsense","error":{"kind":"refused"}}'
    )
    [result] = cop.replay([expected], backend="model")
    assert result.error.kind == "refused" and cop.compare(expected, result)
    assert result.out.size == 0


def test_bad_records_are_refused(tmp_path):
    with pytest.raises(cop.Error, match="each of its 2 rows"):
        case([1, 2, 3])
    with pytest.raises(cop.Error) as caught:
        list(cop.read_records(tmp_path / "absent"))
    assert caught.value.kind == "io"
    (tmp_path / "cut").write_text(case([3, 7]).to_json() + "\n{")
    with pytest.raises(cop.Error, match="line 2"):
        list(cop.read_records(tmp_path / "cut"))


def test_none_and_what_a_short_row_lacks_may_be_anything():
    assert cop.Record(ADD, [[1], [2]], [[None, 5], [6]]).out.tolist() == [[None, 5], [6, None]]


def test_a_replay_keeps_ids():
    [result] = cop.replay([cop.Record(ADD, id="mine", target="gfx1100")], backend="model")
    assert result.id == "mine"


def test_an_error_names_its_file(tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"body":""}\n{"body":3}\n')
    with pytest.raises(cop.Error, match=r"bad\.jsonl: line 2"):
        list(cop.read_records(tmp_path / "bad.jsonl"))
    with pytest.raises(cop.Error, match="cannot read .*absent"):
        cop.read_records(tmp_path / "absent")
    with pytest.raises(cop.Error, match="cannot write .*absent"):
        cop.write_records(tmp_path / "absent" / "new.jsonl", [case([3, 7])])


def test_a_replayed_sweep_pairs_with_its_original(tmp_path):
    sweep = "cop sweep --target gfx1100 --backend model --insn @OP@ --set OP=ds_add_u32,v_min_f32"
    subprocess.run(f"{sweep} -o a", shell=True, check=True, cwd=tmp_path)
    cop.write_records(tmp_path / "b", cop.replay(cop.read_records(tmp_path / "a"), backend="model"))
    diff = subprocess.run(["cop", "diff", "a", "b"], capture_output=True, cwd=tmp_path)
    assert b"2 same, 0 different, 0 without a partner" in diff.stdout
    assert json.loads((tmp_path / "b").read_text().splitlines()[1])["vars"] == {"OP": "v_min_f32"}


def test_the_suite_asks_the_same_from_a_file(tmp_path):
    suite = list(cop.conformance_suite("gfx1250", only=["global_load_block", "v_nop"]))
    cop.write_records(tmp_path / "suite", suite)
    again = cop.replay(cop.read_records(tmp_path / "suite"), backend="model")
    assert [r.to_json() for r in again] == [r.to_json() for r in cop.replay(suite, backend="model")]
    with pytest.raises(cop.Error, match="several GPUs"):
        cop.conformance_suite("gfx11-generic")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "cases.jsonl"
    cop.write_records(path, [case([3, 7])] * 100)
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        with pytest.raises(cop.Error, match="cannot write"):
            cop.write_records(path, cop.read_records(path))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_a_spent_iterator_does_not_empty_its_file(tmp_path):
    cop.write_records(path := tmp_path / "cases.jsonl", [case([3, 7])])
    records = cop.read_records(path)
    assert len(list(records)) == 1
    with pytest.raises(cop.Error, match="no records to write"):
        cop.write_records(path, records)
    assert len(list(cop.read_records(path))) == 1


def test_the_mask_of_a_record_cannot_change():
    record = case([[3], [np.ma.array(7, mask=True)]])
    with pytest.raises(ValueError, match="read-only"):
        record.out[0, 0] = np.ma.masked
    edited = record.out.copy()
    edited[1, 0] = 7
    assert (record.out.tolist(), edited.tolist()) == ([[3], [None]], [[3], [7]])
