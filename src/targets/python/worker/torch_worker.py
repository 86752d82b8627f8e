"""The target `torch`: the graph passes of torch.compile, and the code that it generates."""

# ruff: noqa: E402
import gc
import os

# Collections would take much of the time that PyTorch needs to load.
gc.disable()
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", TORCHINDUCTOR_COMPILE_THREADS="1")

import functools
import logging
import re
import runpy
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import closing, nullcontext
from typing import Any

import misfold_worker
import torch
from misfold_worker import Reply, Request
from own_errors import is_the_optimizers, optimizer_at_work, skipping_own_errors
from torch._inductor import config
from torch_pipeline import (
    POST_GRAD_OPTIONS,
    PRE_GRAD_OPTIONS,
    SWITCHES,
    Pipeline,
    Run,
    config_for,
    sharing_text,
)
from torch_programs import Program, decode, encode, leaves, on_tensors, shape_text, whole_text
from torch_tracing import record

REMEMBERED_ANSWERS = 256
LARGEST_REMEMBERED_GRAPH = 1 << 14


def load_file(path: str) -> tuple[Callable[..., Any], list[Any]]:
    """Runs a user's file, and gives its function of tensors and the inputs for it."""
    if path.lower().endswith(".pt2"):
        exported = torch.export.load(path)
        if exported.example_inputs is None:
            raise ValueError("it was saved without example inputs")
        function, arguments = exported.module(), exported.example_inputs
    else:
        sys.path.insert(0, os.path.dirname(path))
        scope = runpy.run_path(path)
        if "f" not in scope or "INPUTS" not in scope:
            raise ValueError("a program must define the function f and the list INPUTS")
        function, arguments = scope["f"], (tuple(scope["INPUTS"]), {})
    return on_tensors(function, arguments)


def as_it_is(function: Any) -> Any:
    return function


def answer_with_graph(path: str, reply: Reply) -> None:
    try:
        call, inputs = load_file(path)
        module = record(functools.partial(call, as_it_is), [tensor.clone() for tensor in inputs])
        text = whole_text(module, inputs)
    except (Exception, SystemExit) as error:
        return reply.add("skip", f"{type(error).__name__}: {error}")
    reply.add("stage", "load")
    reply.add("aten", text)


def shared_storage(returned: list[Any], inputs: list[Any]) -> set[str]:
    return {
        sharing_text(output, number)
        for output, tensor in enumerate(returned)
        for number, given in enumerate(inputs)
        if tensor.numel() and tensor.untyped_storage()._cdata == given.untyped_storage()._cdata
    }


def contract_text(effect: str) -> str:
    """One defect shows as either kind of effect, so the id is made of the first line alone."""
    return f"an input is not kept apart as in eager PyTorch\n{effect}"


def eager_effects(function: Callable[..., Any], inputs: list[Any]) -> set[str]:
    copies = [tensor.clone() for tensor in inputs]
    versions = [tensor._version for tensor in copies]
    shared = shared_storage(leaves(function(*copies)), copies)
    written = [number for number, copy in enumerate(copies) if copy._version != versions[number]]
    return shared | {f"input {number} is written to" for number in written}


def try_eagerly(program: Program, request: Request) -> tuple[list[Any], set[str]]:
    """Inputs that eager PyTorch takes, and the effects of the program."""
    given = [[decode(*tensor) for tensor in tensors] for tensors in request.inputs[:1]]
    for inputs in [*given, program.filled_inputs(1), program.filled_inputs(0), None]:
        try:
            tried = program.counting_inputs() if inputs is None else inputs
            return tried, eager_effects(program.function, tried)
        except Exception as error:
            refusal = error
    raise Refusal(str(refusal).partition("\n")[0])


class Refusal(Exception):
    """The program is not valid in eager PyTorch."""


def execute(program: Program, request: Request, reply: Reply, is_eager: bool) -> None:
    call: Callable[..., list[Any]]
    if program.source:
        call = load_file(os.fsdecode(program.source))[0]
    else:
        call = lambda wrap, *inputs: leaves(wrap(program.function)(*inputs))  # noqa: E731
    compiled = as_it_is if is_eager else functools.cache(lambda f: torch.compile(f, dynamic=None))
    reply.add("stage", "execute")
    if not is_eager:
        reply.add("slow")
        torch._dynamo.reset()
    results: list[list[bytes]] = []
    new_sharing: set[str] = set()
    for tensors in request.inputs:
        inputs = [decode(*tensor) for tensor in tensors]
        try:
            effects = eager_effects(functools.partial(call, as_it_is), inputs)
        except Exception as error:
            # As on an index out of range. The sets of results must line up with those of inputs.
            if results:
                break
            raise Refusal(str(error).partition("\n")[0]) from error
        for tensor, (_, _, named) in zip(inputs, program.shapes.values(), strict=False):
            if named:
                torch._dynamo.maybe_mark_dynamic(tensor, named)
        with optimizer_at_work():
            returned = call(compiled, *inputs)
        new_sharing |= shared_storage(returned, inputs) - effects
        outputs = returned + inputs if program.source else program.results(returned, inputs)
        results.append([f"{shape_text(tensor)}\n".encode() + encode(tensor) for tensor in outputs])
    reply.add_outputs(results)
    if new_sharing:
        reply.add("contract", contract_text(min(new_sharing)))


def optimize(pipeline: Pipeline, program: Program, request: Request, reply: Reply) -> bool:
    """Gives whether to go on to the execution."""
    inputs, effects = try_eagerly(program, request)
    run = Run(request, reply, effects)
    with closing(pipeline.stages(program, inputs, run)) as stages:
        is_cut_short = request.until in stages
    if not run.has_sent:
        reply.add("unchanged")
    for effect, (stage, name) in list(run.new_effects.items())[:1]:
        reply.add("stage", stage)
        reply.add("pass", name)
        reply.add("contract", contract_text(effect))
    return not is_cut_short and not run.new_effects


def error_text(error: Exception) -> str:
    """Names the innermost of Inductor's functions. misfold takes each such site for one defect."""
    error = getattr(error, "inner_exception", error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if re.search("_inductor/(fx_passes|decomp|lowering)", f.filename)]
    site = (own or frames)[-1].name
    return f"died in {site} of {type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"


def answer(pipeline: Pipeline, request: Request, reply: Reply) -> None:
    if request.program:
        return answer_with_graph(request.program, reply)
    if not request.graph:
        return reply.add("skip", "the graph is no PyTorch program")
    way = request.options.get("execute", "some")
    passes = request.listed("passes")
    program = Program(request.graph)
    try:
        with torch.no_grad(), config.patch(config_for(passes)) if passes else nullcontext():
            goes_on = way in ("only", "eager") or optimize(pipeline, program, request, reply)
            if goes_on and way in ("true", "only", "eager"):
                execute(program, request, reply, way == "eager")
    except Refusal as refusal:
        reply.add("skip", f"eager PyTorch refuses it: {refusal}")
    except Exception as error:
        if not is_the_optimizers(error):
            raise
        reply.add("invalid-output", error_text(error))


class RecordedReply(Reply):
    def __init__(self, reply: Reply) -> None:
        self._reply = reply
        self.fields: list[tuple[str, str | bytes]] = []

    def add(self, key: str, value: str | bytes = b"") -> None:
        self.fields.append((key, value))
        self._reply.add(key, value)


def start(pipeline: Pipeline) -> misfold_worker.Handler:
    """A reduction asks for one graph again and again, to try other inputs on the answer."""
    answers: dict[str, tuple[RecordedReply, list[str]]] = {}

    def handle(request: Request, reply: Reply) -> None:
        if "execute" in request.options or not 0 < len(request.graph) <= LARGEST_REMEMBERED_GRAPH:
            return answer(pipeline, request, reply)
        key = repr(request)
        if key in answers:
            recorded, rules = answers[key]
            for field in recorded.fields:
                reply.add(*field)
            return misfold_worker.fired(*rules)
        answer(pipeline, request, recorded := RecordedReply(reply))
        answers[key] = recorded, misfold_worker.fired_so_far()
        if len(answers) > REMEMBERED_ANSWERS:
            del answers[next(iter(answers))]

    return skipping_own_errors(handle)


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    torch.set_num_threads(1)
    # A cached result would skip the passes.
    config.fx_graph_cache = False
    torch._functorch.config.enable_autograd_cache = False
    pipeline = Pipeline()
    greeting = [
        ("version", torch.__version__.partition("+")[0]),
        ("reads", "aten"),
        ("batch", "16"),
        ("verifies", ""),
        ("executes", "execute"),
        ("option", "execute=some"),
        ("values", "execute=some|true|only|false|eager"),
        ("preset", "torch.compile execute=only"),
        ("list", "|".join(["passes=", *SWITCHES, *PRE_GRAD_OPTIONS, *POST_GRAD_OPTIONS])),
        misfold_worker.allow("approximate-functions", ["execute"], "erf in ATen/cpu/vec/vec256"),
        *misfold_worker.rule_fields(pipeline.rules()),
    ]
    # Otherwise each full collection would go through all of PyTorch.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    misfold_worker.serve_requests(lambda: start(pipeline), greeting, fork=True)


if __name__ == "__main__":
    main()
