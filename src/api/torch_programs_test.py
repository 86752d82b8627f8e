"""`check` on users' PyTorch programs. Each check starts PyTorch, so a program tests many things."""

import json

from harness import CACHE, TestCase, main

TARGET = "torch@2.14.1"


class UserProgramTest(TestCase):
    def check(self, text, *flags, status):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(f"import torch\n{text}")
        run = self.misfold("check", "case.py", "--target", TARGET, "--json", *flags, status=status)
        return json.loads(run.stdout)

    def test_a_module_is_loaded_once_and_keeps_its_strides_and_state(self):
        result = self.check(
            """
import os
torch.manual_seed(int.from_bytes(os.urandom(4), "little"))
open("loads", "a").write("once")

class Counting(torch.nn.Linear):
    calls = torch.zeros(())

    def forward(self, x, step):
        self.calls += step
        x.reshape(-1).add_(1)  # A copy, since x is transposed.
        x.t().view(-1)[1:3] += 10
        return super().forward(x), x.shape[0]

f = Counting(2, 2)
EARLIER = [[torch.ones(2, 3).t(), 2]]
INPUTS = [torch.arange(6.0).reshape(2, 3).t(), 2]
""",
            status=0,
        )
        self.assertEqual(result["actual"][1:], [3, [[0, 3], [11, 4], [12, 5]], 4])
        self.assertEqual((self.folder / "loads").read_text(), "once")

    def test_shared_storage_and_earlier_calls_reach_the_compiler(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(
            "import torch\n"
            "f = lambda a, b: a.add_(10) * b\n"
            "BASE = torch.arange(5.0)\n"
            "EARLIER = [[torch.zeros(3), torch.zeros(3)]]\n"
            "INPUTS = [BASE[:3], BASE[1:4]]\n"
        )
        run = self.misfold("reduce", "case.py", "--target", TARGET, "--out=out", status=1)
        self.assertIn("expected 110, got 10", run.stdout)
        # Its graph is right, so a finding would replay as fixed.
        self.assertEqual(list(self.folder.glob("out/findings/*")), [])

    def test_the_graph_caches_are_on(self):
        result = self.check(
            "f = lambda x, top: (x * top).clamp(max=top)\n"
            "X = torch.tensor([0.5, 2.0])\n"
            "EARLIER, INPUTS = [[X, 0.5], [X, 1.5]], [X, 9.0]\n",
            status=1,
        )
        self.assertEqual((result["expected"][0], result["actual"][0]), ([4.5, 9], [1.5, 1.5]))

    def test_the_worker_generates_vector_code(self):
        # Only vector code has this bug: the unused lanes take part in the minimum.
        result = self.check(
            "f = lambda x: x.amin(1)\nINPUTS = [torch.arange(7, 47, dtype=torch.uint8)[None]]\n",
            status=1,
        )
        self.assertEqual(result["expected"][0], [7])
        # What fills those lanes depends on the processor.
        self.assertIn(result["actual"][0], ([0], [1]))
        # An exported script runs without the worker.
        probe = "from torch._inductor.cpu_vec_isa import pick_vec_isa; assert pick_vec_isa()"
        self.execute(CACHE / TARGET / "venv/bin/python", "-c", probe)

    def test_the_reference_is_not_the_decomposition_under_test(self):
        result = self.check(
            "f = lambda x: torch.nn.functional.interpolate(x, scale_factor=(1.2, 2.0))\n"
            "INPUTS = [torch.arange(4.0).reshape(1, 1, 4, 1)]\n",
            "--set=execute=false",
            status=1,
        )
        self.assertEqual(result["expected"][0], [[[[0, 0], [1, 1], [2, 2], [3, 3]]]])

    def test_a_reference_that_eager_pytorch_contradicts_is_no_finding(self):
        # No op shows the write through NumPy.
        result = self.check(
            "def f(x):\n    x.numpy()[0] = 5\n    return x + 1\nINPUTS = [torch.zeros(2)]\n",
            status=4,
        )
        self.assertIn("reference disagrees", result["skipped"])
        self.assertIn("expected 1, got 6", result["message"])

    def test_what_is_not_judged_is_named(self):
        result = self.check(
            "kept = []\n"
            "def f(x):\n"
            "    kept.append(torch._foreach_add([x], 1)[0])\n"
            "    return kept[-1] * 2, 'text'\n"
            "INPUTS = [torch.ones(2, requires_grad=True)]\n",
            "--set=execute=eager",
            status=4,
        )
        self.assertRegex(result["skipped"], "a result of type str; tensors that it keeps")
        self.assertEqual(result["actual"][0], [4, 4])

    def test_an_unknown_op_is_named(self):
        result = self.check("f = torch.special.airy_ai\nINPUTS = [torch.ones(2)]\n", status=4)
        self.assertRegex(result["skipped"], "no graph: misfold has no op special_airy_ai$")

    def test_random_numbers_are_no_constants(self):
        # Dynamo draws these from PyTorch's generator instead.
        result = self.check(
            "import numpy\nf = lambda x: x + numpy.random.rand()\nINPUTS = [torch.ones(2)]\n",
            status=4,
        )
        self.assertIn("random numbers", result["skipped"])

    def test_a_decomposition_stands_in_for_an_op_that_misfold_lacks(self):
        result = self.check(
            "f = lambda x: torch.xlogy(x, x).softmax(0)\nINPUTS = [torch.ones(2)]\n",
            "--set=execute=eager",
            status=0,
        )
        self.assertIn("misfold lacks aten.xlogy. Its reference has", result["message"])

    def test_a_wrong_gradient_is_named_and_blamed(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(
            "import torch\n"
            "def f(weight, state):\n"
            "    old = state.clone()\n"
            "    state.add_(10)\n"
            "    return weight * old\n"
            "INPUTS = [torch.ones(1, requires_grad=True), torch.ones(1)]\n"
        )
        run = self.misfold("check", "case.py", "--target", TARGET, status=1)
        self.assertIn("the gradient of weight[0]  expected 1, got 11", run.stdout)
        self.assertIn("stage execute, pass aot_autograd", run.stdout)

    def test_a_training_step_is_judged_with_its_state(self):
        result = self.check(
            """
norm = torch.nn.BatchNorm1d(1, momentum=0.5)
model = torch.nn.Sequential(norm, torch.nn.Dropout(0.25))
optimizer = torch.optim.Adam(model.parameters(), foreach=True)

def f(x):
    loss = model(x).square().sum()
    loss.backward()
    optimizer.step()
    return loss.detach()

INPUTS = [torch.tensor([[2.0], [6.0]])]
""",
            "--set=execute=eager",
            status=0,
        )
        self.assertIn("Dropout had a fixed mask", result["message"])
        outputs = [error["output"] for error in result["errors"]]
        self.assertIn("the gradient of 0.weight", outputs)
        # The running mean and the running variance.
        self.assertIn([2], result["expected"])
        self.assertIn([4.5], result["expected"])


if __name__ == "__main__":
    main()
