"""Fuzzes tensor graph rewrites from Python. The manual is docs/python.md.

import misfold

def test_my_rule():
    misfold.assert_keeps_values(my_rewrite, like=["tests/rms_norm.onnx"], runs=5000)
"""

from misfold_worker import fired

from misfold._api import check, diff, fuzz, reduce
from misfold._assertion import assert_keeps_values
from misfold._command import Error
from misfold._results import Campaign, Finding, Verdict

__all__ = [
    "Campaign",
    "Error",
    "Finding",
    "Verdict",
    "assert_keeps_values",
    "check",
    "diff",
    "fired",
    "fuzz",
    "reduce",
]
