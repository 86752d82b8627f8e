"""The stage `execute`: a run of the real torch.compile, or of eager PyTorch."""

import functools
import os
import re
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple
from unittest import mock

import torch
from misfold_worker import Reply, Request
from torch import Tensor
from torch._functorch._aot_autograd.autograd_cache import AOTAutogradCache
from torch._inductor import config, cpu_vec_isa
from torch._inductor.codecache import FxGraphCache
from torch_forks import in_fork
from torch_pipeline import register_weight_packing, sharing_text
from torch_programs import Program, decode, encode, leaves, shape_text
from torch_tracing import storage_key
from torch_user_program import UserProgram


class Refusal(Exception):
    """The program is not valid in eager PyTorch."""


class CompilerError(Exception):
    """torch.compile raised an error on a valid program."""


class Observation(NamedTuple):
    """What a caller sees of one call."""

    outputs: list[bytes]
    sharing: set[str]
    # For each returned tensor, its strides and the first tensor that it shares storage with.
    layouts: list[str]


def error_text(error: Exception) -> str:
    """Names the innermost of Inductor's functions. misfold takes each such site for one defect."""
    error = getattr(error, "inner_exception", error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if re.search("_inductor/(fx_passes|decomp|lowering)", f.filename)]
    site = (own or frames)[-1].name
    return f"died in {site} of {type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"


def contract_text(effect: str) -> str:
    """One defect shows as either kind of effect, so the id is made of the first line alone."""
    return f"an input is not kept apart as in eager PyTorch\n{effect}"


def shared_storage(returned: list[Tensor], inputs: list[Tensor]) -> set[str]:
    return {
        sharing_text(output, number)
        for output, tensor in enumerate(returned)
        for number, given in enumerate(inputs)
        if tensor.numel() and storage_key(tensor) == storage_key(given)
    }


def _layout_text(number: int, returned: list[Tensor], inputs: list[Tensor]) -> str:
    tensor = returned[number]
    if tensor.numel() == 0:
        return "no elements"
    owners = {f"input {k}": given for k, given in enumerate(inputs)}
    owners |= {f"returned tensor {k}": other for k, other in enumerate(returned[:number])}
    owner = next((name for name in owners if storage_key(owners[name]) == storage_key(tensor)), "")
    # The stride of an axis of one element has no effect.
    strides = [step for step, size in zip(tensor.stride(), tensor.shape, strict=True) if size > 1]
    return f"strides {strides}" + (f" in the storage of {owner}" if owner else "")


@contextmanager
def _empty_graph_caches() -> Iterator[None]:
    """A graph from another run would skip the passes. But the caches have bugs of their own, which
    show between the calls of one program, so they stay on.
    """
    with tempfile.TemporaryDirectory(prefix="misfold-") as folder, ExitStack() as patches:
        for cache in (FxGraphCache, AOTAutogradCache):
            own = functools.partial(os.path.join, folder, cache.__name__)
            patches.enter_context(mock.patch.object(cache, "_get_tmp_dir", staticmethod(own)))
        yield


def _observe(
    call: Callable[[], list[Tensor]],
    inputs: list[Tensor],
    results: Callable[[list[Tensor], list[Tensor]], list[Tensor]],
    is_compiled: bool,
) -> Observation:
    try:
        returned = call()
    except Exception as error:
        if is_compiled:
            raise CompilerError(error_text(error)) from error
        raise Refusal(str(error).partition("\n")[0]) from error
    return Observation(
        [f"{shape_text(x)}\n".encode() + encode(x) for x in results(returned, inputs)],
        shared_storage(returned, inputs),
        [_layout_text(number, returned, inputs) for number in range(len(returned))],
    )


def observe_user_program(user: UserProgram, values: list[Tensor], is_compiled: bool) -> Observation:
    def work() -> Observation:
        if is_compiled:
            register_weight_packing()
        call = functools.partial(user.run, values, is_compiled)
        return _observe(call, user.parameters, list.__add__, is_compiled)

    if not is_compiled:
        return in_fork(work)
    # Here, since each fork would probe the CPU again.
    cpu_vec_isa.valid_vec_isa_list()
    with _empty_graph_caches():
        return in_fork(work, user.threads)


Observer = Callable[[list[Tensor], bool], Observation]


def _observer_of_graph(program: Program) -> Observer:
    compiled = functools.cache(lambda: torch.compile(program.function, dynamic=None))

    def observe(values: list[Tensor], is_compiled: bool) -> Observation:
        inputs = [value.clone() for value in values]
        for tensor, (_, _, named) in zip(inputs, program.shapes.values(), strict=False):
            if named and is_compiled:
                torch._dynamo.maybe_mark_dynamic(tensor, named)
        function = compiled() if is_compiled else program.function
        return _observe(lambda: leaves(function(*inputs)), inputs, program.results, is_compiled)

    return observe


def _observe_each(
    observe: Observer, request: Request, is_compiled: bool
) -> list[tuple[Observation, Observation]]:
    """For each set of inputs, the eager call and the one that is judged."""
    pairs: list[tuple[Observation, Observation]] = []
    for tensors in request.inputs:
        values = [decode(*tensor) for tensor in tensors]
        try:
            eager = observe(values, False)
        except Refusal:
            # As on an index out of range. The sets of results must line up with those of inputs.
            if pairs:
                break
            raise
        pairs.append((eager, observe(values, True) if is_compiled else eager))
    return pairs


def _observe_graph(
    program: Program, request: Request, is_compiled: bool
) -> list[tuple[Observation, Observation]]:
    def work() -> list[tuple[Observation, Observation]]:
        if is_compiled:
            torch._dynamo.reset()
            register_weight_packing()
        return _observe_each(_observer_of_graph(program), request, is_compiled)

    if not is_compiled:
        return work()
    with _empty_graph_caches():
        return in_fork(work) if config.freezing else work()


def execute(
    program: Program | UserProgram, request: Request, reply: Reply, is_compiled: bool
) -> None:
    reply.add("stage", "execute")
    if is_compiled:
        reply.add("slow")
    if isinstance(program, Program):
        pairs = _observe_graph(program, request, is_compiled)
    else:
        pairs = _observe_each(
            functools.partial(observe_user_program, program), request, is_compiled
        )
    reply.add_outputs(judged.outputs for _, judged in pairs)
    if new_sharing := {text for eager, judged in pairs for text in judged.sharing - eager.sharing}:
        reply.add("contract", contract_text(min(new_sharing)))
    if isinstance(program, Program):
        return
    for eager, judged in pairs:
        for number, (was, now) in enumerate(zip(eager.layouts, judged.layouts, strict=False)):
            if was != now:
                details = f"returned tensor {number} has {now}, and in eager PyTorch {was}"
                return reply.add("skip", f"a changed layout is not judged: {details}")
