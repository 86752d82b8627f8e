"""ONNX's own node tests, from the onnx package that the target onnxoptimizer installs."""

import os
import re

import harness


class ConformanceTest(harness.TestCase):
    def test_the_counts_are_those_of_the_manual(self):
        python = self.require_target("onnxoptimizer@0.4.2") / "venv/bin/python"
        os.environ["MISFOLD"] = str(harness.BUILD / "misfold")
        run = self.execute(python, harness.ROOT / "scripts/onnx-conformance")
        counts = {what: n for n, what in re.findall(r"[:,] (\d+) ([\w ]+)", run.stdout)}
        figures = (
            f"{counts['passed']} pass, {counts['left open by ONNX']} are left open, "
            f"{counts['disputed']} is disputed, {counts['out of scope']} are out of scope"
        )
        results = (harness.ROOT / "docs/results.md").read_text()
        self.assertEqual(re.findall(r"as in `scripts/test` \| (.*) \|", results), [figures])


if __name__ == "__main__":
    harness.main()
