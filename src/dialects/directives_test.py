"""What a file says besides its graph reaches the target, or the case is not judged."""

import json

import harness

HLO = """HloModule m{header}
ENTRY main {{
  x = f32[2,2]{layout} parameter(0)
  ROOT y = f32[2,2] dot(x, x), lhs_contracting_dims={{1}}, rhs_contracting_dims={{0}}{more}
}}
"""
MLIR = """module attributes {{{module}}} {{
  func.func @main(%x: tensor<2xf32{encoding}> {{{argument}}}) -> tensor<2xf32> {{
    %y = "{op}"(%x) {{{attribute}}} : (tensor<2xf32{encoding}>) -> tensor<2xf32>
    return %y : tensor<2xf32>
  }}
}}
"""
SHARDED = """module @f attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @mesh = <["d"=2]> {stablehlo.mesh = {axes = [{name = "d", size = 2 : i64}]}}
  func.func public @main(%x: tensor<2xi32>) -> tensor<2xi32> {
    %0 = stablehlo.negate %x : tensor<2xi32>
    %1 = sdy.sharding_constraint %0 <@mesh, [{"d"}]> : tensor<2xi32>
    return %1 : tensor<2xi32>
  }
}
"""


class DirectivesTest(harness.TestCase):
    def hlo(self, header="", layout="", more=""):
        (self.folder / "a.hlo").write_text(HLO.format(header=header, layout=layout, more=more))
        return "a.hlo"

    def mlir(self, op="stablehlo.abs", **parts):
        blanks = dict.fromkeys(("module", "argument", "attribute", "encoding"), "")
        (self.folder / "a.mlir").write_text(MLIR.format(op=op, **blanks | parts))
        return "a.mlir"

    def check(self, file, dialect, status):
        """Gives the report, and what a target that changes nothing was sent."""
        seen = self.folder / "seen"
        seen.write_text("")
        command = f"""run=sh -c 'tee -a "$0" < $1 > $2' '{seen}' {{in}} {{out}}"""
        flags = ["--target", "cmd", "--set", command, "--set", f"format={dialect}"]
        report = self.misfold("check", file, *flags, status=status).stdout
        return report, seen.read_bytes().decode("latin-1")

    def assert_only_evaluated(self, file, name):
        """By targets that have one device, and donate nothing."""
        self.misfold("diff", file, file)
        self.assertIn(name, self.check(file, "hlo", status=4)[0])
        self.assertIn(name, self.misfold("check", file, "--target", "sample", status=4).stdout)
        self.misfold("reduce", file, "--target", "sample", "--out", "out", status=4)
        run = self.misfold("fuzz", "--like", file, "--runs", "9", "--out", "out", status=4)
        self.assertIn(name, run.stderr)

    def test_execution_in_hlo(self):
        for part, text, name in [
            ("header", "num_partitions=2", "2 devices"),
            ("header", "replica_count=2", "replica_count"),
            ("header", "input_output_alias={ {}: (0, {}, may-alias) }", "donated"),
            ("header", "buffer_donor={ (0, {}) }", "donated"),
            ("more", "sharding={devices=[2,1]<=[2]}", "shardings"),
        ]:
            with self.subTest(text):
                self.assert_only_evaluated(self.hlo(**{part: f", {text}"}), name)

    def test_execution_in_mlir(self):
        for part, key, value, name in [
            ("module", "mhlo.num_partitions", "2 : i32", "2 devices"),
            ("argument", "tf.aliasing_output", "0 : i32", "donated"),
            ("argument", "jax.buffer_donor", "true", "donated"),
            ("attribute", "mhlo.sharding", '"{devices=[2]<=[2]}"', "shardings"),
        ]:
            with self.subTest(key):
                parts = {part: f"{key} = {value}"}
                self.assert_only_evaluated(self.mlir("stablehlo.abs", **parts), name)
                self.assert_only_evaluated(self.mlir("tosa.abs", **parts), key)

    def test_what_says_nothing_is_judged(self):
        file = self.hlo(", num_partitions=1", "{1,0}", ", operand_precision={default,default}")
        self.check(file, "stablehlo", status=0)
        file = self.mlir(module="mhlo.num_replicas = 1 : i32", argument='jax.arg_info = "x"')
        self.check(file, "hlo", status=0)

    def test_hints_of_hlo_reach_the_target(self):
        for part, text in [
            ("layout", "{0,1}"),
            ("header", ", entry_computation_layout={(f32[2,2]{0,1})->f32[2,2]{1,0}}"),
            ("more", ", operand_precision={highest,highest}"),
            ("more", ', frontend_attributes={a="b"}'),
            ("more", ", control-predecessors={x}"),
            ("more", ', backend_config={"a":1}'),
        ]:
            with self.subTest(text):
                file = self.hlo(**{part: text})
                self.assertIn(text, self.check(file, "hlo", status=0)[1])
                self.assertIn("a.hlo:", self.check(file, "stablehlo", status=4)[0])

    def test_hints_of_mlir_reach_the_target(self):
        for op in ("stablehlo.abs", "tosa.abs"):
            for part, text in [("attribute", "my.a"), ("argument", "my.b"), ("encoding", ', "c"')]:
                with self.subTest(op=op, part=part):
                    file = self.mlir(op, **{part: text})
                    self.assertIn(text, self.check(file, op.partition(".")[0], status=0)[1])
                    self.check(file, "hlo", status=4)
        self.assertIn("my.d", self.check(self.mlir(module="my.d"), "stablehlo", status=4)[0])

    def test_anything_else_is_refused(self):
        for write, name in [
            (lambda: self.hlo(header=", novelty=1"), "novelty"),
            (lambda: self.hlo(more=", operand_precision={packed_nibble,packed_nibble}"), "operand"),
            (lambda: self.mlir(attribute="novelty = 1"), "novelty"),
            (lambda: self.mlir("tosa.abs", attribute="novelty = 1"), "novelty"),
        ]:
            self.assertIn(f"no attribute '{name}", self.misfold("eval", write(), status=2).stderr)

    def test_fields_of_onnx(self):
        (self.folder / "a.onnxtxt").write_text(
            '<ir_version: 8, opset_import: ["" : 18]> g (float x) => (float y) { y = Neg(x) }'
        )
        model = self.check("a.onnxtxt", "onnx", status=0)[1].encode("latin-1")
        # Protobuf merges what is appended: a configuration, a new field, a sparse initializer.
        (self.folder / "a.onnx").write_bytes(model + b"\xd2\x01\x00")
        self.assert_only_evaluated("a.onnx", "several devices")
        for more, name in [(b"\x9a\x06\x00", "field 99"), (b"\x3a\x02\x7a\x00", "sparse")]:
            (self.folder / "a.onnx").write_bytes(model + more)
            self.assertIn(name, self.misfold("eval", "a.onnx", status=2).stderr)

    def test_shardy_in_custom_syntax(self):
        self.require_target("iree@3.14.0")
        (self.folder / "a.mlir").write_text(SHARDED)
        (self.folder / "a.json").write_text('{"inputs": [[1, 2]]}')
        result = json.loads(self.misfold("eval", "a.mlir", "--json").stdout)
        self.assertEqual(result["outputs"], [[-1, -2]])
        self.assert_only_evaluated("a.mlir", "2 devices")

    def test_translation_by_jax_keeps_them(self):
        self.require_target("jax@0.10.2")
        lines = SHARDED.replace("return %1", "return %0").splitlines(True)
        text = "".join(line for line in lines if "sdy" not in line)
        (self.folder / "a.mlir").write_text(text.replace("num_partitions", "num_replicas"))
        run = self.misfold("check", "a.mlir", "--target", "jax@0.10.2", status=4)
        self.assertIn("replica", run.stdout)


if __name__ == "__main__":
    harness.main()
