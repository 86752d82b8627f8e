# ruff: noqa: E402
from harness import TestCase, import_as_worker, main

import_as_worker("onnxoptimizer")

import misfold_worker
import onnx.parser
from onnxoptimizer_worker import optimize_and_tell

MODEL = """<ir_version: 8, opset_import: ["": 13]> g (float[2,3] x) => (float[2,3] y) {
  a = Identity(x) b = Transpose<perm=[0,1]>(a) y = Neg(b) }"""


class PassesTest(TestCase):
    def test_only_the_passes_that_changed_the_model_fire(self):
        model = onnx.parser.parse_model(MODEL)
        kept = optimize_and_tell(model, ["eliminate_identity"])
        self.assertEqual([node.op_type for node in kept.graph.node], ["Identity", "Neg"])
        self.assertEqual(misfold_worker.fired_so_far(), ["eliminate_nop_transpose"])


if __name__ == "__main__":
    main()
