"""Several spellings of one defect of ONNX Runtime get one id, and blame the right pass."""

import json

from harness import ROOT, TestCase, main

TARGET = "onnxruntime@1.26.0"
HEADER = '<ir_version: 10, opset_import: ["" : 19]>\n'
PAIRS = """
    q = QuantizeLinear(x, one, zero) d = DequantizeLinear(q, one, zero)
    q2 = QuantizeLinear(d, one, shift) {} = DequantizeLinear(q2, one, shift)
"""
SCALES = "float one = {1}, int8 zero = {0}, int8 shift = {100}"


class IdsTest(TestCase):
    def reduce(self, case, *flags):
        """The findings, by their ids."""
        self.require_target(TARGET)
        out = self.folder / f"out{len(list(self.folder.iterdir()))}"
        self.misfold("reduce", case, f"--target={TARGET}", "--out", out, *flags, status=1)
        return {p.parent.name: json.loads(p.read_text()) for p in out.glob("findings/*/case.json")}

    def reduce_text(self, text, inputs):
        (self.folder / "model.onnxtxt").write_text(HEADER + text)
        (self.folder / "inputs.json").write_text(json.dumps(inputs))
        return self.reduce("model.onnxtxt", "--inputs=inputs.json")

    def test_ops_that_only_move_elements_share_an_id(self):
        for shape, op in [("[2,1]", "Transpose(d)"), ("[2]", "Squeeze(d, axes)")]:
            found = self.reduce_text(
                f"g (int32[1,2] x) => (float{shape} y) <float one = {{1}}, int64[1] axes = {{0}}>"
                f" {{ d = DequantizeLinear(x, one) y = {op} }}",
                [[[-1, 2]]],
            )
            self.assertIn("DequantizeLinear_Reshape_b8061339", found)

    def test_a_pass_that_only_prepares_the_next_round_is_not_blamed(self):
        found = self.reduce_text(
            "g (float[1] x) => (float[1] y) <bool yes = {1}> { y = If(yes) <"
            f" then_branch = a () => (float[1] t) <{SCALES}> {{ {PAIRS.format('t')} }},"
            " else_branch = b () => (float[1] e) { e = Neg(x) } > }",
            [[5]],
        )
        self.assertEqual({case["pass"] for case in found.values()}, {"DoubleQDQPairsRemover"})

    def test_released_ids_stay(self):
        for name in [
            "DequantizeLinear_Transpose_b4ac7040",
            "Gather_Identity_Shape_5dc6e798",
            "Identity_QuantizeLinear_Transpose_eb90571e",
        ]:
            self.assertIn(name, self.reduce(ROOT / "reproducers" / name))


if __name__ == "__main__":
    main()
