"""Real optimizers' mistakes with open sizes are found, reduced and replayed."""

import json

from harness import TestCase, main

PINNED = """<ir_version: 8, opset_import: ["" : 17]>
g (float[N] x) => (float[3] y) <float[3] k = {1,2,3}> { y = Add(x, k) }"""

SHAPE_FROM_INPUT = """<ir_version: 10, opset_import: ["" : 21]>
g (float[4] x, int64[1,2] s) => (float[2,2] y) <int64[1] flat = {2}> {
  t = Reshape(s, flat)
  y = Reshape(x, t)
}"""


class OpenSizesTest(TestCase):
    def reduce_and_replay(self, text, target):
        self.require_target(target)
        (self.folder / "model.onnxtxt").write_text(text)
        self.misfold("reduce", "model.onnxtxt", "--target", target, "--out=out", status=1)
        self.assertIn("still failing", self.misfold("replay", "out", status=1).stdout)
        (case,) = self.folder.glob("out/findings/*/case.json")
        return json.loads(case.read_text())

    def test_a_pinned_size(self):
        case = self.reduce_and_replay(PINNED, "onnxslim@0.1.98")
        self.assertEqual((case["kind"], case["dims"]), ("invalid-output", {"N": 1}))
        self.assertEqual(case["needs"], ["the model as its file has it, with open sizes"])

    def test_an_input_that_decides_a_shape_keeps_its_value(self):
        case = self.reduce_and_replay(SHAPE_FROM_INPUT, "onnxruntime@1.26.0")
        self.assertEqual((case["kind"], case["inputs"][1]), ("invalid-output", [[2, 2]]))


if __name__ == "__main__":
    main()
