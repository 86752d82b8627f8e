"""The benchmark of wrong rewrites counts what `diff` says, and excuses only what it can explain."""

import json
import re
import sys

from harness import BUILD, ROOT, TestCase, main

# The two graphs of a pair differ in `first`.
GRAPH = """ENTRY main {{
  x = {type}[2] parameter(0)
  c = {type}[2] constant({{{first}, {second}}})
  ROOT y = {type}[2] {op}(x, c)
}}
"""


class MissesTest(TestCase):
    def setUp(self):
        super().setUp()
        for target in (
            "xla@2.19.1",
            "onnxruntime@1.26.0",
            "onnxoptimizer@0.4.2",
            "tosa@22",
            "torch@2.14.1",
        ):
            self.require_target(target)

    def bench(self, program, pairs, *flags):
        command = [sys.executable, "-B", ROOT / "scripts/bench", "misses", "--keep=pairs"]
        return self.execute(
            "env", f"MISFOLD={program}", *command, f"--pairs={pairs}", *flags
        ).stdout

    def write_pair(self, number, op, type_name, inputs, before, after, second):
        folder = self.folder / f"pairs/hlo/{number:05}"
        for name, first in (("before", before), ("after", after)):
            graph = GRAPH.format(type=type_name, op=op, first=first, second=second)
            (folder / f"{name}.hlo").write_text(graph)
        case = {"slip": "", "op": op, "inputs": [inputs], "input_types": [[type_name, [2]]]}
        (folder / "pair.json").write_text(json.dumps(case))

    def test_most_slips_are_caught_and_a_blind_judge_is_exposed(self):
        report = self.bench(BUILD / "misfold", 18)
        caught = re.findall(r"(\w+) +18 +([\d.]+)%", report.rpartition("in all")[2])
        formats = [name for name, share in caught if float(share) > 80]
        self.assertEqual(formats, ["aten", "hlo", "onnx", "tosa"])
        for slip in ("precision lost", "NaN or infinity"):
            self.assertEqual(len(re.findall(rf"\n  {slip} +\d", report)), len(formats))

        self.write_pair(0, "add", "s8", [127, 0], 1, 0, second=1)
        self.write_pair(1, "add", "s8", [1, 127], 1, 0, second=1)
        self.write_pair(2, "divide", "f32", [1, 1], "inf", 1, second=1)
        self.write_pair(3, "divide", "f32", [1, 1], 2, 1, second="inf")
        self.write_pair(4, "remainder", "f32", [3, 1], 3, 2, second=8)
        report = self.bench("true", 5, "--parts=hlo,onnx")
        self.assertEqual(
            re.findall(r"passed +hlo/.*\[(.*)\]", report),
            [
                "signed wrap at add",
                "unexplained",
                "NaN or infinity at constant",
                "unexplained",
                "tie at remainder",
            ],
        )
        self.assertRegex(report.rpartition("in all")[2], r"onnx +5 +0.0% +0.0% +100.0%")


if __name__ == "__main__":
    main()
