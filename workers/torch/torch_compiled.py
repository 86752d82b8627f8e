"""misfold's own programs under torch.compile, called in the circumstances that they ask for."""

import functools
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import torch
from misfold_worker import Reply, Request
from torch import Tensor
from torch._inductor import config
from torch._inductor.codecache import PyCodeCache
from torch_cuda import on_the_cpu
from torch_earlier import earlier_calls
from torch_execution import (
    CompilerError,
    Observation,
    Refusal,
    empty_graph_caches,
    observe,
    observe_each,
    send_observations,
    send_switches,
)
from torch_forks import in_fork
from torch_gradients import gradients
from torch_kernels import Kernel, NotBuilt, kinds_of_code, shared_build
from torch_pipeline import register_weight_packing
from torch_programs import Program, decode, leaves
from torch_strides import transposed
from torch_switches import backend_without, switched_off

EARLIER_KINDS = ("numbers", "sizes", "copies")
# A reduction tries many inputs on one program.
MOST_KEPT = 256
# A program that takes longer is compiled again by itself, where misfold's timeout applies.
SECONDS_IN_A_BATCH = 5


class TooSlow(BaseException):
    """The compiler would catch an Exception."""


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    def stop(*_: Any) -> None:
        raise TooSlow

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


class Compiled:
    def __init__(self, request: Request) -> None:
        self.program = program = Program(request.graph)
        self._part_off = request.options.get("off", "")
        self._device = "cuda" if "cuda" in program.called else "cpu"
        program.move_weights(self._device)
        self._on_cpu = Program(on_the_cpu(request.graph)) if self._device == "cuda" else program
        self.lowered: list[str] = []
        self.kernels: list[Kernel] = []
        self._earlier_kinds = [kind for kind in EARLIER_KINDS if kind in program.called]
        self._has_been_called = False
        self._error: CompilerError | None = None

    @functools.cached_property
    def _function(self) -> Callable[..., Any]:
        return torch.compile(self.program.f, backend=backend_without(self._part_off))

    def observe(self, values: list[Tensor], is_compiled: bool) -> Observation:
        with torch.set_grad_enabled(bool(self.program.gradients)):
            if not is_compiled and self._device == "cuda":
                # An index out of range would cost the whole process there.
                inputs = self._on_cpu.plain_inputs(values)
                observe(lambda: (leaves(self._on_cpu.function(*inputs)), []), inputs, False)
            values = [value.to(self._device) for value in values]
            if not is_compiled:
                return self._observe(self.program.f, values, False)
            if self._error is not None:
                raise self._error
            if self._has_been_called:
                return self._observe(self._function, values, True)
            self._has_been_called = True
            try:
                with self._compiling():
                    return self._observe(self._after_earlier_calls, values, True)
            except CompilerError as error:
                self._error = error
                raise

    @contextmanager
    def _compiling(self) -> Iterator[None]:
        # Dynamo would take all programs for one function, whose sizes vary.
        torch._dynamo.pgo.reset_code_state()
        with ExitStack() as settings:
            settings.enter_context(switched_off(self._part_off, self.lowered))
            # So that its kernels are built with the others.
            settings.enter_context(
                torch._functorch.config.patch(force_non_lazy_backward_lowering=True)
            )
            if self._earlier_kinds:
                settings.enter_context(empty_graph_caches())
            else:  # Nothing could be found in them.
                settings.enter_context(config.patch(fx_graph_cache=False))
                settings.enter_context(torch._functorch.config.patch(enable_autograd_cache=False))
            yield

    def _after_earlier_calls(self, *arguments: Any) -> Any:
        if self._earlier_kinds:
            for earlier in earlier_calls(self.program.f, list(arguments), self._earlier_kinds):
                with suppress(NotBuilt):
                    self._function(*earlier)
        return self._function(*arguments)

    def _observe(
        self, function: Callable[..., Any], values: list[Tensor], is_compiled: bool
    ) -> Observation:
        program = self.program
        inputs = program.plain_inputs(
            values, transposed if "transposed" in program.called else None
        )
        for tensor, (_, _, named) in zip(inputs, program.shapes.values(), strict=False):
            if named and is_compiled:
                torch._dynamo.maybe_mark_dynamic(tensor, named)

        def call() -> tuple[list[Tensor], list[Tensor]]:
            returned = leaves(function(*program.arguments(*inputs)))
            wanted = [inputs[number] for number in program.gradients]
            extra = gradients(returned, wanted) if wanted else []
            return returned, program.results(returned, inputs) + extra

        return observe(call, inputs, is_compiled)


class Compiler:
    """A program that comes alone is compiled just as a user's is. Those of a batch share one run
    of the C++ compiler.
    """

    def __init__(self) -> None:
        self._kept: dict[str, Compiled] = {}

    @staticmethod
    def _key(request: Request) -> str:
        return repr((request.graph, request.options))

    def _make_room(self, count: int) -> None:
        if len(self._kept) + count > MOST_KEPT:
            self._kept.clear()
            torch._dynamo.reset()
            PyCodeCache.cache_clear(purge=True)

    def prepare(self, batch: list[Request], reply: Reply) -> None:
        requests = [
            request
            for request in batch
            if request.inputs
            and request.options.get("execute") in ("true", "only")
            and not request.listed("passes")
            and "cuda" not in request.circumstances
            and self._key(request) not in self._kept
        ]
        if len(requests) < 2:
            return
        reply.add("slow")
        self._make_room(len(requests))
        with shared_build() as kernels:
            for request in requests:
                before = len(kernels)
                with suppress(TooSlow, Refusal), _time_limit(SECONDS_IN_A_BATCH):
                    compiled = Compiled(request)
                    if compiled.program.source:
                        continue
                    values = [decode(*tensor) for tensor in request.inputs[0]]
                    compiled.observe(values, False)
                    with suppress(NotBuilt, CompilerError):
                        compiled.observe(values, True)
                    compiled.kernels = kernels[before:]
                    self._kept[self._key(request)] = compiled

    def execute(self, request: Request, reply: Reply, is_compiled: bool) -> None:
        reply.add("stage", "execute")
        if is_compiled:
            reply.add("slow")
        if config.freezing and is_compiled and "cuda" not in request.circumstances:
            pairs = in_fork(lambda: self._observe_frozen(request))
            return send_observations(pairs, reply)
        if self._key(request) not in self._kept:
            self._make_room(1)
            self._kept[self._key(request)] = Compiled(request)
        compiled = self._kept[self._key(request)]
        # A trace confirms a finding, which must show with PyTorch's own build.
        for kernel in compiled.kernels if request.trace else []:
            kernel.entry = None
        try:
            send_observations(observe_each(compiled.observe, request, is_compiled), reply)
        finally:
            send_switches(compiled.lowered, request, reply)
        for kind in sorted(set().union(*map(kinds_of_code, compiled.kernels))):
            reply.add("code", kind)
        return None

    @staticmethod
    def _observe_frozen(request: Request) -> Any:
        register_weight_packing()
        return observe_each(Compiled(request).observe, request, True)
