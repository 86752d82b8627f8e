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
from torch._inductor import cpu_vec_isa
from torch._inductor.codecache import FxGraphCache
from torch_cuda import move_all_tensors
from torch_forks import in_fork
from torch_kernels import NotBuilt
from torch_pipeline import register_weight_packing, sharing_text
from torch_programs import decode, encode, shape_text
from torch_switches import backend_without, switched_off, switches
from torch_tracing import storage_key
from torch_user_program import UserProgram


class Refusal(Exception):
    """The program is not valid in eager PyTorch."""


class CompilerError(Exception):
    """torch.compile raised an error on a valid program."""

    def __init__(self, message: str, place: str) -> None:
        super().__init__(message, place)
        self.message, self.place = message, place

    def __str__(self) -> str:
        return self.message


class Observation(NamedTuple):
    """What a caller sees of one call."""

    outputs: list[bytes]
    sharing: set[str]
    # For each returned tensor, its strides and the first tensor that it shares storage with.
    layouts: list[str]
    # The ops that Inductor lowered for it.
    lowered: list[str]


def error_text(error: Exception) -> str:
    """Names the innermost of Inductor's functions. misfold takes each such site for one defect."""
    error = getattr(error, "inner_exception", error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if re.search("_inductor/(fx_passes|decomp|lowering)", f.filename)]
    site = (own or frames)[-1].name
    return f"died in {site} of {type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"


def compiler_error(error: Exception) -> CompilerError:
    """Its place is the compiler's innermost function, or the first words of g++ about a kernel."""
    error = getattr(error, "inner_exception", error)
    if complaint := re.search(r"error: (.*)", getattr(error, "output", None) or ""):
        plain = re.sub(r"['\u2018].*?['\u2019]|\{.*|\(.*", " ", complaint[1])
        place = "_".join(re.findall(r"[a-z]+", plain)[:5])
        return CompilerError(f"the generated code does not compile: {complaint[1]}", f"c++/{place}")
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if re.search("/_(inductor|functorch|decomp|refs|dynamo)/", f.filename)]
    # PyTorch watches the ops of the first call alone, through these two functions.
    frame = ([f for f in own if f.name not in ("_fn", "__torch_dispatch__")] or frames)[-1]
    module = os.path.basename(frame.filename).removesuffix(".py")
    return CompilerError(error_text(error), f"{module}/{frame.name}/{type(error).__name__}")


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
def empty_graph_caches() -> Iterator[None]:
    """A graph from another run would skip the passes. But the caches have bugs of their own, which
    show between the calls of one program, so they stay on.
    """
    with tempfile.TemporaryDirectory(prefix="misfold-") as folder, ExitStack() as patches:
        for cache in (FxGraphCache, AOTAutogradCache):
            own = functools.partial(os.path.join, folder, cache.__name__)
            patches.enter_context(mock.patch.object(cache, "_get_tmp_dir", staticmethod(own)))
        yield


def observe(
    call: Callable[[], tuple[list[Tensor], list[Tensor]]], inputs: list[Tensor], is_compiled: bool
) -> Observation:
    """`call` gives the returned tensors, and all results."""
    try:
        returned, results = call()
        # A kernel's fault shows only now.
        if any(x.is_cuda for x in results):
            torch.cuda.synchronize()
    except NotBuilt:
        raise
    except Exception as error:
        if is_compiled:
            raise compiler_error(error) from error
        raise Refusal(str(error).partition("\n")[0]) from error
    return Observation(
        [f"{shape_text(x)}\n".encode() + encode(x) for x in results],
        shared_storage(returned, inputs),
        [_layout_text(number, returned, inputs) for number in range(len(returned))],
        [],
    )


def observe_user_program(
    user: UserProgram,
    values: list[Tensor],
    is_compiled: bool,
    part_off: str = "",
    on_cuda: bool = False,
) -> Observation:
    def call() -> tuple[list[Tensor], list[Tensor]]:
        if on_cuda:
            move_all_tensors()
        returned, others = user.run(values, backend_without(part_off) if is_compiled else None)
        return returned, returned + others + user.parameters

    def compiled() -> Observation:
        register_weight_packing()
        lowered: list[str] = []
        with switched_off(part_off, lowered):
            return observe(call, user.parameters, True)._replace(lowered=lowered)

    if torch.cuda.is_initialized():
        raise NotImplementedError("a program runs in a fork, and CUDA has started")
    if not is_compiled:
        return in_fork(lambda: observe(call, user.parameters, False))
    # Here, since each fork would probe the CPU again.
    cpu_vec_isa.valid_vec_isa_list()
    with empty_graph_caches():
        return in_fork(compiled, user.threads)


Pairs = list[tuple[Observation, Observation]]


def observe_each(
    observer: Callable[[list[Tensor], bool], Observation], request: Request, is_compiled: bool
) -> Pairs:
    """For each set of inputs, the eager call and the one that is judged."""
    pairs: Pairs = []
    for tensors in request.inputs:
        values = [decode(*tensor) for tensor in tensors]
        try:
            eager = observer(values, False)
        except Refusal:
            # As on an index out of range. The sets of results must line up with those of inputs.
            if pairs:
                break
            raise
        pairs.append((eager, observer(values, True) if is_compiled else eager))
    return pairs


def send_observations(pairs: Pairs, reply: Reply) -> None:
    reply.add_outputs(judged.outputs for _, judged in pairs)
    if new_sharing := {text for eager, judged in pairs for text in judged.sharing - eager.sharing}:
        reply.add("contract", contract_text(min(new_sharing)))


def send_switches(lowered: list[str], request: Request, reply: Reply) -> None:
    for name in switches(lowered) if request.trace else []:
        reply.add("switch", name)


def execute_user_program(
    user: UserProgram, request: Request, reply: Reply, is_compiled: bool
) -> None:
    reply.add("stage", "execute")
    reply.add("slow")
    observer = functools.partial(
        observe_user_program,
        user,
        part_off=request.options.get("off", ""),
        on_cuda="cuda" in request.circumstances,
    )
    pairs = observe_each(observer, request, is_compiled)
    send_observations(pairs, reply)
    if is_compiled and not user.is_compiled:
        send_switches(pairs[0][1].lowered, request, reply)
    for eager, judged in pairs:
        for number, (was, now) in enumerate(zip(eager.layouts, judged.layouts, strict=False)):
            if was != now:
                details = f"returned tensor {number} has {now}, and in eager PyTorch {was}"
                return reply.add("skip", f"a changed layout is not judged: {details}")
