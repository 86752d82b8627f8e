"""Compiles a StableHLO module with iree-compile, and runs it with iree-run-module."""

import math
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from misfold_worker import Reply, Request, signal_text

COMPILE_FLAGS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
    # By default, f64 becomes f32 on purpose.
    "--iree-input-demote-f64-to-f32=false",
    "--mlir-disable-threading",
]
# Makes the compiler say which pass it is about to run.
NAMING_FLAGS = ["--mlir-print-ir-before-all", "--mlir-elide-elementsattrs-if-larger=1"]

_RESULTS = re.compile(r'function_type = \(.*?\) -> (.*?), (?:res_attrs.*)?sym_name = "main"')
_TENSOR = re.compile(r"tensor<((?:\d+x)*)(\w+)")


def _run(command: Sequence[str | Path], text: str = "") -> subprocess.CompletedProcess[bytes]:
    # Naming the frames of a crash would take seconds.
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(
        command, input=text.encode(), capture_output=True, env=environment, check=False
    )


def _first_error(run: subprocess.CompletedProcess[bytes]) -> str:
    errors = run.stderr.decode(errors="replace")
    found = re.search(r"(?:error|ERROR): (.*)|\d: ([A-Z_]+; .*)", errors)
    return (found[found.lastindex or 0] if found else errors.partition("\n")[0])[:300]


def _death(run: subprocess.CompletedProcess[bytes]) -> str:
    causes = re.findall(
        r"(?:Assertion|LLVM ERROR|UNREACHABLE).*", run.stderr.decode(errors="replace")
    )
    return ": ".join(["died of a fatal error", signal_text(-run.returncode), *causes[:1]])


def _input_type(shape: str) -> str:
    """`2x3xi8` for `u8[2,3]`: a compiled function's integers have no sign."""
    name, _, dims = shape.rstrip("]").partition("[")
    element = "i1" if name == "pred" else re.sub("^[su]", "i", name)
    return "x".join([*filter(None, dims.split(",")), element])


def _result_shapes(module: str) -> list[tuple[str, int]]:
    """The shape of each result in misfold's spelling, and its size in bytes."""
    shapes = []
    for sizes, element in _TENSOR.findall("".join(_RESULTS.findall(module))):
        dims = sizes.split("x")[:-1]
        name = "pred" if element == "i1" else re.sub("^s?i", "s", element.replace("ui", "u"))
        width = (int(element.lstrip("usibf")) + 7) // 8
        shapes.append((f"{name}[{','.join(dims)}]", width * math.prod(map(int, dims))))
    return shapes


class Executor:
    def __init__(self, compiler: Path, runner: Path) -> None:
        self._command = [str(compiler), *COMPILE_FLAGS, "-"]
        self._runner = runner
        # A reduction tries many inputs on one graph.
        self._compile = lru_cache(maxsize=64)(lambda module: _run(self._command, module))
        self._last_pass = lru_cache(maxsize=64)(self._find_last_pass)

    def _find_last_pass(self, module: str) -> str:
        log = _run([*self._command, *NAMING_FLAGS], module).stderr
        names = re.findall(rb"IR Dump Before \S+?:? \(?([\w-]+)", log)
        return names[-1].decode() if names else ""

    def refuses(self, module: str) -> bool:
        return self._compile(module).returncode > 0

    def answer(self, request: Request, reply: Reply) -> None:
        reply.add("stage", "compile")
        compiled = self._compile(request.graph)
        if compiled.returncode < 0:
            reply.add("pass", self._last_pass(request.graph))
            reply.add("crash-anywhere", _death(compiled))
        elif compiled.returncode > 0:
            reply.add("skip", f"IREE cannot compile it: {_first_error(compiled)}")
        elif request.until != "compile":
            reply.add("stage", "execute")
            with tempfile.TemporaryDirectory(prefix="misfold-") as folder:
                Path(folder, "module").write_bytes(compiled.stdout)
                self._execute(Path(folder), request, reply)

    def _execute(self, folder: Path, request: Request, reply: Reply) -> None:
        shapes = _result_shapes(request.graph)
        outputs = [folder / f"output{k}.bin" for k in range(len(shapes))]
        results = []
        for inputs in request.inputs:
            flags = ["--device=local-sync", "--function=main", f"--module={folder / 'module'}"]
            for k, (shape, data) in enumerate(inputs):
                (path := folder / f"input{k}.bin").write_bytes(data)
                flags.append(f"--input={_input_type(shape)}={f'@{path}' if data else ''}")
            run = _run([self._runner, *flags, *(f"--output=@{path}" for path in outputs)])
            if run.returncode < 0:
                return reply.add("crash-anywhere", _death(run))
            if run.returncode > 0:
                return reply.add("skip", f"IREE cannot run what it compiled: {_first_error(run)}")
            tensors = []
            for (shape, size), path in zip(shapes, outputs, strict=True):
                if len(data := path.read_bytes()) != size:
                    return reply.add("invalid-output", f"a result of {shape} has {len(data)} bytes")
                tensors.append(f"{shape}\n".encode() + data)
            results.append(tensors)
        return reply.add_outputs(results)
