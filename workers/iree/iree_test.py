"""StableHLO with real tools: the target `iree`, and iree-opt as anyone's command."""

import json
import shlex

from harness import ROOT, TestCase, main

IREE = "iree@3.14.0"
DENSE = ROOT / "corpus/models/dense.hlo"

# In custom syntax. On booleans `add` is a logical or, and IREE folds it as a sum of one bit.
BOOLEAN_SUM = """func.func @main(%x: tensor<2xi1>) -> tensor<2xi1> {
  %c = stablehlo.constant dense<true> : tensor<2xi1>
  %sum = stablehlo.add %c, %c : tensor<2xi1>
  %y = stablehlo.xor %x, %sum : tensor<2xi1>
  return %y : tensor<2xi1>
}"""
SIMPLIFY = "iree-stablehlo-canonicalize"
SIMPLIFY_FLAG = f"--pass-pipeline=builtin.module(func.func({SIMPLIFY}))"
PREPROCESS = "iree-stablehlo-to-stablehlo-preprocessing"


class IreeTest(TestCase):
    def setUp(self):
        super().setUp()
        self.opt = self.require_target(IREE) / "opt"
        (self.folder / "sum.mlir").write_text(BOOLEAN_SUM)

    def json_of(self, *arguments, status=0):
        return json.loads(self.misfold(*arguments, "--json", status=status).stdout)

    def test_a_correct_graph_is_rewritten_and_executed(self):
        case = self.json_of("check", DENSE, f"--target={IREE}", "--set=execute=only")
        self.assertEqual(case["kind"], "none")
        self.assertGreater(case["elements"]["compared"], 0)

    def test_eval_and_diff_read_what_the_tool_prints(self):
        (self.folder / "sum.json").write_text('{"inputs": [[true, false]]}')
        self.assertEqual(self.json_of("eval", "sum.mlir")["outputs"], [[False, True]])
        self.execute(self.opt, SIMPLIFY_FLAG, "sum.mlir", "-o", "after.mlir")
        case = self.json_of("diff", "sum.mlir", "after.mlir", status=1)
        self.assertEqual(case["kind"], "wrong-value")

    def test_a_pattern_has_one_place_whichever_pass_runs_it(self):
        flags = [f"--target={IREE}", f"--set=pipeline={PREPROCESS}", "--set=execute=false"]
        case = self.json_of("check", "sum.mlir", *flags, status=1)
        self.assertEqual((case["stage"], case["pass"]), (SIMPLIFY, "AddOpCanon"))

    def test_a_finding_is_reduced_blamed_and_exported(self):
        self.misfold("reduce", "sum.mlir", f"--target={IREE}", "--out=out", status=1)
        (finding,) = self.folder.glob("out/findings/*")
        case = json.loads((finding / "case.json").read_text())
        self.assertEqual((case["stage"], case["pass"]), (SIMPLIFY, "AddOpCanon"))
        self.assertEqual([entry["op"] for entry in case["pattern"]], ["add"])
        self.assertEqual(case["shows"], "default")
        report = self.misfold("triage", finding, "--show", finding.name, status=None).stdout
        self.assertRegex(report, r"y += pred\[\] constant\(false\)")

        (run,) = self.json_of("export", finding, "--format=issue")["runs"]
        self.assertEqual(run["end"], "failed")
        self.assertIn("expected True, got False", run["output"])

        self.misfold("export", finding, "--format=lit", "--out=lit.mlir")
        test = (self.folder / "lit.mlir").read_text()
        self.assertIn("// CHECK: stablehlo.add\n", test)
        tool, *flags = shlex.split(test.removeprefix("// RUN:").partition("%s")[0])
        self.assertEqual(tool, "iree-opt")
        self.assertNotIn("stablehlo.add", self.execute(self.opt, *flags, "lit.mlir").stdout)

    def test_any_opt_tool_is_a_target(self):
        def fuzz(flag, status):
            run = f"--set=run='{self.opt}' {flag} {{in}} -o {{out}}"
            search = ["--ops=add", "--dtypes=pred", "--runs=256", "--seed=1", "--max-findings=1"]
            target = ["--target=cmd", "--set=format=stablehlo", run]
            self.misfold("fuzz", *target, *search, f"--out={status}", status=status)
            return json.loads((self.folder / f"{status}/summary.json").read_text())

        self.assertEqual(fuzz("--cse", status=0)["checked"], 256)
        (name,) = fuzz(SIMPLIFY_FLAG, status=1)["findings"]
        self.assertTrue((self.folder / "1/findings" / name / "case.mlir").exists())

    def test_a_target_of_hlo_takes_stablehlo(self):
        self.require_target("xla@2.19.1")
        case = self.json_of("check", "sum.mlir", "--target=xla@2.19.1")
        self.assertEqual(case["kind"], "none")
        self.assertGreater(case["elements"]["compared"], 0)


if __name__ == "__main__":
    main()
