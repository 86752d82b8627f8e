"""What makes a rewritten ONNX model the same as its original, or invalid."""

import json

import harness

HEADER = '<ir_version: 8, opset_import: ["" : 18]>\n'
SIGMOID = HEADER + "g (float[2] x) => (float[2] y) <float w = {1}> { y = Sigmoid(x) }"
TWO = HEADER + "g (float[2] x) => (float[2] {}, float[2] {}) {{ {} = Relu(x) {} = Neg(x) }}"
BRANCHES = (
    HEADER
    + """g (float[n] x, {input}) => (float[?] y) <int64 rate = {{16000}}, float zero = {{0}}> {{
  {condition}
  y = If(c) <then_branch = t () => (float[?] a) {{ v = {then}(x) a = Concat<axis=0>(x, v) }},
             else_branch = e () => (float[?] b) {{ b = {otherwise}(x) }}> }}"""
)
RESIZE = HEADER + "g (float[10] x) => (float[?] y) <{}> {{ y = Resize(x, , {}) }}"
BY_SCALE = RESIZE.format("float[1] s = {0.7}", "s")


class RewrittenModelsTest(harness.TestCase):
    def kind(self, *arguments):
        run = self.misfold(*arguments, "--json", status=None)
        return json.loads(run.stdout)["kind"] if run.stdout else run.stderr

    def diff(self, before, after):
        (self.folder / "a.onnxtxt").write_text(before)
        (self.folder / "b.onnxtxt").write_text(after)
        return self.kind("diff", "a.onnxtxt", "b.onnxtxt")

    def answered(self, before, after):
        """The verdict on a target that answers with `after`."""
        saved = self.folder / "answer"
        flags = ["--target", "cmd", "--set", "format=onnx", "--set"]
        (self.folder / "a.onnxtxt").write_text(after)
        keep = f"""run=sh -c 'tee "$0" < $1 > $2' '{saved}' {{in}} {{out}}"""
        self.misfold("check", "a.onnxtxt", *flags, keep)
        (self.folder / "a.onnxtxt").write_text(before)
        # After a failure, misfold tries the command on a trivial graph.
        answer = 'if grep -q Relu $1; then cp "$0" $2; else cp $1 $2; fi'
        command = f"run=sh -c '{answer}' '{saved}' {{in}} {{out}}"
        return self.kind("check", "a.onnxtxt", *flags, command)

    def test_outputs_are_matched_by_name(self):
        before = TWO.format(*"yzyz")
        for judge in (self.diff, self.answered):
            self.assertEqual(judge(before, TWO.format(*"zyyz")), "none")
            self.assertEqual(judge(before, TWO.format(*"zyzy")), "wrong-value")

    def test_a_target_may_not_rename_an_output(self):
        before, after = TWO.format(*"yzyz"), TWO.format(*"zvvz")
        self.assertEqual(self.answered(before, after), "invalid-output")
        self.assertEqual(self.diff(before, after), "none")

    def test_invalid_models(self):
        for old, new in [
            (', opset_import: ["" : 18]', ""),
            ("float w = {1}", "float w = {1}, float w = {2}"),
            ("Sigmoid", "Sigmiod"),
            ("Sigmoid", "Gelu"),
            ("Sigmoid", "Sigmoid<alpha = 1.0>"),
            ("Sigmoid", "ReduceMax<axes = [0]>"),
            ("Sigmoid", "Elu<alpha = 1.0, alpha = 2.0>"),
        ]:
            with self.subTest(new):
                self.assertEqual(self.diff(SIGMOID, SIGMOID.replace(old, new)), "invalid-output")

    def test_a_target_that_misspells_an_op(self):
        (self.folder / "a.onnxtxt").write_text(SIGMOID)
        flags = ["--target", "cmd", "--set", "format=onnx"]
        flags += ["--set", "run=sh -c 'LC_ALL=C sed s/Sigmoid/Sigmiod/ $0 > $1' {in} {out}"]
        self.assertEqual(self.kind("check", "a.onnxtxt", *flags), "invalid-output")

    def test_real_ops_that_misfold_lacks_are_not_invalid(self):
        for op in ("Col2Im", "MemcpyToHost", "my.Sigmiod"):
            self.assertIn("no such op", self.diff(SIGMOID, SIGMOID.replace("Sigmoid", op)))
        norm = SIGMOID.replace("Sigmoid(x)", "SimplifiedLayerNormalization<axis = 0>(x, x)")
        self.assertEqual(self.diff(SIGMOID, norm), "wrong-value")

    def test_a_fault_of_the_original_is_not_the_rewrites(self):
        sloppy = SIGMOID.replace("Sigmoid", "ReduceMax<axes = [0]>")
        self.assertEqual(self.diff(sloppy, sloppy), "none")

    def test_both_branches_are_judged(self):
        for given, condition in [
            ("bool c", ""),
            ("bool[1] d", "c = Not(d)"),
            ("bool c = {1}", ""),
            ("int64 r", "c = Equal(r, rate)"),
            ("float[3] p", "s = ReduceSum(p) c = Less(s, zero)"),
            ("float p, float q", "c = Less(p, q)"),
        ]:

            def model(then="Neg", otherwise="Neg", given=given, condition=condition):
                return BRANCHES.format(
                    input=given, condition=condition, then=then, otherwise=otherwise
                )

            with self.subTest(given):
                self.assertEqual(self.diff(model(), model()), "none")
                self.assertEqual(self.diff(model(), model(then="Exp")), "wrong-value")
                self.assertEqual(self.diff(model(), model(otherwise="Exp")), "wrong-value")

    def test_a_branch_that_no_input_reached_is_no_pass(self):
        condition = "s = Abs(p) c = Less(s, zero)"
        model = BRANCHES.format(input="float p", condition=condition, then="Neg", otherwise="Neg")
        self.assertEqual(self.diff(model, model), "skipped")

    def test_resize_may_round_a_length_either_way(self):
        for scale, kind in [(0.69999, "none"), (0.7000001, "none"), (0.8, "wrong-shape")]:
            other = BY_SCALE.replace("0.7", str(scale))
            self.assertEqual(self.diff(BY_SCALE, other), kind)
            self.assertEqual(self.diff(other, BY_SCALE), kind)

    def test_resize_in_onnx_runtime(self):
        self.require_target("onnxruntime@1.26.0")
        (self.folder / "a.onnxtxt").write_text(BY_SCALE)
        self.assertEqual(self.kind("check", "a.onnxtxt", "--target", "onnxruntime@1.26.0"), "none")


if __name__ == "__main__":
    harness.main()
