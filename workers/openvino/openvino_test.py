import json

from harness import TestCase, main

TARGET = "openvino@2026.5.1"
HEADER = '<ir_version: 8, opset_import: ["": 18]>\n'
PAD = "g (float[1] x, float v) => (float[2] y) <int64[2] p = {0, 1}> { y = Pad(x, p, v) }"


class OpenVinoTest(TestCase):
    def check(self, graph, status):
        self.require_target(TARGET)
        (self.folder / "model.onnxtxt").write_text(HEADER + graph)
        run = self.misfold("check", "model.onnxtxt", f"--target={TARGET}", "--json", status=status)
        return json.loads(run.stdout)

    def test_a_product_keeps_the_precision_of_f32(self):
        self.check("g (float[8,8] x, float[8,8] w) => (float[8,8] y) { y = MatMul(x, w) }", 0)

    def test_an_input_that_becomes_the_output_is_fed(self):
        self.check("g (float[2] x) => (float[2] y) { y = Dropout(x) }", 0)

    def test_a_fusion_may_round_again(self):
        graph = """g (float[4] x) => (float[4] y) <float a = {3}, float b = {0}, float c = {6}>
            { s = Add(x, a) t = Clip(s, b, c) y = Mul(x, t) }"""
        (self.folder / "model.json").write_text('{"inputs": [[-1, 1, 2, -2]]}')
        self.assertEqual(self.check(graph, 0)["allowances"], ["unseen-rewrites"])

    def test_a_zero_point_of_another_rank_is_the_models_fault(self):
        (self.folder / "bad.onnxtxt").write_text(
            '<ir_version: 8, opset_import: ["": 18]>\n'
            "g (int8 x, float s, int8[1] z) => (float y) { y = DequantizeLinear(x, s, z) }"
        )
        run = self.misfold("check", "bad.onnxtxt", f"--target={TARGET}", status=2)
        self.assertIn("the zero point needs the shape of the scale", run.stderr)

    def test_an_instance_without_a_spatial_axis_has_no_right_value(self):
        graph = """g (float[2,1] x, float[1] s, float[1] b) => (float[2,1] y)
            { y = InstanceNormalization(x, s, b) }"""
        self.assertIn("unspecified", self.check(graph, 4)["skipped"])

    def test_a_type_that_it_narrows_is_skipped(self):
        case = self.check("g (double[2] x) => (double[2] y) { y = Neg(x) }", 4)
        self.assertIn("narrows float64", case["skipped"])

    def test_the_script_of_a_wrong_value_fails(self):
        self.assertEqual(self.check(PAD, 1)["kind"], "wrong-value")
        self.misfold("reduce", "model.onnxtxt", f"--target={TARGET}", "--out=out", status=1)
        (finding,) = (self.folder / "out/findings").iterdir()
        issue = json.loads(self.misfold("export", finding, "--format=issue", "--json").stdout)
        self.assertEqual(issue["runs"][-1]["end"], "failed")
        self.assertIn("got 0", issue["runs"][-1]["output"])


if __name__ == "__main__":
    main()
