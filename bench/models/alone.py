"""Loads a model once in its own runtime and runs it, on one thread and without misfold.

Usage: alone.py FILE SIZES, in the Python of the target. SIZES is as `check` prints it, such as
"batch=2, length=7; batch=1, length=12", and the model is run once at each.
"""

import sys


def run_onnx(path: str, choices: list[dict[str, int]]) -> None:
    import numpy as np
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    for sizes in choices:
        feed = {}
        for given in session.get_inputs():
            shape = [sizes.get(size, size) for size in given.shape]
            # piper is told how many of its phonemes count.
            value = sizes["phonemes"] if given.name == "input_lengths" else 1
            feed[given.name] = np.full(shape, value, "i8" if "int64" in given.type else "f4")
        session.run(None, feed)


def run_exported_program(path: str) -> None:
    import torch

    torch.set_num_threads(1)
    program = torch.export.load(path)
    args, kwargs = program.example_inputs
    with torch.no_grad():
        program.module()(*args, **kwargs)


def main() -> None:
    path, sizes = sys.argv[1:]
    if path.endswith(".pt2"):
        return run_exported_program(path)
    choices = [[pair.split("=") for pair in one.split(", ") if pair] for one in sizes.split("; ")]
    return run_onnx(path, [{name: int(size) for name, size in pairs} for pairs in choices])


if __name__ == "__main__":
    main()
