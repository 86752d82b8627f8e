"""Converters that give no graph back."""

import json

from harness import ROOT, TestCase, main

# It aborts on any model that has a Neg, and takes no other.
CRASHING = """
import os, misfold_converter, onnx

def convert(data):
    model = onnx.load_from_string(data)
    if any(node.op_type == "Neg" for node in model.graph.node):
        os.abort()
    raise NotImplementedError

misfold_converter.serve(convert, types=["f32"])
"""


class ConverterTest(TestCase):
    def findings_of(self, script, *flags):
        python = self.require_target("mnn@3.6.1") / "venv/bin/python"
        target = ["--target=worker", f"--set=run='{python}' '{script}'"]
        self.misfold("fuzz", *target, "--seed=1", "--jobs=1", *flags, status=1)
        cases = self.folder.glob("misfold-out/findings/*/case.json")
        return [json.loads(case.read_text()) for case in cases]

    def test_the_example_finds_its_bug(self):
        example = ROOT / "examples/converter/convert.py"
        (case,) = self.findings_of(example, "--ops=LeakyRelu,Add", "--runs=32", "--max-findings=1")
        self.assertEqual((case["kind"], case["stage"]), ("wrong-value", "execute"))
        self.assertEqual([entry["op"] for entry in case["pattern"]], ["LeakyRelu"])

    def test_the_crashes_of_one_op_share_an_id(self):
        (self.folder / "crashing.py").write_text(CRASHING)
        (case,) = self.findings_of("crashing.py", "--ops=Neg,Add,Abs", "--runs=12")
        self.assertEqual((case["kind"], case["stage"]), ("crash", "convert"))
        self.assertEqual([entry["op"] for entry in case["pattern"]], ["Neg"])
        self.assertGreater(case["hits"], 1)


if __name__ == "__main__":
    main()
