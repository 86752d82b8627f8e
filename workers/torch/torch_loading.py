"""What comes before a compiler or an exporter: loading a user's program, and an eager run."""

import os
import sys
from collections.abc import Callable, Collection
from typing import Any

import torch
from misfold_worker import Reply, Request
from torch_execution import Refusal, shared_storage
from torch_programs import Program, decode, leaves
from torch_user_program import InvalidProgram, UserProgram

# By the path of their file, which runs only once.
UserPrograms = dict[str, UserProgram]


def reset_modes() -> None:
    """A user's program keeps those that it was given with, and graphs must run without."""
    torch.set_num_threads(1)
    torch.set_autocast_enabled("cpu", False)


def load(path: str) -> UserProgram:
    # So that a check of random weights can be repeated.
    torch.manual_seed(0)
    sys.path.insert(0, os.path.dirname(path))
    try:
        return UserProgram.of_file(path)
    except InvalidProgram:
        raise
    except (Exception, SystemExit) as error:
        raise InvalidProgram(f"{type(error).__name__}: {error}") from error
    finally:
        reset_modes()


def answer_with_graph(
    users: UserPrograms, request: Request, reply: Reply, whole_ops: Collection[Any] = ()
) -> None:
    reply.add("stage", "load")
    reply.add("slow")
    try:
        if request.program not in users:
            users[request.program] = load(request.program)
        user = users[request.program]
        text, notes = user.record(request.lacking, whole_ops, request.wants_gradients)
        for note in notes:
            reply.add("note", note)
        reply.add("aten", text)
    except InvalidProgram as error:
        reply.add("invalid-output", str(error))
    except NotImplementedError as error:
        reply.add("skip", str(error))


def eager_effects(function: Callable[..., Any], inputs: list[torch.Tensor]) -> set[str]:
    copies = [tensor.clone() for tensor in inputs]
    versions = [tensor._version for tensor in copies]
    shared = shared_storage(leaves(function(*copies)), copies)
    written = [number for number, copy in enumerate(copies) if copy._version != versions[number]]
    return shared | {f"input {number} is written to" for number in written}


def try_eagerly(program: Program, request: Request) -> tuple[list[torch.Tensor], set[str]]:
    """Inputs that eager PyTorch takes, and the effects of the program."""
    given = [[decode(*tensor) for tensor in tensors] for tensors in request.inputs[:1]]
    for inputs in [*given, program.filled_inputs(1), program.filled_inputs(0), None]:
        try:
            tried = program.counting_inputs() if inputs is None else inputs
            return tried, eager_effects(program.function, tried)
        except Exception as error:
            refusal = error
    raise Refusal(str(refusal).partition("\n")[0])
