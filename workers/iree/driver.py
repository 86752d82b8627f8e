"""Compiles StableHLO with iree-compile, and runs it with iree-run-module."""

import importlib.util
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

COMPILE_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
    # By default, f64 becomes f32 on purpose.
    "--iree-input-demote-f64-to-f32=false",
    "--mlir-disable-threading",
]


def package_folder(name: str) -> Path:
    """Importing the package would load all of the compiler."""
    spec = importlib.util.find_spec(name)
    if spec is None or not spec.submodule_search_locations:
        raise SystemExit(f"{name} is missing: install iree-base-compiler and iree-base-runtime")
    return Path(spec.submodule_search_locations[0])


def run_tool(command: Sequence[str | Path], text: str = "") -> subprocess.CompletedProcess[bytes]:
    # Naming the frames of a crash would take seconds.
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(
        command, input=text.encode(), capture_output=True, env=environment, check=False
    )


def compile_module(module: str, *flags: str) -> subprocess.CompletedProcess[bytes]:
    compiler = package_folder("iree.compiler") / "_mlir_libs/iree-compile"
    return run_tool([compiler, *COMPILE_FLAGS, "-", *flags], module)


def input_type(shape: str) -> str:
    """`2x3xi8` for `u8[2,3]`: a compiled function's integers have no sign."""
    name, _, dims = shape.rstrip("]").partition("[")
    element = "i1" if name == "pred" else re.sub("^[su]", "i", name)
    return "x".join([*filter(None, dims.split(",")), element])


def run_module(
    module: Path, inputs: Iterable[tuple[str, bytes]], outputs: Iterable[Path]
) -> subprocess.CompletedProcess[bytes]:
    """Takes the shape and the bytes of each input, which it writes beside the module."""
    flags = ["--device=local-sync", "--function=main", f"--module={module}"]
    for k, (shape, data) in enumerate(inputs):
        (path := module.with_name(f"input{k}.bin")).write_bytes(data)
        flags.append(f"--input={input_type(shape)}={f'@{path}' if data else ''}")
    runner = package_folder("iree._runtime_libs") / "iree-run-module"
    return run_tool([runner, *flags, *(f"--output=@{path}" for path in outputs)])
