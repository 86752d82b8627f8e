"""Runs the exports for real."""

import json
import os
import shutil

from harness import BUILD, ROOT, TestCase, main

PARSE_STABLEHLO = """
import pathlib, sys
from jaxlib import _jax
for path in sys.argv[1:]:
    _jax.mlir.mlir_module_to_xla_computation(pathlib.Path(path).read_text())
"""


def reproducers(target):
    cases = sorted(ROOT.glob("reproducers/*/case.json"))
    return [case.parent for case in cases if json.loads(case.read_text())["target"] == target]


def reproducer(prefix, target="xla@2.19.1"):
    return next(path for path in reproducers(target) if path.name.startswith(prefix))


class ExportTest(TestCase):
    def export(self, finding, form, name):
        self.caveat = self.misfold("export", finding, "--format", form, "--out", name).stderr
        return self.folder / name

    def python(self):
        return self.require_target("jax@0.10.2") / "venv/bin/python"

    def test_jax_script_fails_while_the_bug_is_there(self):
        script = self.export(reproducer("pad_reduce-window_26025d4d"), "jax", "bug.py")
        self.assertEqual(self.caveat, "")
        self.assertIn("expected", self.execute(self.python(), script, status=1).stdout)
        os.environ["XLA_FLAGS"] = "--xla_disable_hlo_passes=algsimp"
        self.addCleanup(os.environ.pop, "XLA_FLAGS")
        self.assertIn("correct", self.execute(self.python(), script).stdout)

    def test_jax_script_says_when_it_cannot_set_an_option(self):
        finding = next(
            path
            for path in reproducers("xla@2.19.1")
            if "use_associative_reordering" in (path / "case.json").read_text()
        )
        script = self.export(finding, "jax", "bug.py")
        for text in (self.caveat, script.read_text()):
            self.assertIn("use_associative_reordering=true, which JAX cannot set", text)

    def test_jaxlib_parses_stablehlo(self):
        cases = [*reproducers("xla@2.19.1"), *sorted(ROOT.glob("corpus/*/*.hlo"))]
        modules = []
        for number, case in enumerate(cases):
            if case.suffix == ".hlo":
                copy = self.folder / f"{number}.hlo"
                copy.write_text(case.read_text())
                checked = self.misfold("check", copy, "--target=sample", "--json")
                copy.with_suffix(".json").write_text(checked.stdout)
            source = copy if case.suffix == ".hlo" else case
            modules.append(self.export(source, "stablehlo", f"{number}.mlir"))
        self.execute(self.python(), "-c", PARSE_STABLEHLO, *modules)

    def test_gtest_compiles_against_xla_and_fails_on_values(self):
        xla = self.require_target("xla@2.19.1")
        source = self.export(reproducer("convolution_pad_fded0d70"), "gtest", "bug_test.cc")
        self.execute(
            "g++",
            "-w",
            f"@{xla}/compile_flags.txt",
            source,
            f"@{xla}/link_flags.txt",
            "-lgtest",
            "-lgtest_main",
            "-o",
            "bug_test",
        )
        self.assertIn("Expected equality", self.execute("./bug_test", status=1).stdout)

    def test_hlo(self):
        finding = reproducer("pad_reduce-window_26025d4d")
        graph = self.export(finding, "hlo", "bug.hlo")
        self.assertIn("s32s: [", (self.folder / "bug.hlo.inputs.pbtxt").read_text())
        self.misfold("diff", finding, graph)

    def test_an_issue_has_a_script_that_was_run(self):
        self.python()
        finding = reproducer("pad_reduce-window_26025d4d")
        run = self.misfold("export", finding, "--format=issue", "--target=jax@0.10.2")
        title = "# XLA: algsimp gives wrong values for pad and reduce-window\n"
        self.assertTrue(run.stdout.startswith(title), run.stdout)
        for part in ("xla 2.19.1", "pad has negative", "## Expected", "## Actual", "```python"):
            self.assertIn(part, run.stdout)
        self.assertRegex(
            run.stdout, r"prints:\s+```\njax 0.10.2: .*expected 2, got 3\n.exit status 1"
        )
        self.assertNotRegex(run.stdout, r"\\|wrong-value|\bhits?\b|preset|sweep|26025d4d")
        self.assertIn("/48715", run.stderr)

    def test_an_error_in_the_script_does_not_show_a_wrong_value(self):
        copy = shutil.copytree(
            self.require_target("jax@0.10.2"),
            self.folder / "cache/jax@0.10.2",
            ignore=shutil.ignore_patterns("venv", "python"),
        )
        python = copy / "venv/bin/python"
        python.parent.mkdir(parents=True)
        python.write_text("#!/bin/sh\necho 'TypeError: an argument has moved'; exit 1\n")
        python.chmod(0o755)
        command = ["export", reproducer("pad_reduce-window_26025d4d"), "--format=issue"]
        run = self.execute("env", "MISFOLD_CACHE=cache", BUILD / "misfold", *command)
        self.assertIn("has not been seen to fail", run.stdout)
        self.assertIn("an argument has moved", run.stderr)

    def test_an_issue_says_that_its_script_was_not_run(self):
        command = ["export", reproducer("pad_reduce-window_26025d4d"), "--format=issue"]
        run = self.execute("env", "MISFOLD_CACHE=empty", BUILD / "misfold", *command)
        self.assertIn("has not been seen to fail", run.stdout)
        self.assertIn("misfold setup jax", run.stderr)

    def test_a_case_that_is_wrong_by_chance_is_replaced(self):
        """Compiled code gets this graph right: the rewrite's huge power happens to be 0 there."""
        self.require_target("xla@2.19.1")
        (self.folder / "u32.hlo").write_text(
            "ENTRY main { x = u32[] parameter(0) w = u32[] parameter(1) p = u32[] power(w, x) "
            "ROOT y = u32[] divide(x, p) }"
        )
        (self.folder / "u32.json").write_text('{"target": "xla@2.19.1", "inputs": [6, 5]}')
        self.misfold("reduce", "u32.hlo", "--out=out", status=1)
        script = self.export("out/findings/divide_power_d52b5555", "jax", "bug.py")
        self.assertIn("expected", self.execute(self.python(), script, status=1).stdout)

    def test_onnx_exports(self):
        python = self.require_target("onnxruntime@1.26.0") / "venv/bin/python"
        finding = reproducer("MaxPool_Pad", "onnxruntime@1.26.0")
        script = self.export(finding, "python", "bug.py")
        self.assertIn("expected 0.0, got -1.0", self.execute(python, script, status=1).stdout)
        script.write_text(
            script.read_text().replace("OPTIONS = {}", 'OPTIONS = {"level": ["load"]}')
        )
        self.assertIn("correct", self.execute(python, script).stdout)
        for form in ("onnx", "onnxtxt"):
            self.misfold("diff", finding, self.export(finding, form, f"bug.{form}"))
        self.assertIn("y = MaxPool<", self.export(finding, "issue", "bug.md").read_text())

    def test_python_script_for_a_rewriting_tool(self):
        python = self.require_target("onnxoptimizer@0.4.2") / "venv/bin/python"
        script = self.export(reproducer("AveragePool_Pad", "onnxoptimizer@0.4.2"), "python", "a.py")
        self.assertIn("expected", self.execute(python, script, status=1).stdout)


if __name__ == "__main__":
    main()
