import collections
import gc
import multiprocessing
import os
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cop

COPY = "\n".join(f"v_mov_b32 v{10 + i}, v{4 + i}" for i in range(4))


def run(body, rows=None, **settings):
    return cop.run(body, rows, target="gfx1100", backend="model", **settings)


def test_a_result_is_a_masked_array_a_row_a_lane():
    result = run("v_add_nc_u32 v10, v4, v5\nds_load_b32 v11, v1", [[40, 2], [1, 1]])
    assert result.out.dtype == np.uint32
    assert result.out.tolist() == [[42, None], [2, None]]
    assert (result.backend, result.target, result.columns) == ("model", "gfx1100", ["v10", "v11"])
    assert result.rows.tolist() == [[40, 2, 0, 0], [1, 1, 0, 0]]
    assert "LDS" in result.notes[0]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([7, 8], [[7, 0, 0, 0], [8, 0, 0, 0]]),
        (range(1, 3), [[1, 0, 0, 0], [2, 0, 0, 0]]),
        ([[1], [2, 3]], [[1, 0, 0, 0], [2, 3, 0, 0]]),
        ([[-1, 2**32 - 1]], [[0xFFFFFFFF, 0xFFFFFFFF, 0, 0]]),
        ([[1.5, 2, -1, 0xFFFFFFFE]], [[0x3FC00000, 2, 0xFFFFFFFF, 0xFFFFFFFE]]),
        ([[np.float32(1.5), np.uint8(2), np.float16(1.5)]], [[0x3FC00000, 2, 0x3E00, 0]]),
        ([[np.uint32(0x7F800001).view(np.float32), 3]], [[0x7F800001, 3, 0, 0]]),
        ([1, [2, 3]], [[1, 0, 0, 0], [2, 3, 0, 0]]),
        (np.array([[-2]], np.int8), [[0xFFFFFFFE, 0, 0, 0]]),
        (np.array([[1.5, -0.0]], np.float32), [[0x3FC00000, 0x80000000, 0, 0]]),
        (np.array([[1.5]], ">f4"), [[0x3FC00000, 0, 0, 0]]),
        (np.array([[1.5, 2]], np.float16), [[0x3E00, 0x4000, 0, 0]]),
        (np.array([1.5]), [[0, 0x3FF80000, 0, 0]]),
        (np.array([0x7F800001], np.uint32).view(np.float32), [[0x7F800001, 0, 0, 0]]),
        (np.arange(4).reshape(2, 2).T, [[0, 2, 0, 0], [1, 3, 0, 0]]),
    ],
)
def test_rows_go_in_as_their_bits(rows, words):
    assert run(COPY, rows).out.tolist() == words


@pytest.mark.parametrize(
    ("rows", "part"),
    [
        ([], "shape"),
        (np.zeros((2, 2, 2)), "shape"),
        ([[0], [2**32]], r"\[1, 0\], 4294967296"),
        ([[1.5, 2**40]], "32 bits"),
        ([2**70], "32 bits"),
        ([1e39], "does not fit an f32"),
        (["1"], "not a number"),
        ([[1, None]], r"\[0, 1\], None"),
        (np.array(["1"]), "do not fit"),
        ("1 2", "not a table"),
        ([[1, 2, 3, 4, 5]], "inputs"),
        (np.ma.masked_equal([1, 2], 2), "masked"),
    ],
)
def test_bad_rows_are_refused(rows, part):
    with pytest.raises(cop.Error, match=part):
        run(COPY, rows)


def test_settings():
    body = "ds_store_b32 v1, v4\nds_add_f32 v1, v4\nds_load_b32 v10, v1"
    assert run(body, [1], denorm32=3).out[0, 0] == 2
    assert run(body, [1], denorm32=0).out[0, 0] == 0
    assert run(COPY, wave=64).out.shape == (64, 4)
    filled = run("ds_load_b32 v10, v1", [0], lds_fill=np.array([9, 8], np.uint32), lds_dump=True)
    assert (filled.out[0, 0], filled.lds[:3].tolist()) == (9, [9, 8, 0])
    with pytest.raises(cop.Error, match="unknown setting 'denorm'"):
        run(COPY, denorm=0)


def test_failures_raise_and_warnings_warn():
    with pytest.raises(cop.Error) as caught:
        run("again: s_branch again", timeout=0.01)
    assert caught.value.kind == "timeout"
    with pytest.warns(cop.CodeWarning, match="line 2") as warned:
        run("ds_load_b32 v10, v1\nv_mov_b32 v11, v10")
    assert warned[0].filename == __file__


def test_patch_gives_the_commands_object():
    command = "cop patch --target gfx942 --lds 8192 --insn 'ds_read_b32 v10, v1' -o -"
    expected = subprocess.check_output(command, shell=True)
    assert cop.patch("ds_read_b32 v10, v1", target="gfx942", lds=8192) == expected


def test_an_array_outlives_its_result():
    out = run(COPY, np.arange(5000)).out
    gc.collect()
    run(COPY, np.zeros(5000, int))
    assert (out[:, 0] == np.arange(5000)).all()


def test_handles_free_themselves():
    def resident_pages():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1])

    def churn():
        for _ in range(20):
            assert cop.Record(COPY, rows).rows.size

    rows = np.ones((500_000, 4), np.uint32)
    churn()
    before = resident_pages()
    churn()
    assert (resident_pages() - before) * os.sysconf("SC_PAGESIZE") < 4 * rows.nbytes


def test_other_threads_go_on_during_a_run():
    def spin():
        with pytest.raises(cop.Error, match="timeout"):
            run("again: s_branch again", timeout=60)

    thread, turns = threading.Thread(target=spin), 0
    thread.start()
    while thread.is_alive():
        time.sleep(0.0001)
        turns += 1
    assert turns > 10


def double(value):
    return run("v_add_nc_u32 v10, v4, v4", [value])


def test_threads_and_processes_get_their_own_results():
    with multiprocessing.get_context("fork").Pool(2) as processes:
        results = processes.map(double, range(8))
    with ThreadPoolExecutor(4) as threads:
        results += threads.map(double, range(8, 200))
    assert [result.out[0, 0] for result in results] == list(range(0, 400, 2))


def test_a_gpu_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("COP_HSA_LIBRARY", f"{os.environ['COP_BUILD']}/tests/gpu/libstandin_hsa.so")
    monkeypatch.setenv("STANDIN_GPUS", "gfx942")
    monkeypatch.setenv("STANDIN_LOG", str(tmp_path / "calls"))
    result = cop.run(COPY, [5], backend="hsa")
    assert (result.target, result.backend, result.device) == ("gfx942", "hsa", "Stand-in 0")
    assert result.out[0, 0] == 5


def test_a_body_may_be_a_list_of_lines():
    assert run(COPY.splitlines(), [[1, 2, 3, 4]]).out.tolist() == [[1, 2, 3, 4]]


def test_a_mistyped_setting_gets_the_nearest():
    with pytest.raises(cop.Error, match="did you mean round32"):
        run(COPY, ruond32=0)


def test_edge_rows_do_not_replace_given_rows():
    with pytest.raises(cop.Error, match="rows are given"):
        run("v_add_f32 v10, v4, v5", [[1, 2]], edge_rows=True)


def test_a_list_of_arrays_reads_as_their_array():
    add = "v_add_f64 v[10:11], v[4:5], v[6:7]"
    assert run(add, [np.array([1.5, 2.5])]).out.filled(0).view(np.float64).tolist() == [[4.0]]
    undefined = run("v_mov_b32 v10, v4\nds_load_b32 v11, v1", [1, 2]).out
    with pytest.raises(cop.Error, match="masked"):
        run(COPY, list(undefined))
    assert cop.Record(COPY, [1, 2], list(undefined)).out.tolist() == [[1, None], [2, None]]
    assert cop.Record(COPY, [1], [[np.ma.masked, 3]]).out.tolist() == [[None, 3]]
    assert cop.Record(COPY, [1], [np.array([1, None])]).out.tolist() == [[1, None]]
    with pytest.raises(cop.Error, match=r"\[1, 0\]"):
        run(COPY, [np.array([1.0]), np.array([2**40])])


def test_numpy_scalars_serve_as_settings():
    assert run(COPY, lds_dump=np.True_, lds=np.int64(8)).lds.size == 2


def test_lines_that_keep_their_ends_keep_their_numbers():
    with pytest.raises(cop.Error) as raised:
        run(["v_nop\n", "v_nop\r\n", "oops\n"])
    assert raised.value.line == 3


MASKED = np.ma.array([7, 8], mask=[False, True], dtype=np.uint32)


@pytest.mark.parametrize(
    ("call", "part"),
    [
        (lambda: run("ds_nop", lds_fill=MASKED), "masked"),
        (lambda: run("ds_nop", extra=MASKED), "masked"),
        (lambda: run("ds_nop", lds_fill=np.array([7, None])), "object"),
        (lambda: run("ds_nop", lds_fill=np.arange(4)), "one word each"),
        (lambda: cop.banks("gfx942", "ds_read_b32", MASKED), "masked"),
        (lambda: cop.decode("gfx942", MASKED), "masked"),
        (lambda: cop.decode("gfx942", MASKED.repeat(2).astype(np.uint8)), "masked"),
        (lambda: cop.decode("gfx942", [[MASKED]]), "masked"),
        (lambda: run("ds_nop", collections.deque([MASKED])), "masked"),
        (lambda: run("ds_nop", [[1, np.ma.array(5, mask=True)]]), "not a number"),
        (lambda: run("ds_nop", lds_fill=np.zeros(2, complex)), "complex"),
        (lambda: run("ds_nop", b"1234"), "not a table"),
        (lambda: run("ds_nop", bytearray(4)), "not a table"),
        (lambda: run("ds_nop", {1: 2}), "not a table"),
        (lambda: run("ds_nop", [b"1234"]), "not a number"),
        (lambda: run("ds_nop", [bytearray(4)]), "not a number"),
        (lambda: run(b"ds_nop"), "not text"),
    ],
)
def test_what_has_no_one_meaning_is_refused(call, part):
    with pytest.raises(cop.Error, match=part):
        call()


@pytest.mark.parametrize("kind", ["<u2", ">u2"])
def test_the_elements_of_a_fill_lie_end_to_end(kind):
    fill = np.ma.array([1, 2], dtype=kind)
    assert run("ds_load_b32 v10, v1", [0], lds_fill=fill).out.tolist() == [[0x00020001]]


def test_a_row_may_be_an_array_without_dimensions():
    assert run("v_mov_b32 v10, v4", [np.array(1.5, np.float32)]).out.tolist() == [[0x3FC00000]]
