"""The target `torch`: the graph passes of torch.compile, and the code that it generates.

Usage: torch_worker.py DEVICE
"""

# ruff: noqa: E402
import gc
import os
import sys

from torch_sleef import load_sleef

# Collections would take much of the time that PyTorch needs to load.
gc.disable()
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", TORCHINDUCTOR_COMPILE_THREADS="1")
# CUDA does not survive a fork. PyTorch starts it whenever it sees a GPU, and else to look for one.
os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
if __name__ == "__main__" and sys.argv[1] == "cpu":
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
load_sleef()

import logging
import warnings
from contextlib import closing, nullcontext
from typing import Any, NamedTuple

import misfold_worker
import torch
from devices import allow_from_here, allowance_fields
from misfold_worker import Reply, Request
from own_errors import is_the_optimizers, skipping_own_errors
from torch._inductor import config
from torch_backward import send_backward, send_reference
from torch_compiled import Compiler
from torch_cuda import ALLOWANCES, on_the_cpu, restart_if_broken
from torch_driver import POST_GRAD_OPTIONS, PRE_GRAD_OPTIONS, SWITCHES, config_for
from torch_execution import (
    CompilerError,
    Refusal,
    contract_text,
    error_text,
    execute_user_program,
    observe_user_program,
)
from torch_forks import Died
from torch_loading import UserPrograms, answer_with_graph, reset_modes, try_eagerly
from torch_pipeline import Pipeline, Run
from torch_programs import Program, decode
from torch_shortcuts import take_shortcuts
from torch_user_program import UserProgram

REMEMBERED_ANSWERS = 256
LARGEST_REMEMBERED_GRAPH = 1 << 14


class Tools(NamedTuple):
    pipeline: Pipeline
    compiler: Compiler
    users: UserPrograms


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


def fails_to_compile(user: UserProgram, request: Request, reply: Reply) -> bool:
    reply.add("slow")
    try:
        observe_user_program(user, [decode(*tensor) for tensor in request.inputs[0]], True)
    except CompilerError:
        return True
    return False


def allow_for_device(request: Request, reply: Reply) -> None:
    allow_from_here(ALLOWANCES if "cuda" in request.circumstances else (), reply)


def answer_for_user(
    pipeline: Pipeline, program: Program, user: UserProgram, request: Request, reply: Reply
) -> None:
    """The passes run on the graph, to name the one at fault. The program itself is executed."""
    way = request.options.get("execute", "some")
    unjudged = user.unjudged
    if way in ("some", "false"):
        optimize(pipeline, program, request, reply)
        unjudged = list(dict.fromkeys(unjudged + user.circumstances()))
    else:
        try:
            is_the_graph = way == "true" and "off" not in request.options
            is_the_graph = is_the_graph and not user.circumstances() and not program.called
            if is_the_graph and not optimize(pipeline, program, request, reply):
                return
        except Exception as error:
            # The graph is not what Dynamo gives the passes, so an error needs a witness.
            if is_the_optimizers(error) and fails_to_compile(user, request, reply):
                raise
        allow_for_device(request, reply)
        execute_user_program(user, request, reply, is_compiled=way != "eager")
    if unjudged:
        reply.add("skip", f"a part of the program is not judged: {'; '.join(unjudged)}")


def judge_graphs(pipeline: Pipeline, program: Program, request: Request, reply: Reply) -> bool:
    """The stages before execution. Gives whether to go on."""
    way = request.options.get("execute", "some")
    # Who asks for the execution by name knows that the stages before it are right.
    is_wanted = way not in ("only", "eager") and "off" not in request.options
    is_wanted = is_wanted and request.until != "execute"
    if program.gradients:
        values = try_eagerly(program, request)[0]
        send_reference(program, values, reply)
        if is_wanted:
            send_backward(program, values, request, reply)
        return request.until != "backward"
    # The passes would get the same graph in all circumstances.
    return not is_wanted or bool(program.called) or optimize(pipeline, program, request, reply)


def answer_for_graph(tools: Tools, program: Program, request: Request, reply: Reply) -> None:
    way = request.options.get("execute", "some")
    if not judge_graphs(tools.pipeline, program, request, reply):
        return
    if program.source:
        reply.add("skip", "the worker was restarted, and a program is not loaded twice")
    elif way in ("true", "only", "eager"):
        allow_for_device(request, reply)
        tools.compiler.execute(request, reply, is_compiled=way != "eager")
    elif program.called and (program.called != ["gradients"] or not program.gradients):
        reply.add("skip", "only an execution has the circumstances of its call")


def answer(tools: Tools, request: Request, reply: Reply) -> None:
    users = tools.users
    if request.program:
        return answer_with_graph(users, request, reply)
    if not request.graph:
        return reply.add("skip", "the graph is no PyTorch program")
    if "cuda" in request.circumstances and torch.cuda.device_count() == 0:
        return reply.add("skip", "it runs on a GPU, which needs --set device=cuda")
    passes = request.listed("passes")
    program = Program(on_the_cpu(request.graph))
    try:
        with torch.no_grad(), config.patch(config_for(passes)) if passes else nullcontext():
            if program.source in users:
                answer_for_user(tools.pipeline, program, users[program.source], request, reply)
            else:
                answer_for_graph(tools, program, request, reply)
    except Refusal as refusal:
        reply.add("skip", f"eager PyTorch refuses it: {refusal}")
        restart_if_broken()
    except CompilerError as error:
        restart_if_broken()
        reply.add("pass", error.place)
        reply.add("error-in-pass", str(error))
    except Died as death:
        reply.add("crash", str(death))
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


def start(tools: Tools) -> misfold_worker.Handler:
    """A reduction asks for one graph again and again, to try other inputs on the answer."""
    answers: dict[str, tuple[RecordedReply, list[str]]] = {}

    def handle(request: Request, reply: Reply) -> None:
        if "execute" in request.options or not 0 < len(request.graph) <= LARGEST_REMEMBERED_GRAPH:
            return answer(tools, request, reply)
        key = repr(request)
        if key in answers:
            recorded, rules = answers[key]
            for field in recorded.fields:
                reply.add(*field)
            return misfold_worker.fired(*rules)
        answer(tools, request, recorded := RecordedReply(reply))
        answers[key] = recorded, misfold_worker.fired_so_far()
        if len(answers) > REMEMBERED_ANSWERS:
            del answers[next(iter(answers))]

    return skipping_own_errors(handle)


def make_tools(users: UserPrograms) -> Tools:
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    reset_modes()
    config.compile_threads = 1
    return Tools(Pipeline(), Compiler(), users)


def start_collecting() -> None:
    # Otherwise each full collection would go through all of PyTorch.
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def serve(users: UserPrograms, device: str = "cpu", **connection: Any) -> None:
    """`connection` has arguments for `serve_requests`."""
    tools = make_tools(users)
    take_shortcuts()
    is_cpu = device == "cpu"
    # Registering the patterns may start CUDA, which only the fork that answers may do.
    rules = tools.pipeline.rules() if is_cpu else []
    greeting = [
        ("version", torch.__version__.partition("+")[0]),
        ("reads", "aten"),
        ("batch", "16"),
        ("cost", "execution=14"),
        ("cost", f"build={45 if is_cpu else 1}"),
        ("circumstances", "" if is_cpu else device),
        *allowance_fields(ALLOWANCES[:2]),
        ("code-share", "65"),
        ("option", "off="),
        ("switch-option", "off=inductor|kernels"),
        ("verifies", ""),
        ("executes", "execute"),
        ("option", "execute=some"),
        ("values", "execute=some|true|only|false|eager"),
        ("preset", "torch.compile execute=only"),
        ("unoptimized", "execute=eager"),
        ("list", "|".join(["passes=", *SWITCHES, *PRE_GRAD_OPTIONS, *POST_GRAD_OPTIONS])),
        misfold_worker.allow("approximate-functions", ["execute"], "erf in ATen/cpu/vec/vec256"),
        *misfold_worker.rule_fields(rules),
        # NAME_pattern_7 is one of many spellings that share a matcher.
        *(
            ("alias", f"{rule}={stem}")
            for rule in rules
            if (stem := rule.rstrip("0123456789")).endswith("_pattern_")
        ),
    ]
    start_collecting()
    misfold_worker.serve_requests(
        lambda: start(tools), greeting, prepare=tools.compiler.prepare, **connection
    )


if __name__ == "__main__":
    if sys.argv[1] not in ("cpu", "cuda"):
        sys.exit(f"--set device takes cpu or cuda, not '{sys.argv[1]}'")
    if sys.argv[1] == "cuda" and torch.cuda.device_count() == 0:
        sys.exit("this PyTorch sees no GPU; name one that does with --set python=PATH")
    serve({}, sys.argv[1], fork=True)
