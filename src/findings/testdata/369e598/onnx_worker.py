"""A worker of release 0.1 for ONNX. It turns Sub into Add, and Add into Sum, for any type."""

from misfold_worker import Reply, Request, serve_requests


def handle(request: Request, reply: Reply) -> None:
    reply.add("stage", "optimize")
    # The names have one length, so the serialized model stays valid.
    reply.add("onnx", request.model.replace(b'"\3Add', b'"\3Sum').replace(b'"\3Sub', b'"\3Add'))


serve_requests(lambda: handle, [("reads", "onnx")])
