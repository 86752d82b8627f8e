"""Runs the target `torch` or `torch-onnx` in a fork of this process.

The fork has the caller's own callable and tensors, and its configuration of Dynamo and Inductor,
with any passes of its own in it.
"""

import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from misfold import _dialects
from misfold._host import ForkHost, Relayed

NEEDED_PACKAGES = {"torch": "torch", "torch-onnx": "onnxscript"}


def is_this_pytorch(target: object, settings: Mapping[str, object]) -> bool:
    """Whether the target is the PyTorch that has been imported."""
    torch = sys.modules.get("torch")
    name, _, version = str(target).partition("@")
    if torch is None or not isinstance(target, str) or name not in NEEDED_PACKAGES:
        return False
    if version not in ("", torch.__version__.partition("+")[0]):
        return False
    if importlib.util.find_spec(NEEDED_PACKAGES[name]) is None:
        return False
    return os.path.abspath(str(settings.get("python", sys.executable))) == sys.executable


class TorchHost(ForkHost):
    def __init__(self, folder: Path, memory_mb: int, name: str = "torch") -> None:
        super().__init__(memory_mb)
        self._name = name
        self._folder = folder
        self._programs: dict[str, Any] = {}

    def file_for(self, function: Any, arguments: Any) -> Path:
        """A file that stands for this program in a command."""
        path = self._folder / "graph.py"
        path.write_text("# The worker has f and INPUTS already.\n")
        self._programs[str(path)] = _dialects.torch_support().user_program(function, arguments)
        return path

    def _target_flags(self, relay: str) -> list[str]:
        python = self._folder / "python"
        python.write_text(f"#!/bin/sh\nexec {relay}\n")
        python.chmod(0o700)
        return [f"--target={self._name}", f"--set=python={python}"]

    def _serve(self, relayed: Relayed, failures: IO[str]) -> None:
        with importlib.import_module("torch").inference_mode(False):
            worker = _dialects.torch_support().worker_module(
                f"{self._name}_worker".replace("-", "_")
            )
            worker.serve(self._programs, descriptors=(relayed.requests, relayed.answers))
