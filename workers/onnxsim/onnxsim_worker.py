"""The worker of the target `onnxsim`."""

from unittest import mock

import onnx.parser
from driver import optimize
from misfold_worker import allow
from onnx_checker import TRIVIAL
from onnx_tool import serve_tool
from onnxruntime_kernels import kernel_allowances
from onnxsim import onnx_simplifier, onnxsim_cpp2py_export

if __name__ == "__main__":
    # It registers its own passes when it first runs.
    optimize(onnx.parser.parse_model(TRIVIAL), [])
    # Each call would look again for schemas that the user registered, which is half of its time.
    mock.patch.object(onnx_simplifier, "import_onnx_schemas", lambda: 0, create=True).start()
    serve_tool(
        "onnxsim",
        optimize,
        ["constant_folding", *onnxsim_cpp2py_export._list_optimizers()],
        [
            allow("constant-defaults", ["optimize"], "onnxsim --help, on --mutable-initializer"),
            # It folds constants with ONNX Runtime.
            *kernel_allowances("optimize"),
        ],
    )
