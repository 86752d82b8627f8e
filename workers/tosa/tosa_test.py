"""The target `tosa`, and mlir-opt as a command."""

import json
import os
import shlex
import shutil
from unittest import mock

from harness import ROOT, TestCase, main

LABEL = "tosa@22"
# In custom syntax. The product is folded in 8 bits.
NARROW_PRODUCT = """
func.func @f() -> tensor<2xi32> {
  %a = "tosa.const"() <{values = dense<100> : tensor<2xi8>}> : () -> tensor<2xi8>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %b = tosa.reverse %a {axis = 0 : i32} : (tensor<2xi8>) -> tensor<2xi8>
  %y = tosa.mul %a, %b, %shift : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}"""


def reproducers():
    cases = {
        path.parent: json.loads(path.read_text()) for path in ROOT.glob("reproducers/*/case.json")
    }
    # That one reads stray memory, so it need not fail in the same way twice.
    del cases[ROOT / "reproducers/tosa.negate_tosa.transpose_1dbad2ac"]
    return {folder: case for folder, case in cases.items() if case["target"] == LABEL}


class TosaTest(TestCase):
    def setUp(self):
        super().setUp()
        self.opt = (self.require_target(LABEL) / "opt").resolve()
        self.case = self.folder / "product.mlir"
        self.case.write_text(NARROW_PRODUCT)

    def command(self, passes):
        run = f"{shlex.quote(str(self.opt))} {passes} {{in}} -o {{out}}"
        return ["--target=cmd", "--set=format=tosa", f"--set=run={run}"]

    def summary(self):
        return json.loads((self.folder / "misfold-out/summary.json").read_text())

    def assert_blames_as_recorded(self, *flags):
        expected = reproducers()
        self.assertGreater(len(expected), 3)
        for folder in expected:
            shutil.copytree(folder, self.folder / "found" / folder.name)
        replays = json.loads(self.misfold("replay", "found", *flags, "--json", status=1).stdout)
        self.assertEqual(
            {replay["id"]: (replay["kind"], replay.get("pass")) for replay in replays["replays"]},
            {case["id"]: (case["kind"], case["pass"]) for case in expected.values()},
        )

    def test_blame_names_the_pass_pattern_or_fold(self):
        self.assert_blames_as_recorded(f"--target={LABEL}")

    def test_an_own_opt_tool_gets_the_same_blame(self):
        with mock.patch.dict(os.environ, MISFOLD_CACHE=str(self.folder / "cache")):
            self.misfold("setup", "tosa", f"--set=opt={self.opt}")
            self.assert_blames_as_recorded("--target=tosa", f"--set=opt={self.opt}")

    def test_a_right_fold_before_the_wrong_one_is_not_blamed(self):
        run = self.misfold("check", self.case, f"--target={LABEL}", "--json", status=1)
        verdict = json.loads(run.stdout)
        self.assertEqual(verdict["pass"], "MulOp::fold")
        self.assertEqual((verdict["expected"], verdict["actual"]), ([[10000] * 2], [[16] * 2]))

    def test_a_campaign_finds_only_known_defects(self):
        flags = [f"--target={LABEL}", "--set=pipeline=canonicalize"]
        self.misfold("fuzz", *flags, "--seed=1", "--jobs=1", "--runs=6144", status=1)
        summary = self.summary()
        self.assertGreater(summary["checked"], 6000)
        self.assertGreater(len(summary["findings"]), 0)
        self.assertLessEqual(set(summary["findings"]), {folder.name for folder in reproducers()})

    def test_a_pass_with_a_wrong_option_is_a_usage_error(self):
        run = self.misfold(
            "check", self.case, f"--target={LABEL}", "--set=pipeline=cse{no-such}", status=2
        )
        self.assertIn("the tool does not take it", run.stdout + run.stderr)

    def test_generated_graphs_are_valid(self):
        target = "'--tosa-attach-target=level=none profiles=pro_int,pro_fp'"
        flags = self.command(f"{target} --tosa-validate=strict-op-spec-alignment")
        self.misfold("fuzz", *flags, "--seed=1", "--jobs=1", "--runs=1500")
        self.assertEqual(self.summary()["checked"], 1500)

    def test_a_command_shows_the_defect(self):
        run = self.misfold("check", self.case, *self.command("--canonicalize"), status=1)
        self.assertIn("expected 10000, got 16", run.stdout)
        self.misfold("check", self.case, *self.command("--cse"))

    def test_custom_syntax_needs_a_tool(self):
        with mock.patch.dict(os.environ, MISFOLD_MLIR_OPT=str(self.opt)):
            self.assertIn("10000", self.misfold("eval", self.case).stdout)
        with mock.patch.dict(os.environ, MISFOLD_MLIR_OPT=str(self.folder / "missing")):
            run = self.misfold("eval", self.case, status=None)
        self.assertNotEqual(run.returncode, 0)
        self.assertRegex(run.stderr, r"product.mlir:5:\d+: .*--mlir-print-op-generic")

    def test_the_interpreter_agrees_with_mlir_runner(self):
        self.execute(ROOT / "scripts/tosa-conformance", "100")


if __name__ == "__main__":
    main()
