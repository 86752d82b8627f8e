"""The gradients of a program as graphs: those of eager autograd, and those of AOTAutograd.

A run of the forward and the backward pass is recorded as one program. So it has all that happens
between the two, such as a write to a tensor that the backward graph reads.
"""

from collections.abc import Callable
from typing import Any

import torch
from misfold_worker import Reply, Request
from own_errors import optimizer_at_work
from torch._functorch._aot_autograd.utils import make_boxed_func
from torch._functorch.aot_autograd import aot_function
from torch._functorch.partitioners import default_partition, min_cut_rematerialization_partition
from torch._inductor.decomposition import select_decomp_table
from torch._inductor.fx_passes.joint_graph import joint_graph_passes
from torch_execution import Refusal
from torch_gradients import gradients
from torch_programs import Program, leaves, text_of
from torch_tracing import CPU, EagerRecorder

# Each has those before it. Only the first has the plain partitioner, which is how `aot_eager` runs.
STEPS = ("tracing", "partitioner", "decompositions", "joint_graph")


def _results(program: Program, function: Callable[..., Any], inputs: list[torch.Tensor]) -> Any:
    returned = leaves(function(*inputs))
    wanted = [inputs[number] for number in program.gradients]
    return program.results(returned, inputs) + gradients(returned, wanted)


def _recorded(program: Program, function: Callable[..., Any], values: list[torch.Tensor]) -> str:
    module = EagerRecorder().trace(
        lambda *inputs: _results(program, function, list(inputs)), program.plain_inputs(values)
    )
    count = len(module.graph.output_node().args[0])  # type: ignore[arg-type]
    return f'{text_of(module)}RESULTS = "{", ".join(["return"] * count)}"\n'


def _through_aot_autograd(program: Program, steps: tuple[str, ...]) -> Callable[..., Any]:
    def partition(joint: torch.fx.GraphModule, inputs: Any, **options: Any) -> Any:
        if "joint_graph" in steps:
            joint_graph_passes(joint, CPU)
        if "partitioner" in steps:
            return min_cut_rematerialization_partition(joint, inputs, "inductor", **options)
        return default_partition(joint, inputs, **options)

    compiled: Callable[..., Any] = aot_function(
        program.function,
        fw_compiler=lambda module, _: make_boxed_func(module),
        partition_fn=partition,
        decompositions=select_decomp_table() if "decompositions" in steps else {},
        keep_inference_input_mutations=True,
    )
    return compiled


@torch.enable_grad()
def send_reference(program: Program, values: list[torch.Tensor], reply: Reply) -> None:
    reply.add("stage", "autograd")
    try:
        _results(program, program.function, program.plain_inputs(values))
    except Exception as error:
        raise Refusal(str(error).partition("\n")[0]) from error
    reply.add("reference", _recorded(program, program.function, values))


@torch.enable_grad()
def send_backward(
    program: Program, values: list[torch.Tensor], request: Request, reply: Reply
) -> None:
    reply.add("stage", "backward")
    for count in range(1 if request.trace else len(STEPS), len(STEPS) + 1):
        if request.trace:
            reply.add("pass", STEPS[count - 1])
        compiled = _through_aot_autograd(program, STEPS[:count])
        with optimizer_at_work():
            # The first call traces.
            _results(program, compiled, program.plain_inputs(values))
        reply.add("aten", _recorded(program, compiled, values))
