"""The worker of the target `jax`: XLA's whole pipeline, as jaxlib runs it.

Usage: jax_worker.py PLATFORM
"""

import importlib
import importlib.util
import re
import resource
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import jax
import jax.extend
import jax.interpreters.mlir
import jaxlib.version
import ml_dtypes
import numpy as np
from arrays import add_type, decode, encode
from driver import _compile
from jaxlib import _jax
from misfold_worker import Handler, Reply, Request, serve_requests
from own_errors import optimizer_at_work, skipping_own_errors
from spelling import unknown_pass

# These classes moved in 0.10.
hlo: Any = (
    importlib.import_module("jaxlib._hlo") if importlib.util.find_spec("jaxlib._hlo") else _jax
)

STOPPED = "misfold has the optimized module"
BETWEEN_PASSES = "*.after_*.before_*.hlo.pb"
TRIVIAL = "HloModule m ENTRY main { x = f32[2] parameter(0) ROOT y = f32[2] negate(x) }"


def module_text(module: Any) -> str:
    return str(module.to_string(hlo.HloPrintOptions.short_parsable()))


def with_device_counts(hlo_text: str, stablehlo: str) -> str:
    """The translation leaves these out, since JAX passes them as options of the compile."""
    header, _, body = hlo_text.partition("\n")
    for name, key in (("num_partitions", "num_partitions"), ("num_replicas", "replica_count")):
        found = re.search(rf'mhlo\.{name}"?\s*=\s*(\d+)', stablehlo)
        if found and found[1] != "1" and f"{key}=" not in header:
            header += f", {key}={found[1]}"
    return f"{header}\n{body}"


def generic_form(stablehlo: str) -> str:
    with jax.interpreters.mlir.make_ir_context():
        module = jax.interpreters.mlir.ir.Module.parse(stablehlo)
        return str(module.operation.get_asm(print_generic_op_form=True))


def to_stablehlo(text: str) -> str:
    try:
        proto = hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
        return str(_jax.mlir.xla_computation_to_mlir_module(hlo.XlaComputation(proto)))
    except jax.errors.JaxRuntimeError as error:
        raise NotImplementedError(f"StableHLO cannot say it: {error}") from error


@contextmanager
def without_new_files() -> Iterator[None]:
    """A failed check reads the library's symbols for its stack trace, which outlasts a batch."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


class Compiler:
    """Compiles on one device, and stops before code generation where it can."""

    def __init__(self, platform: str, dumps: Path) -> None:
        self._dumps = dumps
        jax.config.update("jax_platforms", platform)
        self._passes: set[str] = set()
        self._stops = False
        self._optimized = b""
        # Code generation, and a GPU's autotuning, may need files.
        self._needs_files = platform != "cpu" or not hasattr(jax.extend, "xla")
        if hasattr(jax.extend, "xla"):
            jax.extend.xla.register_hlo_module_transformation(self._intercept, name="misfold")
        # A wrong platform fails here. Later compiles of this kind open no file.
        self._compile(to_stablehlo(TRIVIAL), {}, executes=False)

    def _intercept(self, module: bytes) -> None:
        self._optimized = module
        if self._stops:
            raise RuntimeError(STOPPED)

    @optimizer_at_work()
    def _compile(self, stablehlo: str, flags: dict[str, Any], executes: bool) -> tuple[str, Any]:
        """Returns the optimized module, and the executable if there is one."""
        self._stops, self._optimized = not executes, b""
        if not executes:
            flags = {**flags, "xla_backend_optimization_level": 0}
        executable = None
        try:
            # The ids of errors have this function's name in them.
            executable = _compile(stablehlo, flags)
        except jax.errors.JaxRuntimeError as error:
            if not (self._stops and self._optimized):
                declines = re.search(
                    "unimplemented|not implemented|unsupported|not supported", str(error), re.I
                )
                if declines:
                    raise NotImplementedError(str(error)) from error
                raise
        finally:
            self._stops = False
        if executable is not None and not self._optimized:
            return module_text(executable.hlo_modules()[0]), executable
        return module_text(
            hlo.HloModule.from_serialized_hlo_module_proto(self._optimized)
        ), executable

    def _dump_flags(self) -> dict[str, Any]:
        return {
            "xla_dump_to": str(self._dumps),
            # With ".*", XLA would leave out the passes that change nothing. A crash needs them all.
            "xla_dump_hlo_pass_re": ".+",
            # XLA's own threads flush subnormals, and would print them as 0.
            "xla_dump_hlo_as_proto": True,
        }

    def _compile_with_trace(
        self, stablehlo: str, flags: dict[str, Any], executes: bool, reply: Reply
    ) -> Any:
        """Replies with the module after each pass that changed it, from XLA's dumps."""
        self._dumps.mkdir(mode=0o700)
        try:
            optimized, executable = self._compile(stablehlo, flags | self._dump_flags(), executes)
        finally:
            reply_with_dumps(self._dumps, reply)
            shutil.rmtree(self._dumps, ignore_errors=True)
        reply.add("stage", "optimize")
        reply.add("graph", optimized)
        return executable

    def _pass_names(self) -> set[str]:
        """XLA ignores a pass that it does not have. The dumps of any module name those it has."""
        if not self._passes:
            self._dumps.mkdir(mode=0o700)
            try:
                self._compile(to_stablehlo(TRIVIAL), self._dump_flags(), executes=True)
                for path in self._dumps.glob(BETWEEN_PASSES):
                    place = path.name.rpartition(".before_")[0]
                    pipeline, _, name = place.rpartition(".after_")
                    self._passes |= {pipeline.rpartition(".")[2], name}
            finally:
                shutil.rmtree(self._dumps, ignore_errors=True)
        return self._passes

    def handle(self, request: Request, reply: Reply) -> None:
        disabled = request.listed("disable")
        if disabled and (complaint := unknown_pass(disabled, self._pass_names())):
            reply.add("bad-option", f"disable: {complaint}")
            return
        if request.is_stablehlo:
            reply.add("stage", "import")
            with optimizer_at_work():
                computation = _jax.mlir.mlir_module_to_xla_computation(request.graph)
            text = module_text(computation.get_hlo_module())
            reply.add("graph", with_device_counts(text, request.graph))
            reply.add("generic", generic_form(request.graph))
            return
        reply.add("stage", "import")
        stablehlo = to_stablehlo(request.graph)
        reply.add("stage", "optimize")
        flags = (
            {"xla_disable_hlo_passes": request.options["disable"]}
            if request.options.get("disable")
            else {}
        )
        executes = bool(request.inputs) and request.until in ("", "execute")
        if request.trace:
            executable = self._compile_with_trace(stablehlo, flags, executes, reply)
        else:
            with nullcontext() if executes or self._needs_files else without_new_files():
                optimized, executable = self._compile(stablehlo, flags, executes)
            reply.add("graph", optimized)
        reply.add("stage", "execute")
        for inputs in request.inputs if executes else ():
            arguments = [jax.device_put(decode(*tensor)) for tensor in inputs]
            with optimizer_at_work():
                outputs = [np.asarray(output) for output in executable.execute(arguments)]
            reply.add_outputs([[encode(output) for output in outputs]])


def dumped_module(dump: bytes) -> str:
    """A dump is an HloProto whose only field is the module: a tag, a varint length, the bytes."""
    start = next(i for i in range(1, len(dump)) if dump[i] < 0x80) + 1
    return module_text(hlo.HloModule.from_serialized_hlo_module_proto(dump[start:]))


def reply_with_dumps(folder: Path, reply: Reply) -> None:
    for path in folder.glob("*.before_optimizations.hlo.pb"):
        reply.add("stage", "import")
        reply.add("graph", dumped_module(path.read_bytes()))
    reply.add("stage", "optimize")
    previous = b""
    for path in sorted(folder.glob(BETWEEN_PASSES)):
        name = path.name.rpartition(".before_")[0].rpartition(".after_")[2]
        dump = path.read_bytes()
        if name != "pipeline-start" and dump != previous:
            reply.add("pass", name)
            reply.add("graph", dumped_module(dump))
        previous = dump
    reply.add("stage", "optimize")


def pass_that_crashed(folder: Path) -> str:
    """The name of each dump tells the pass that comes next. Only a trace leaves dumps."""
    last = max(folder.glob(BETWEEN_PASSES), default=None)
    shutil.rmtree(folder, ignore_errors=True)
    name = last.name.removesuffix(".hlo.pb").rpartition(".before_")[2] if last else ""
    return "" if name == "pipeline-end" else name


def start(dumps: Path) -> Handler:
    add_type("bf16", ml_dtypes.bfloat16)
    return skipping_own_errors(Compiler(sys.argv[1], dumps).handle, Request(TRIVIAL))


if __name__ == "__main__":
    GREETING = {
        "version": jaxlib.version.__version__,
        "verifies": "",
        "executes": "",
        "merge": "",
        "reads": "stablehlo",
        "batch": "64",
        "list": "disable=",
    }
    # misfold ends a worker by killing it, so the folder exists only during a trace.
    DUMPS = Path(tempfile.gettempdir(), f"misfold-{uuid.uuid4().hex}")
    serve_requests(
        lambda: start(DUMPS),
        GREETING.items(),
        fork=True,
        last_pass=lambda: pass_that_crashed(DUMPS),
    )
