"""ONNX's own node tests, from the onnx package that the target onnxoptimizer installs."""

import os

import harness


class ConformanceTest(harness.TestCase):
    def test_no_node_test_fails(self):
        python = self.require_target("onnxoptimizer@0.4.2") / "venv/bin/python"
        os.environ["MISFOLD"] = str(harness.BUILD / "misfold")
        run = self.execute(python, harness.ROOT / "scripts/onnx-conformance")
        self.assertRegex(run.stdout, r"\b\d{3,} passed")


if __name__ == "__main__":
    harness.main()
