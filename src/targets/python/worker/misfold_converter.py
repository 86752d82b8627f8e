"""A worker for a converter that takes ONNX and gives no graph back (docs/converters.md).

import misfold_converter

def convert(model: bytes):
    network = my_converter.load(model)
    return lambda feeds: network.run(feeds)

misfold_converter.serve(convert)
"""

import os
import pickle
import resource
from collections.abc import Callable, Iterable, Sequence
from tempfile import TemporaryFile
from typing import Any

# Before numpy loads: its threads would not survive a fork.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import onnx.parser
from arrays import decode, encode
from crash_sites import CrashSites
from misfold_worker import (
    ANSWER_DESCRIPTOR,
    Handler,
    Reply,
    Request,
    answer_batch,
    fill_stray_memory,
    greet,
    read_batches,
    signal_text,
)
from onnx_checker import TRIVIAL, complaint_about

# Takes NumPy arrays by the names of the inputs, and gives the outputs in the model's order.
Run = Callable[[dict[str, Any]], Sequence[Any]]

REQUESTS_PER_FORK = 32
RETIRED_STATUS = 75


def _serve_in_short_lived_forks(
    handle: Handler,
    greeting: Iterable[tuple[str, str]],
) -> None:
    """For an optimizer that damages its memory, and may die of it several graphs later.

    If a child dies while it confirms a failure, and has served others before, a new one tries.
    """
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sites = CrashSites()
    with open(ANSWER_DESCRIPTOR, "wb", closefd=False) as answers, TemporaryFile() as retry:
        reply = Reply(answers)
        greet(reply, greeting)

        def note_for_retry(batch: list[Request]) -> None:
            os.pwrite(retry.fileno(), pickle.dumps(batch), 0)

        again: list[Request] = []
        while True:
            note_for_retry([])
            if (child := os.fork()) == 0:
                sites.watch()
                answer_batch(handle, again, reply)
                served = len(again)
                for batch in read_batches():
                    note_for_retry(batch if served and len(batch) == 1 and batch[0].trace else [])
                    answer_batch(handle, batch, reply)
                    if (served := served + len(batch)) >= REQUESTS_PER_FORK:
                        os._exit(RETIRED_STATUS)
                os._exit(0)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if status == 0:
                return
            noted = os.pread(retry.fileno(), os.fstat(retry.fileno()).st_size, 0)
            again = [] if status == RETIRED_STATUS else pickle.loads(noted)
            if status != RETIRED_STATUS and not again:
                death = signal_text(-status) if status < 0 else f"exit status {status}"
                reply.add("crash", f"{sites.describe()}: {death}")
                reply.add("died", death)
                reply.add("end")


def serve(
    convert: Callable[[bytes], Run],
    version: str = "",
    types: Iterable[str] = (),
    greeting: Iterable[tuple[str, str]] = (),
) -> None:
    """Serves a function from a serialized model to a function that runs it.

    NotImplementedError skips a graph. `types` are those that campaigns generate, such as "f32".
    Both functions run in a forked child, so no thread may have started yet.
    """
    fill_stray_memory()

    def handle(request: Request, reply: Reply) -> None:
        reply.add("stage", "convert")
        # Each failure is confirmed with a trace, so only then must the model be valid.
        if request.trace and (complaint := complaint_about(request.model)):
            reply.add("skip", f"ONNX's checker rejects the model: {complaint}")
            return
        run = convert(request.model)
        reply.add("stage", "execute")
        results = []
        for inputs in request.inputs:
            arrays = (decode(*tensor) for tensor in inputs)
            outputs = run(dict(zip(request.input_names, arrays, strict=True)))
            results.append([encode(output) for output in outputs])
        reply.add_outputs(results)

    fields = {"version": version, "reads": "onnx", "executes": "", "batch": "32"}
    if types:
        fields["types"] = ",".join(types)
    # The checker builds its tables on first use, which each fork would do again.
    complaint_about(onnx.parser.parse_model(TRIVIAL).SerializeToString())
    _serve_in_short_lived_forks(handle, [*fields.items(), *greeting])
