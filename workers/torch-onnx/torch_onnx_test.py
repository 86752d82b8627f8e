import json

from harness import ROOT, TestCase, main

TARGET = "torch-onnx@2.14.1"
SMOOTHED = """import torch
def f(x, t):
    return torch.nn.functional.cross_entropy(x, t, label_smoothing=0.25)
INPUTS = [torch.tensor([[0.0, 3.0]]), torch.tensor([1])]
"""
WRITING = """import torch
def f(cache, key):
    cache[1:2] = key
    return cache.sum()
INPUTS = [torch.tensor([1.0, 2.0, 3.0]), torch.tensor([7.0])]
"""
DIFFERENCE = """import torch
def f(left, right):
    return left - right
INPUTS = [torch.tensor([1.0, 2.0]), torch.tensor([5.0, 3.0])]
"""
SHIFT = """import torch
def f(x, amount):
    return torch.bitwise_right_shift(x, amount)
INPUTS = [torch.tensor([8, 8, 8]), torch.tensor([1, -1, 64])]
"""
CHUNKS = """import torch
def f(x):
    return torch.ops.aten.elu(x.chunk(2)[0], 1, 1.0, 2.0)
INPUTS = [torch.tensor([1.0, 2.0])]
"""
FOLDED = """import torch
def f():
    return torch.nn.functional.silu(torch.tensor([0.0, -1.0], dtype=torch.float16))
INPUTS = []
"""
MODEL = '<ir_version: 8, opset_import: ["": 18]>\ng (float[2] %s, float[2] %s) => (float[2] y)'


class TorchOnnxTest(TestCase):
    def setUp(self):
        super().setUp()
        self.require_target(TARGET)

    def test_a_finding_names_the_op_and_its_argument_and_its_script_fails(self):
        (self.folder / "case.py").write_text(SMOOTHED)
        run = self.misfold("reduce", "case.py", f"--target={TARGET}", "--out=out", status=1)
        self.assertIn("stage export", run.stdout)
        self.assertIn("aten.cross_entropy_loss: label_smoothing", run.stdout)
        (finding,) = (self.folder / "out/findings").iterdir()
        issue = json.loads(self.misfold("export", finding, "--format=issue", "--json").stdout)
        self.assertEqual(issue["runs"][-1]["end"], "failed")
        self.assertIn("are not close", issue["runs"][-1]["output"])

    def test_the_script_of_a_tiny_difference_fails(self):
        finding = ROOT / "reproducers/aten.sub_493f67f9"
        issue = json.loads(self.misfold("export", finding, "--format=issue", "--json").stdout)
        self.assertEqual(issue["runs"][-1]["end"], "failed")

    def test_a_write_to_an_input_is_exported_as_a_result(self):
        (self.folder / "case.py").write_text(WRITING)
        self.misfold("check", "case.py", f"--target={TARGET}")

    def test_a_generated_program_runs_eagerly(self):
        (self.folder / "case.py").write_text('def f(x: "f32[2]"):\n    return x.neg()\n')
        self.misfold("check", "case.py", f"--target={TARGET}", "--set=execute=eager")

    def test_folding_may_round_each_op_of_a_translation(self):
        (self.folder / "case.py").write_text(FOLDED)
        run = self.misfold("check", "case.py", f"--target={TARGET}", "--json")
        self.assertEqual(json.loads(run.stdout)["allowances"], ["unseen-rewrites"])

    def test_a_shift_that_pytorch_leaves_undefined_is_no_finding(self):
        (self.folder / "case.py").write_text(SHIFT)
        self.misfold("check", "case.py", f"--target={TARGET}")

    def test_a_split_does_not_move_the_blame_to_the_optimizer(self):
        (self.folder / "case.py").write_text(CHUNKS)
        run = self.misfold("check", "case.py", f"--target={TARGET}", status=1)
        self.assertIn("stage export", run.stdout)

    def test_diff_matches_the_inputs_of_a_program_by_name(self):
        (self.folder / "case.py").write_text(DIFFERENCE)
        for names, status in ((("right", "left"), 0), (("b", "a"), 1)):
            body = f"{{ y = Sub({names[1]}, {names[0]}) }}"
            (self.folder / "model.onnxtxt").write_text(MODEL % names + body)
            self.misfold("diff", "case.py", "model.onnxtxt", status=status)


if __name__ == "__main__":
    main()
