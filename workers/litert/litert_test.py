import json

from harness import ROOT, TestCase, main

TARGET = "litert@0.5.0"
REVERSED = """ENTRY main {
  x = f32[2,2] parameter(0)
  t = f32[2,2] tfl.transpose(x), perm={1,0}
  c = f32[] constant(4)
  ROOT y = f32[2,2] tfl.sub(c, t)
}"""
CUSTOM = """func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = tfl.sub %x, %x {fused_activation_function = "RELU"} : tensor<2xf32>
  return %y : tensor<2xf32>
}"""
# Converts a motif as LiteRT's users do, and saves the FlatBuffer.
CONVERT = """
import sys, driver
module = driver.parse(open(sys.argv[1]).read())
driver.run_passes(module)
open(sys.argv[2], "wb").write(driver.export(module))
"""


class LiteRtTest(TestCase):
    def setUp(self):
        super().setUp()
        self.python = self.require_target(TARGET) / "venv/bin/python"

    def check(self, text, status, *flags, name="case.hlo"):
        (self.folder / name).write_text(text)
        run = self.misfold("check", name, f"--target={TARGET}", "--json", *flags, status=status)
        return json.loads(run.stdout)

    def test_the_reversed_subtraction_is_blamed_on_its_pass_in_floats_and_in_int8(self):
        quantize = (
            "ROOT q = f32[2,2] tfl.quantize(y), storage=i8, scales={0.25}, zero_points={-7} }"
        )
        int8 = REVERSED.replace("ROOT ", "").removesuffix("}") + quantize
        for text in (REVERSED, int8):
            case = self.check(text, 1)
            self.assertEqual(
                (case["kind"], case["stage"], case["pass"]),
                ("wrong-value", "optimize", "tfl-push-transpose-through-ewise"),
            )
            self.assertEqual(self.check(text, 0, "--set=optimize=false")["kind"], "none")

    def test_stablehlo_is_judged_in_the_pass_that_imports_it(self):
        case = self.check(
            "ENTRY main { x = s32[] parameter(0) w = s32[] parameter(1) "
            "ROOT y = s32[] remainder(x, w) }",
            1,
        )
        self.assertEqual((case["stage"], case["pass"]), ("import", "tfl-legalize-hlo"))

    def test_a_flatbuffer_is_evaluated_compared_and_run(self):
        for name in ("conv_batch_norm", "attention", "quantized_residual"):
            motif = ROOT / f"corpus/models/tfl/{name}.mlir"
            path = f"PYTHONPATH={ROOT / 'workers/litert'}"
            self.execute("env", path, self.python, "-B", "-c", CONVERT, motif, "model.tflite")
            self.assertIn("y0 = ", self.misfold("eval", "model.tflite").stdout)
            self.assertRegex(self.misfold("diff", motif, "model.tflite").stdout, "^none|^float-sp")
            self.misfold("check", "model.tflite", f"--target={TARGET}", "--set=kernels=reference")
        whole = (self.folder / "model.tflite").read_bytes()
        (self.folder / "model.tflite").write_bytes(whole[: len(whole) // 2])
        self.assertIn("cut short", self.misfold("eval", "model.tflite", status=2).stderr)

    def test_what_litert_does_not_promise_is_no_finding(self):
        cases = {
            "merges two quantizations": """x = f32[1] parameter(0)
                a = f32[1] tfl.quantize(x), storage=i8, scales={0.5}, zero_points={0}
                b = f32[1] tfl.cast.identity(a)
                ROOT y = f32[1] tfl.quantize(b), storage=i8, scales={4}, zero_points={0}""",
            "two quantizations in a row": """x = f32[1] parameter(0) p = pred[] constant(false)
                a = f32[1] tfl.quantize(x), storage=i8, scales={0.5}, zero_points={0}
                b = f32[1] tfl.select_v2(p, a, a)
                ROOT y = f32[1] tfl.quantize(b), storage=i8, scales={4}, zero_points={0}""",
            "refuses it": """x = s32[1,0] parameter(0) i = s32[1] parameter(1)
                ROOT y = s32[0] tfl.gather_nd(x, i)""",
        }
        for reason, body in cases.items():
            self.assertIn(reason, self.check(f"ENTRY main {{ {body} }}", 4)["skipped"])

    def test_a_resize_may_read_a_neighbour_without_weight(self):
        (self.folder / "case.json").write_text('{"inputs": [[[[[0, 0], [0, "-inf"]]]]]}')
        body = """x = f32[1,1,2,2] parameter(0)
            ROOT y = f32[1,1,3,2] tfl.resize_bilinear(x), size={1,3}, half_pixel_centers=1"""
        self.assertEqual(self.check(f"ENTRY main {{ {body} }}", 0)["kind"], "float-special")

    def test_a_pass_whose_module_cannot_be_read_is_named(self):
        body = """x = f32[4] parameter(0) s = f32[] tfl.sum(x), axes={0}
            c = f32[1] constant({0.25}) ROOT y = f32[1] tfl.mul(s, c)"""
        case = self.check(f"ENTRY main {{ {body} }}", 1)
        self.assertIn("cannot read the graph after tfl-optimize,", case["message"])

    def test_a_graph_that_tfl_cannot_hold_is_skipped(self):
        body = """x = f32[1] parameter(0) w = f32[2,1] parameter(1)
            ROOT y = f32[1,2] tfl.fully_connected(x, w), storage=i8, scales={1,1,1},
            zero_points={0,0,0}, channel_scales={1,2}"""
        self.assertIn("must be constant", self.check(f"ENTRY main {{ {body} }}", 4)["skipped"])

    def test_custom_syntax_is_read(self):
        self.check(CUSTOM, 0, name="case.mlir")

    def test_a_campaign_generates_both_dialects_unless_its_ops_have_one(self):
        def changed(*flags):
            self.misfold("fuzz", f"--target={TARGET}", "--runs=64", "--seed=1", *flags)
            return json.loads((self.folder / "misfold-out/summary.json").read_text())["checked"]

        self.assertGreater(changed("--ops=tfl.abs,tfl.neg"), 50)
        self.assertGreater(changed("--ops=abs,negate"), 50)

    def test_the_script_of_a_wrong_value_fails(self):
        self.check(REVERSED, 1)
        self.misfold("reduce", "case.hlo", f"--target={TARGET}", "--out=out", status=1)
        (finding,) = (self.folder / "out/findings").iterdir()
        issue = json.loads(self.misfold("export", finding, "--format=issue", "--json").stdout)
        self.assertEqual(issue["runs"][-1]["end"], "failed")
        self.assertIn("expected", issue["runs"][-1]["output"])


if __name__ == "__main__":
    main()
