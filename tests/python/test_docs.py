import doctest
import runpy
from pathlib import Path

import cop

DOCS = Path(__file__).parents[2] / "docs"


def test_the_manual_and_the_docstring_are_true(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for results in doctest.testfile(str(DOCS / "python.md"), False), doctest.testmod(cop):
        assert results.attempted and not results.failed


def test_the_example(capsys):
    runpy.run_path(str(DOCS / "examples/check_numpy.py"))
    assert capsys.readouterr().out.startswith("0 of 100000 rows differ")


def test_all_that_is_public_is_documented():
    for name in cop.__all__:
        assert getattr(cop, name).__doc__, name
