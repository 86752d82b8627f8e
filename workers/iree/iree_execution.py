"""The stages `compile` and `execute`."""

import math
import re
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path

from driver import compile_module, run_module
from misfold_worker import Reply, Request, death_text

# Makes the compiler say which pass it is about to run.
NAMING_FLAGS = ["--mlir-print-ir-before-all", "--mlir-elide-elementsattrs-if-larger=1"]

_RESULTS = re.compile(r'function_type = \(.*?\) -> (.*?), (?:res_attrs.*)?sym_name = "main"')
_TENSOR = re.compile(r"tensor<((?:\d+x)*)(\w+)")


def _first_error(run: subprocess.CompletedProcess[bytes]) -> str:
    errors = run.stderr.decode(errors="replace")
    found = re.search(r"(?:error|ERROR): (.*)|\d: ([A-Z_]+; .*)", errors)
    return (found[found.lastindex or 0] if found else errors.partition("\n")[0])[:300]


def _death(run: subprocess.CompletedProcess[bytes]) -> str:
    causes = re.findall(
        r"(?:Assertion|LLVM ERROR|UNREACHABLE).*", run.stderr.decode(errors="replace")
    )
    return ": ".join(["died of a fatal error", death_text(run.returncode), *causes[:1]])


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
    def __init__(self) -> None:
        # A reduction tries many inputs on one graph.
        self._compile = lru_cache(maxsize=64)(compile_module)
        self._last_pass = lru_cache(maxsize=64)(self._find_last_pass)

    def _find_last_pass(self, module: str) -> str:
        log = compile_module(module, *NAMING_FLAGS).stderr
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
            run = run_module(folder / "module", inputs, outputs)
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
