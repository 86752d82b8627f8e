"""The worker of the target `jax`: XLA's whole pipeline, as jaxlib runs it.

Usage: jax_worker.py PLATFORM
"""

import errno
import os
import re
import resource
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.extend
import jaxlib.version
import ml_dtypes
import numpy as np
from arrays import add_type, decode, encode
from devices import allow_from_here, allowance_fields, restart_after
from driver import _compile, backend_with
from jax_dumps import dump_flags, last_pass, pass_names, reply_with_dumps
from jax_texts import (
    generic_form,
    is_sharded,
    module_text,
    proto_text,
    result_shapes,
    to_stablehlo,
    with_replica_count,
)
from jaxlib import _jax
from misfold_worker import Handler, Reply, Request, serve_requests
from own_errors import optimizer_at_work, skipping_own_errors
from sharded_run import run_sharded
from spelling import unknown_pass

STOPPED = "misfold has the optimized module"
TRIVIAL = "HloModule m ENTRY main { x = f32[2] parameter(0) ROOT y = f32[2] negate(x) }"
GPU_ALLOWANCES = ("tf32", "approximate-division", "approximate-functions")
# Each number of devices takes threads of its own.
USUAL_DEVICE_COUNTS = (1, 2, 3, 4, 6, 8, 16)


class Place(NamedTuple):
    backend: Any
    devices: int = 1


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
    """Stops before code generation where it can."""

    def __init__(self, platform: str, dumps: Path) -> None:
        self._platform, self._dumps = platform, dumps
        self._passes: set[str] = set()
        self._stops = False
        self._optimized = b""
        # A wrong platform fails here.
        self._usual = Place(backend_with(platform, 1))
        self._can_stop = platform == "cpu" and hasattr(jax.extend, "xla")
        if self._can_stop:
            jax.extend.xla.register_hlo_module_transformation(
                self._intercept, name="misfold", platforms="cpu"
            )
        # Later compiles of this kind open no file.
        self._compile(to_stablehlo(TRIVIAL), {}, self._usual, executes=False)

    def _intercept(self, module: bytes) -> None:
        self._optimized = module
        if self._stops:
            raise RuntimeError(STOPPED)

    @optimizer_at_work()
    def _compile(
        self, stablehlo: str, flags: dict[str, Any], place: Place, executes: bool
    ) -> tuple[str, Any]:
        """Returns the optimized module, and the executable if there is one."""
        self._stops, self._optimized = not executes, b""
        if not executes:
            flags = {**flags, "xla_backend_optimization_level": 0}
        executable = None
        try:
            # The ids of errors have this function's name in them.
            executable = _compile(stablehlo, flags, *place)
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
            return module_text(executable.hlo_modules()[0], place.devices), executable
        return proto_text(self._optimized, place.devices), executable

    @contextmanager
    def _dumping(self) -> Iterator[dict[str, Any]]:
        self._dumps.mkdir(mode=0o700)
        try:
            yield dump_flags(self._dumps)
        finally:
            shutil.rmtree(self._dumps, ignore_errors=True)

    def _pass_names(self) -> set[str]:
        """XLA ignores a pass that it does not have. The dumps of any module name those it has."""
        if not self._passes:
            with self._dumping() as flags:
                self._compile(to_stablehlo(TRIVIAL), flags, self._usual, executes=True)
                self._passes = pass_names(self._dumps)
        return self._passes

    def _place_of(self, request: Request) -> Place:
        platform = self._platform
        if ("gpu" in request.circumstances) != (platform != "cpu"):
            platform = "gpu" if platform == "cpu" else "cpu"
        count = next((n for n in USUAL_DEVICE_COUNTS if n >= request.devices), request.devices)
        try:
            backend = backend_with(platform, count if platform == "cpu" else 1)
        except RuntimeError as error:
            raise NotImplementedError(f"this JAX has no {platform}") from error
        if backend.local_device_count() < request.devices:
            raise NotImplementedError(f"this machine has no {request.devices} such devices")
        return Place(backend, request.devices)

    def handle(self, request: Request, reply: Reply) -> None:
        disabled = request.listed("disable")
        if disabled and (complaint := unknown_pass(disabled, self._pass_names())):
            return reply.add("bad-option", f"disable: {complaint}")
        reply.add("stage", "import")
        if request.is_stablehlo:
            return translate(request.graph, reply)
        place = self._place_of(request)
        try:
            return self._optimize(request, place, reply)
        except jax.errors.JaxRuntimeError as error:
            if place.backend.platform != "cpu" and not is_alive(place.backend):
                restart_after(error)
            raise

    def _optimize(self, request: Request, place: Place, reply: Reply) -> None:
        stablehlo = to_stablehlo(request.graph)
        reply.add("stage", "optimize")
        disabled = request.options.get("disable")
        flags = {"xla_disable_hlo_passes": disabled} if disabled else {}
        executes = bool(request.inputs) and request.until in ("", "execute")
        is_on_cpu = place.backend.platform == "cpu"
        is_reference = request.options.get("reference") == "optimized"
        if not is_on_cpu:
            reply.add("slow")
        if request.trace and not is_reference:
            with self._dumping() as dumping:
                try:
                    text, executable = self._compile(stablehlo, flags | dumping, place, executes)
                except jax.errors.JaxRuntimeError:
                    reply_with_dumps(self._dumps, place.devices, reply)
                    reply.add("last-pass", last_pass(self._dumps))
                    raise
                reply_with_dumps(self._dumps, place.devices, reply)
        else:
            # Code generation, and a GPU's autotuning, may need files.
            needs_files = executes or not (is_on_cpu and self._can_stop)
            try:
                with nullcontext() if needs_files else without_new_files():
                    text, executable = self._compile(stablehlo, flags, place, executes)
            except RuntimeError as error:
                if os.strerror(errno.EMFILE) not in str(error):
                    raise
                text, executable = self._compile(stablehlo, flags, place, executes)
        reply.add("reference" if is_reference else "hlo", text)
        if not is_on_cpu:
            allow_from_here(GPU_ALLOWANCES, reply)
        reply.add("stage", "execute")
        views = outputs_of(executable, stablehlo, request) if executes else []
        for number, view in enumerate(views[:1] if is_reference else views):
            if view not in views[:number]:
                reply.add("stage", "execute")
                reply.add_outputs(view)


def translate(stablehlo: str, reply: Reply) -> None:
    """A sharded program is not translated, since HLO cannot say what Shardy's ops do."""
    if not is_sharded(stablehlo):
        with optimizer_at_work():
            computation = _jax.mlir.mlir_module_to_xla_computation(stablehlo)
        reply.add("hlo", with_replica_count(module_text(computation.get_hlo_module()), stablehlo))
    with optimizer_at_work():
        reply.add("generic", generic_form(stablehlo))


def outputs_of(executable: Any, stablehlo: str, request: Request) -> list[list[list[bytes]]]:
    """By device, by set of inputs, and by output."""
    shapes = result_shapes(stablehlo) if request.devices > 1 else []
    sets = []
    for tensors in request.inputs:
        inputs = [decode(*tensor) for tensor in tensors]
        if request.devices > 1:
            sets.append(run_sharded(executable, inputs, shapes))
            continue
        arguments = [jax.device_put(x, executable.local_devices()[0]) for x in inputs]
        with optimizer_at_work():
            sets.append([list(map(np.asarray, executable.execute(arguments)))])
    return [[list(map(encode, outputs)) for outputs in view] for view in zip(*sets, strict=True)]


def is_alive(backend: Any) -> bool:
    try:
        np.asarray(jax.device_put(np.ones(1), backend.local_devices()[0]) + 1)
    except jax.errors.JaxRuntimeError:
        return False
    return True


def start(platform: str, dumps: Path) -> Handler:
    add_type("bf16", ml_dtypes.bfloat16)
    return skipping_own_errors(Compiler(platform, dumps).handle, Request(TRIVIAL))


def greeting(platform: str) -> list[tuple[str, str]]:
    is_cpu = platform == "cpu"
    return [
        ("version", jaxlib.version.__version__),
        ("verifies", ""),
        ("executes", ""),
        ("merge", ""),
        ("reads", "stablehlo"),
        ("batch", "64" if is_cpu else "16"),
        ("list", "disable="),
        ("shards", ""),
        ("circumstances", "" if is_cpu else "gpu"),
        *([("option", "devices=some"), ("values", "devices=some|1|2|3|4|5|6|7|8|12|16")] * is_cpu),
        ("option", "execute=some"),
        ("values", "execute=some|all"),
        ("option", "reference=original"),
        ("values", "reference=original|optimized"),
        *allowance_fields(GPU_ALLOWANCES),
    ]


if __name__ == "__main__":
    # misfold ends a worker by killing it, so the folder exists only during a trace.
    DUMPS = Path(tempfile.gettempdir(), f"misfold-{uuid.uuid4().hex}")
    # Only the fork starts a backend, since CUDA does not survive one.
    serve_requests(
        lambda: start(sys.argv[1], DUMPS),
        greeting(sys.argv[1]),
        fork=True,
        last_pass=lambda: last_pass(DUMPS),
    )
