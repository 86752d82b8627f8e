"""Fails until the bug in fuse_rms_norm.py is fixed. Run it with pytest."""

from pathlib import Path

import misfold
from fuse_rms_norm import fuse_rms_norm


def test_fuse_rms_norm() -> None:
    misfold.assert_keeps_values(fuse_rms_norm, like=[Path(__file__).parent / "rms_norm.onnxtxt"])
