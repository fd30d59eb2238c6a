"""Encode, patch and run AMD GPU instructions. A thin layer on libcop.

>>> import cop
>>> cop.run("v_add_nc_u32 v10, v4, v5", [[40, 2]], target="gfx1100", backend="model").out.tolist()
[[42]]

A failure raises `cop.Error`, and a warning is a `cop.CodeWarning`. Calls into the library release
the GIL, and any thread may make them.
"""

from ._banks import BankCost, banks, suggest_layout
from ._code import Target, decode, encode, targets
from ._instructions import Instruction, Opcode, Operand, Use, instructions, layout, opcodes
from ._kernels import Finding, KernelAccess, kernel_banks, lint
from ._library import CodeWarning, Error
from ._library import version as _version
from ._records import Comparison, Record, compare, read_records, write_records
from ._run import patch, replay, run
from ._suite import conformance_suite

__version__ = _version()

__all__ = [
    "BankCost",
    "CodeWarning",
    "Comparison",
    "Error",
    "Finding",
    "Instruction",
    "KernelAccess",
    "Opcode",
    "Operand",
    "Record",
    "Target",
    "Use",
    "banks",
    "compare",
    "conformance_suite",
    "decode",
    "encode",
    "instructions",
    "kernel_banks",
    "layout",
    "lint",
    "opcodes",
    "patch",
    "read_records",
    "replay",
    "run",
    "suggest_layout",
    "targets",
    "write_records",
]
