"""Reads files as NumPy and ONNX really write them."""

import json

from harness import TestCase, main

WRITE_FILES = """
import os, numpy as np, onnx
from onnx import helper, numpy_helper
x = np.arange(6, dtype=np.float32).reshape(2, 3)
graph = helper.make_graph(
    [helper.make_node("Sub", ["x", "w"], ["y"])], "g",
    [helper.make_tensor_value_info("x", 1, ["N", 3])],
    [helper.make_tensor_value_info("y", 1, ["N", 3])],
    [numpy_helper.from_array(np.float32([1, 2, 3]), "w")])
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])
onnx.save(model, "model.onnx", save_as_external_data=True, location="weights", size_threshold=0)
np.save("plain.npy", x)
np.save("fortran.npy", np.asfortranarray(x))
np.save("big_endian.npy", x.astype(">f4"))
np.save("double.npy", x.astype(np.float64))
np.savez("unnamed.npz", x)
np.savez_compressed("named.npz", other=x * 2, x=x)
os.mkdir("test_data_set_0")
onnx.save_tensor(numpy_helper.from_array(x), "test_data_set_0/input_0.pb")
"""


class InputFilesTest(TestCase):
    def setUp(self):
        super().setUp()
        python = self.require_target("onnxoptimizer@0.4.2") / "venv/bin/python"
        self.execute(python, "-c", WRITE_FILES)

    def evaluate(self, inputs, status=0):
        return self.misfold("eval", "model.onnx", "--inputs", inputs, "--json", status=status)

    def test_every_form_gives_the_same_result(self):
        forms = "plain.npy fortran.npy big_endian.npy unnamed.npz named.npz test_data_set_0"
        for inputs in forms.split():
            outputs = json.loads(self.evaluate(inputs).stdout)["outputs"]
            self.assertEqual(outputs, [[[-1, -1, -1], [2, 2, 2]]], inputs)

    def test_errors_name_the_cause(self):
        self.assertIn("must be f32[2,3], not f64[2,3]", self.evaluate("double.npy", 2).stderr)
        (self.folder / "weights").write_bytes(b"1234")
        self.assertIn("weights is too short for tensor w", self.evaluate("plain.npy", 2).stderr)


if __name__ == "__main__":
    main()
