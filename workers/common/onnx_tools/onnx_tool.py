"""The worker of a tool that rewrites an ONNX model."""

import importlib.metadata
from collections.abc import Callable, Collection, Iterable

import onnx
import onnx.parser
from misfold_worker import Reply, Request, serve_requests
from onnx_checker import TRIVIAL, complaint_about
from own_errors import optimizer_at_work, skipping_own_errors


def serve_tool(
    package: str,
    optimize: Callable[[onnx.ModelProto, Collection[str]], onnx.ModelProto],
    switches: Iterable[str],
    greeting: Iterable[tuple[str, str]] = (),
) -> None:
    """`optimize` takes the `switches` that are off. They are listed in the order of their use."""

    def handle(request: Request, reply: Reply) -> None:
        reply.add("stage", "optimize")
        # Each failure is confirmed with a trace, so only then must the model be valid.
        if request.trace and (complaint := complaint_about(request.model)):
            reply.add("skip", f"ONNX's checker rejects the model: {complaint}")
            return
        model = onnx.load_from_string(request.model)
        with optimizer_at_work():
            optimized = optimize(model, request.listed("disable")).SerializeToString()
        reply.add("onnx", optimized)
        if complaint := complaint_about(optimized):
            reply.add("invalid-output", complaint)

    fields = {
        "version": importlib.metadata.version(package),
        "verifies": "",
        "reads": "onnx",
        "batch": "16",
        "list": "|".join(["disable=", *switches]),
        "blame": "disable",
    }
    trivial = Request(model=onnx.parser.parse_model(TRIVIAL).SerializeToString())
    guarded = skipping_own_errors(handle, trivial)
    serve_requests(lambda: guarded, [*fields.items(), *greeting], fork=True)
