"""The worker's side of misfold's protocol (docs/your-optimizer.md).

import misfold_worker

def optimize(hlo_text: str) -> str: ...

misfold_worker.serve(optimize)
"""

import gc
import os
import resource
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, cast

REQUEST_DESCRIPTOR = 3
ANSWER_DESCRIPTOR = 4


@dataclass
class Request:
    """One graph to optimize."""

    graph: str = ""
    # In place of `graph`, for a worker that reads ONNX or LiteRT's `tfl`.
    model: bytes = b""
    is_stablehlo: bool = False
    options: dict[str, str] = field(default_factory=dict)
    # For each set of inputs, the shape and the bytes of each tensor.
    inputs: list[list[tuple[str, bytes]]] = field(default_factory=list)
    trace: bool = False
    until: str = ""
    # For an ONNX model that is executed, the name of each tensor of a set. An input that is
    # not named keeps its default.
    input_names: list[str] = field(default_factory=list)
    # In place of `graph`: the path of a user's program, whose graph is asked for.
    program: str = ""
    # With `program`: why misfold could not read its graph. It asks for one in which the ops that
    # these messages name are decomposed.
    lacking: list[str] = field(default_factory=list)
    # With `program`: whether its gradients are to be results of its graph.
    wants_gradients: bool = False
    # If false, there is no need to work out which rules fired.
    wants_rules: bool = True
    # How the graph is to be run: on how many devices, and with what else, such as "gpu".
    devices: int = 1
    circumstances: list[str] = field(default_factory=list)

    def listed(self, option: str) -> list[str]:
        return [member for member in self.options.get(option, "").split(",") if member]


class Reply:
    """Sends fields at once, so that what was sent tells where a crash happened."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe

    def add(self, key: str, value: str | bytes = b"") -> None:
        data = value.encode(errors="replace") if isinstance(value, str) else value
        self._pipe.writelines((b"%s %d\n" % (key.encode(), len(data)), data, b"\n"))
        self._pipe.flush()

    def add_outputs(self, results: Iterable[list[bytes]]) -> None:
        """Takes the encoded tensors for each set of inputs."""
        for tensors in results:
            self._pipe.write(b"outputs 0\n\n")
            self._pipe.writelines(b"tensor %d\n%s\n" % (len(data), data) for data in tensors)

    def end(self, fired_rules: Iterable[str]) -> None:
        names = [name.encode(errors="replace") for name in fired_rules]
        self._pipe.writelines(b"fired %d\n%s\n" % (len(name), name) for name in names)
        self.add("end")


Handler = Callable[[Request, Reply], None]


def allow(name: str, stages: Iterable[str], source: str) -> tuple[str, str]:
    """A field of the greeting: these stages need this slack, as `source` shows."""
    return "allow", f"{name}|{','.join(stages)}|{source}"


def rule_fields(names: Iterable[str]) -> list[tuple[str, str]]:
    """Fields of the greeting: these rules can fire."""
    return [("rule", name) for name in names]


_fired: set[str] = set()


def fired(*names: str) -> None:
    """Notes that these rules changed the graph at hand. The answer names each of them once."""
    _fired.update(names)


def fired_so_far() -> list[str]:
    return sorted(_fired)


def _read_batch(pipe: BinaryIO) -> list[Request]:
    """Reads all of a batch, so that a crash leaves none in the pipe. Empty at the end."""
    batch: list[Request] = []
    while header := pipe.readline():
        key, length = header.decode().split()
        value = pipe.read(int(length))
        pipe.read(1)
        if key == "end":
            return batch
        if key in ("graph", "aten", "stablehlo"):
            batch.append(Request(value.decode(errors="replace"), is_stablehlo=key == "stablehlo"))
        elif key in ("onnx", "tfl"):
            batch.append(Request(model=value))
        elif key == "program":
            batch.append(Request(program=os.fsdecode(value)))
        elif key == "option":
            name, _, setting = value.decode().partition("=")
            batch[-1].options[name] = setting
        elif key == "devices":
            batch[-1].devices = int(value)
        elif key == "circumstance":
            batch[-1].circumstances.append(value.decode())
        elif key == "input":
            batch[-1].input_names.append(value.decode(errors="replace"))
        elif key == "inputs":
            batch[-1].inputs.append([])
        elif key == "tensor":
            shape, _, data = value.partition(b"\n")
            batch[-1].inputs[-1].append((shape.decode(), data))
        elif key == "decompose":
            batch[-1].lacking.append(value.decode(errors="replace"))
        elif key == "gradients":
            batch[-1].wants_gradients = True
        elif key == "trace":
            batch[-1].trace = True
        elif key == "no-rules":
            batch[-1].wants_rules = False
        elif key == "until":
            batch[-1].until = value.decode()
    return []


def error_text(error: BaseException) -> str:
    """The error's type, the function that raised it, and its message."""
    places = [f" in {frame.name}" for frame in traceback.extract_tb(error.__traceback__)[-1:]]
    return f"{type(error).__name__}{''.join(places)}: {error}"


def _error_with_cause(error: BaseException) -> str:
    """A pass manager wraps what a pass raised. Ids leave out what follows "Caused by"."""
    chain = [error]
    while (cause := chain[-1].__cause__) and cause not in chain:
        chain.append(cause)
    if chain[-1] is error:
        return error_text(error)
    return f"{error_text(error)}\nCaused by {error_text(chain[-1])}"


def answer_batch(handle: Handler, batch: list[Request], reply: Reply) -> None:
    for request in batch:
        _fired.clear()
        try:
            handle(request, reply)
        except NotImplementedError as error:
            reply.add("skip", f"the optimizer does not implement it: {error}")
        except Exception as error:  # Any error on a valid graph is a finding.
            reply.add("invalid-output", _error_with_cause(error))
        reply.end(sorted(_fired))


def read_batches(descriptor: int = REQUEST_DESCRIPTOR) -> Iterator[list[Request]]:
    with open(descriptor, "rb", closefd=False) as requests:
        while batch := _read_batch(requests):
            yield batch


def greet(reply: Reply, greeting: Iterable[tuple[str, str]]) -> None:
    for key, value in [("misfold-worker", "1"), *greeting, ("end", "")]:
        reply.add(key, value)


def death_text(status: int) -> str:
    """For an exit status, or the negated number of a signal."""
    if status >= 0:
        return f"exit status {status}"
    return f"signal {-status} ({signal.strsignal(-status)})"


def start_fork(work: Callable[[], int]) -> int:
    """Returns the id of a fork that exits with the status that `work` gives."""
    with warnings.catch_warnings():
        # Python and JAX warn of any fork beside threads.
        warnings.simplefilter("ignore")
        child = os.fork()
    if child:
        return child
    status = 1
    try:
        # The parent's garbage, such as its temporary files, is not ours to finalize. And a
        # collection would copy most of the heap.
        gc.freeze()
        status = work()
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            status = stop.code or 0
        else:
            print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)  # It must never return into the caller's code.


def wait_for(child: int) -> int:
    """Gives what `death_text` takes."""
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def serve_requests(
    start: Callable[[], Handler],
    greeting: Iterable[tuple[str, str]] = (),
    fork: bool = False,
    descriptors: tuple[int, int] = (REQUEST_DESCRIPTOR, ANSWER_DESCRIPTOR),
    last_pass: Callable[[], str] = str,
    prepare: Callable[[list[Request], Reply], None] = lambda *_: None,
) -> None:
    """Answers requests with the handler that `start` returns, until misfold is done.

    With `fork`, each crash costs a fork and `start`, and not the loading of Python and its
    modules. No thread may be running then. After a crash, `last_pass` may name the pass that was
    running. `prepare` sees each batch before its requests are answered.
    """
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with open(descriptors[1], "wb", closefd=False) as answers:
        reply = Reply(answers)
        has_greeted = False

        def work() -> int:
            handle = start()
            if not has_greeted:
                greet(reply, greeting)
            for batch in read_batches(descriptors[0]):
                prepare(batch, reply)
                answer_batch(handle, batch, reply)
            return 0

        if not fork:
            work()
            return
        while (status := wait_for(start_fork(work))) < 0:
            has_greeted = True
            reply.add("died", death_text(status))
            if name := last_pass():
                reply.add("last-pass", name)
            reply.add("end")
        raise SystemExit(status)


def serve(
    optimize: Callable[[str], str] | Callable[[bytes], bytes],
    version: str = "",
    rules: Iterable[str] = (),
) -> None:
    """Serves a function from graph to graph; NotImplementedError skips a graph.

    A graph is HLO text, or with `--set format=onnx` the bytes of a serialized model. `rules` are
    the names that the function may pass to `fired`.
    """
    rewrite = cast("Callable[[str | bytes], str | bytes]", optimize)

    def handle(request: Request, reply: Reply) -> None:
        reply.add("stage", "optimize")
        graph = request.model or request.graph
        optimized = rewrite(graph)
        if optimized == graph:
            reply.add("unchanged")
        else:
            reply.add("onnx" if request.model else "graph", optimized)

    serve_requests(lambda: handle, [("version", version), ("batch", "32"), *rule_fields(rules)])
