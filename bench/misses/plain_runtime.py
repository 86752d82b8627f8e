"""A worker that runs a model on ONNX Runtime without optimization, and does nothing else."""

import os

# Before numpy loads: its threads would not survive a fork.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import onnxruntime
from arrays import decode, encode
from misfold_worker import Reply, Request, serve_requests


def handle(request: Request, reply: Reply) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Without VNNI, products of u8 and s8 otherwise saturate at 16 bits.
    options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(
        request.model, options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
    for inputs in request.inputs:
        feed = {n: decode(*x) for n, x in zip(request.listed("names"), inputs, strict=True)}
        reply.add_outputs([[encode(output) for output in session.run(None, feed)]])


if __name__ == "__main__":
    serve_requests(lambda: handle, fork=True)
