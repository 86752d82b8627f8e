"""An export has no metadata, and a user's weights only if asked."""

import base64
import json
import random
import re
import struct

from harness import ROOT, TestCase, main

WIDTH = 24
NUMBERS = random.Random(1)
WEIGHTS = [f"0.{NUMBERS.randrange(10**5, 10**6)}" for _ in range(WIDTH * WIDTH)]
MATRIX = ", ".join(WEIGHTS)
ROWS = ", ".join(WEIGHTS[: 3 * WIDTH])

# OnnxSlim gives x the size of k.
PINNED = f"""<ir_version: 8, opset_import: ["" : 17], producer_name: "secret", doc_string: "secret",
 metadata_props: ["owner": "secret"]>
secret (float[N,{WIDTH}] x, float[M,{WIDTH}] other) => (float[3,{WIDTH}] y, float[M,{WIDTH}] z)
<float[{WIDTH},{WIDTH}] w = {{{MATRIX}}}, float[3,{WIDTH}] k = {{{ROWS}}}> {{
  ["secret.py:12"] a = Add(x, k)
  b = MatMul(a, w)
  y = Tanh(b)
  c = MatMul(other, w)
  z = Relu(c)
}}"""

HLO = """ENTRY main {
  x = f32[2] parameter(0)
  ROOT y = f32[2] negate(x), metadata={op_name="secret" source_file="/home/secret/a.py"}
}"""

TOSA = """"func.func"() <{function_type = (tensor<2xf32>) -> tensor<2xf32>, sym_name = "main"}> ({
^bb0(%x: tensor<2xf32>):
  %y = "tosa.abs"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("/home/secret/a.py":1:2)
  "func.return"(%y) : (tensor<2xf32>) -> ()
}) : () -> ()"""

MESSAGE = """File "/home/my secret/a.py", line 1
loc("secret"("a.py":1:2)): y = negate(x), metadata={op_name="secret}"} at /home/secret/a.py:1"""


class PrivacyTest(TestCase):
    def write(self, name, text, **fields):
        (self.folder / name).write_text(text)
        (self.folder / name).with_suffix(".json").write_text(json.dumps(fields))
        return name

    def exported(self, case, form, *flags):
        """The export, followed by the model that a script embeds."""
        self.misfold("export", case, f"--format={form}", "--out=export", *flags)
        data = (self.folder / "export").read_bytes()
        return data + base64.b64decode(b"".join(re.findall(rb'^    "([\w+/=]+)"$', data, re.M)))

    def has_weights(self, data):
        return any(x.encode() in data or struct.pack("f", float(x)) in data for x in WEIGHTS)

    def test_an_unreduced_model_is_exported_only_if_asked(self):
        rows = [[1] * WIDTH]
        case = self.write("model.onnxtxt", PINNED, inputs=[rows, rows])
        for form in ("onnx", "onnxtxt", "python", "issue", "hlo", "jax"):
            run = self.misfold("export", case, f"--format={form}", status=2)
            self.assertIn("--with-weights", run.stderr)
            data = self.exported(case, form, "--with-weights")
            self.assertTrue(self.has_weights(data), form)
            self.assertNotIn(b"secret", data, form)

    def test_a_weight_that_no_node_uses_counts(self):
        text = f"""<ir_version: 8, opset_import: ["" : 17]>
            g (float[1] x) => (float[1] y) <float[{WIDTH**2}] w = {{{MATRIX}}}> {{ y = Relu(x) }}"""
        case = self.write("model.onnxtxt", text, inputs=[[1]])
        self.misfold("export", case, "--format=onnx", status=2)

    def test_real_inputs_count(self):
        text = HLO.replace("[2]", f"[{len(WEIGHTS)}]")
        case = self.write("graph.hlo", text, inputs=[list(map(float, WEIGHTS))])
        self.misfold("export", case, "--format=jax", status=2)

    def test_locations_are_left_out(self):
        for name, text, form in (("a.hlo", HLO, "issue"), ("b.mlir", TOSA, "lit")):
            case = self.write(name, text, inputs=[[1, 2]], kind="crash", message=MESSAGE)
            data = self.exported(case, form)
            self.assertNotIn(b"secret", data)
            self.assertIn(b"a.py:1", data)

    def reduced(self, name, text, *flags):
        (self.folder / name).write_text(text)
        self.misfold("reduce", name, *flags, "--out=out", status=1)
        self.assertIn("still failing", self.misfold("replay", "out", *flags, status=1).stdout)
        (finding,) = self.folder.glob("out/findings/*")
        return finding

    def test_a_model_is_reduced_with_its_sizes_open(self):
        self.require_target("onnxslim@0.1.98")
        finding = self.reduced("model.onnxtxt", PINNED, "--target=onnxslim@0.1.98")
        for form in ("onnx", "python", "issue"):
            data = self.exported(finding, form)
            self.assertFalse(self.has_weights(data), form)
            self.assertNotIn(b"secret", data, form)
        text = self.exported(finding, "onnxtxt").decode()
        self.assertIn("(float[N,1] x)", text)
        self.assertEqual(re.findall(r"^  \w+ = (\w+)", text, re.M), ["Add"])
        self.assertIn(b"script below fails", self.exported(finding, "issue"))

    def test_editing_a_small_model_does_not_change_its_id(self):
        self.require_target("mnn@3.6.1")
        name = "Div_MatMul_Softmax_c06ac4a3"
        self.misfold("reduce", ROOT / "reproducers" / name, "--out=out", status=1)
        self.assertTrue((self.folder / "out/findings" / name).exists())

    def reduced_by(self, pattern):
        """A tool that crashes on a model whose text has the pattern."""
        tool = self.folder / "tool.sh"
        tool.write_text(f'grep -qE \'{pattern}\' "$1" && kill -SEGV $$\ncp "$1" "$2"\n')
        text = f"""ENTRY main {{
            x = f32[{WIDTH**2}] parameter(0)
            w = f32[{WIDTH**2}] constant({{{MATRIX}}})
            ROOT y = f32[{WIDTH**2}] multiply(x, w)
        }}"""
        return self.reduced("a.hlo", text, "--target=cmd", "--set=run=sh tool.sh {in} {out}")

    def test_a_large_constant_gets_made_up_numbers(self):
        finding = self.reduced_by(r"constant\(\{.*\.[0-9]{5},([^,]*,){20}")
        self.assertFalse(self.has_weights(self.exported(finding, "hlo")))

    def test_a_weight_that_the_failure_needs_is_exported_only_if_asked(self):
        finding = self.reduced_by(WEIGHTS[-1])
        run = self.misfold("export", finding, "--format=hlo", status=2)
        self.assertIn("--with-weights", run.stderr)
        self.assertTrue(self.has_weights(self.exported(finding, "hlo", "--with-weights")))


if __name__ == "__main__":
    main()
