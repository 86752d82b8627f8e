"""The target `torch-onnx`: PyTorch's exporter, whose ONNX model misfold evaluates."""

# ruff: noqa: E402
import gc
import os

# Collections would take much of the time that PyTorch needs to load.
gc.disable()
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import functools
import logging
import warnings
from collections.abc import Callable
from typing import Any
from unittest import mock

import misfold_worker
import onnx
import onnxscript.optimizer
import torch
import torch._export.utils
from misfold_worker import Reply, Request, error_text
from own_errors import optimizer_at_work, skipping_own_errors
from torch.onnx._internal.exporter._registration import ONNXRegistry
from torch_compiled import Compiler
from torch_execution import Refusal, execute_user_program
from torch_forks import in_fork
from torch_loading import UserPrograms, answer_with_graph, reset_modes, try_eagerly
from torch_onnx_driver import export
from torch_programs import Program, leaves
from torch_user_program import UserProgram

REMEMBERED_EXPORTS = 64
LARGEST_REMEMBERED_GRAPH = 1 << 14
# The exporter translates these whole, and misfold has them. So a finding can name their arguments.
WHOLE_OPS = {
    getattr(torch.ops.aten, name).default
    for name in ("cross_entropy_loss", "nll_loss_nd", "kl_div", "l1_loss")
}

# The model after each stage.
Models = dict[str, bytes]


def root_cause(error: BaseException) -> BaseException:
    return root_cause(error.__cause__) if error.__cause__ else error


def exported_models(
    call: Callable[[list[torch.Tensor]], list[torch.Tensor]],
    program: Program,
    inputs: list[torch.Tensor],
    owner: Any = None,
) -> Models:
    """An ONNX model cannot write to its inputs, so it returns their last values as well."""
    copies = [tensor.clone() for tensor in inputs]
    call(copies)
    is_written = [copy._version > 0 for copy in copies]

    def results(*given: torch.Tensor) -> list[torch.Tensor]:
        own = [x.clone() if writes else x for x, writes in zip(given, is_written, strict=True)]
        return program.results(call(own), own)

    open_axes = {k: named for k, (_, _, named) in enumerate(program.shapes.values())}
    try:
        exported = export(results, inputs, open_axes, owner)
    except torch.onnx.OnnxExporterError as error:
        raise NotImplementedError(error_text(root_cause(error)).partition("\n")[0]) from None
    # misfold has no sequences. Without this, it could not read the model before the optimizer.
    if any(node.op_type == "SplitToSequence" for node in exported.model.graph):
        with optimizer_at_work():
            onnxscript.optimizer.fold_constants(exported.model)
            onnxscript.optimizer.remove_unused_nodes(exported.model)
    models = {"export": exported.model_proto.SerializeToString()}
    with optimizer_at_work():
        exported.optimize()
    return models | {"optimize": exported.model_proto.SerializeToString()}


def export_graph(text: str) -> Models:
    program = Program(text)
    inputs = try_eagerly(program, Request())[0]
    return exported_models(lambda given: leaves(program.function(*given)), program, inputs)


# A reduction asks for one graph again and again, to try other inputs on the answer.
remembered_export = functools.lru_cache(REMEMBERED_EXPORTS)(export_graph)


def export_user_program(user: UserProgram, program: Program) -> Models:
    inputs = [tensor.detach() for tensor in user.parameters]
    return in_fork(lambda: exported_models(user.call_on, program, inputs, user.function))


def complaint_about(model: bytes) -> str:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return str(error).strip().partition("\n")[0]
    return ""


def send(models: Models, request: Request, reply: Reply) -> None:
    for stage, model in models.items():
        if request.trace or stage == "optimize":
            reply.add("stage", stage)
            if complaint := complaint_about(model):
                return reply.add(
                    "invalid-output", f"ONNX's checker rejects it\nCaused by {complaint}"
                )
            reply.add("onnx", model)
        if stage == request.until:
            break
    return None


def answer(users: UserPrograms, request: Request, reply: Reply) -> None:
    if request.program:
        return answer_with_graph(users, request, reply, WHOLE_OPS)
    program = Program(request.graph)
    user = users.get(program.source)
    if program.source and user is None:
        return reply.add("skip", "the worker was restarted, and a program is not loaded twice")
    if request.options.get("execute") == "eager":
        if user is not None:
            return execute_user_program(user, request, reply, is_compiled=False)
        with torch.no_grad():
            return Compiler().execute(request, reply, is_compiled=False)
    reply.add("stage", "export")
    if user is None:
        is_small = len(request.graph) <= LARGEST_REMEMBERED_GRAPH
        return send(
            (remembered_export if is_small else export_graph)(request.graph), request, reply
        )
    reply.add("slow")
    send(export_user_program(user, program), request, reply)
    if left_out := [*user.unjudged, *({"dynamic sizes"} & {*user.circumstances()})]:
        reply.add("skip", f"a part of the program is not judged: {'; '.join(left_out)}")
    return None


def serve(users: UserPrograms, **connection: Any) -> None:
    """`connection` has arguments for `serve_requests`."""

    def handle(request: Request, reply: Reply) -> None:
        try:
            with torch.no_grad():
                answer(users, request, reply)
        except Refusal as refusal:
            reply.add("skip", f"eager PyTorch refuses it: {refusal}")

    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    reset_modes()
    # Each export would build the same table of translations, and load the same ops twice.
    loading = "_materialize_cpp_cia_ops"
    if hasattr(torch._export.utils, loading):
        setattr(
            torch._export.utils, loading, functools.cache(getattr(torch._export.utils, loading))
        )
    cached = staticmethod(functools.cache(ONNXRegistry.from_torchlib))
    mock.patch.object(ONNXRegistry, "from_torchlib", cached).start()
    greeting = [
        ("version", torch.__version__.partition("+")[0]),
        ("reads", "aten"),
        ("batch", "8"),
        ("op-by-op", ""),
        ("verifies", ""),
        ("executes", "execute"),
        ("option", "execute=false"),
        ("values", "execute=false|eager"),
        ("unoptimized", "execute=eager"),
        misfold_worker.allow(
            "unseen-rewrites", ["export", "optimize"], "its folder rounds each op of a translation"
        ),
    ]
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    misfold_worker.serve_requests(lambda: skipping_own_errors(handle), greeting, **connection)


if __name__ == "__main__":
    serve({}, fork=True)
