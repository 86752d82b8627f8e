"""The target torch. Each start of PyTorch takes seconds, so a test has many cases."""

import json
import re

from harness import BUILD, CACHE, TestCase, main

TARGET = "torch@2.14.1"

PROGRAM = """
import torch

def f(a, b, c):
    return torch.add(a @ b, c, alpha=3)

INPUTS = [torch.tensor([[1.0, 2.0], [3.0, 4.0]]), torch.eye(2), torch.full((2, 2), 10.0)]
"""

# For each, its parameters, its lines, its options, and the kind, stage and pass of its failure.
CASES = {
    "right": ('x: "f32[2,3]", w: "f32[3,2]", b: "f32[2]"', ["return x @ w + b"], {}, ("none",)),
    "named_size": ('x: "f32[n=2,3]"', ["return x.view(-1, 3).sum([0])"], {}, ("none",)),
    "bitcast": (
        'a: "u8[2]", b: "u8[1]"',
        ["return torch.cat([a, b]).view(torch.int8).relu()"],
        {},
        ("wrong-value", "pre_grad", "sink_cat_after_pointwise"),
    ),
    "unused_bias": (
        'a: "f32[1,2]", b: "f32[2,2]"',
        ["return torch.addmm(torch.tensor([torch.nan, 1.0]), a, b, beta=0)"],
        {},
        ("float-special", "decompositions", "decompose_addmm"),
    ),
    # It shows only if the inputs are written back in the order of their first use.
    "saved_state": (
        'saved: "s32[2]", live: "s32[2]"',
        ["saved[0:2] = live[0:2]", "live.mul_(10)", "return live + 1"],
        {},
        ("wrong-value", "joint_graph", "remove_noop_ops"),
    ),
    "alias": (
        'x: "f32[2]"',
        ["return x * 1"],
        {},
        ("contract", "joint_graph", "constant_fold_uniform_value"),
    ),
    "overlap": (
        'x: "s32[4,2]"',
        ["x[1:4] = x[0:3].clone()", "return x.sum()"],
        {},
        ("wrong-value", "post_grad", "reinplace_inplaceable_ops"),
    ),
    "error": (
        'x: "f32[2]"',
        ["return x + torch.full([], 2.0).cumsum(0)"],
        {},
        ("invalid-output", "post_grad", "pass_pattern_1/pointless_cumsum_replacement"),
    ),
    "without_inputs": (
        "",
        ["return torch.tensor([0, 0], dtype=torch.int32).clone().sqrt().reciprocal()"],
        {},
        ("none",),
    ),
    "opted_in": (
        'x: "s32[2,1]"',
        ["return torch.cat([x[0], x[1]])"],
        {"passes": "select_cat_aten_pass"},
        ("contract", "post_grad", "select_cat_aten_pass/merge_select_cat_aten"),
    ),
}


class TorchTest(TestCase):
    def test_each_stage_is_blamed(self):
        self.require_target(TARGET)
        for name, (parameters, lines, options, _) in CASES.items():
            body = "".join(f"    {line}\n" for line in lines)
            (self.folder / f"{name}.py").write_text(f"def f({parameters}):\n{body}")
            (self.folder / f"{name}.json").write_text(json.dumps({"options": options}))
        flags = ["--target", TARGET, "--strict", "--json", "--set=execute=false"]
        replays = json.loads(self.misfold("replay", ".", *flags, status=1).stdout)["replays"]
        self.assertEqual(
            {
                one["id"]: tuple(one[key] for key in ("kind", "stage", "pass") if key in one)
                for one in replays
            },
            {name: case[3] for name, case in CASES.items()},
        )

    def test_a_users_program_is_reduced_and_its_export_fails(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(PROGRAM)
        # This program needs no C++, but PyTorch would still try out the compiler.
        without_probes = ["env", "TORCHINDUCTOR_VEC_ISA_OK=0"]
        command = [BUILD / "misfold", "reduce", "case.py", "--target", TARGET, "--out=out"]
        self.execute(*without_probes, *command, status=1)
        (finding,) = (self.folder / "out/findings").iterdir()
        case = json.loads((finding / "case.json").read_text())
        self.assertEqual((case["pass"], case["shows"]), ("pass_pattern_2/addmm", "default"))
        script = self.misfold("export", finding, "--format=python").stdout
        self.assertIn("torch.set_num_threads(1)", script)
        (self.folder / "bug.py").write_text(script)
        run = self.execute(*without_probes, CACHE / TARGET / "venv/bin/python", "bug.py", status=1)
        self.assertIn("Tensor-likes are not", run.stderr)

    def test_a_reduced_case_writes_no_index_twice(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(
            'def f(x: "s32[3]"):\n'
            "    y = torch.ops.aten.index_put_(x, [torch.tensor([0, 2, 0])], x.clone())\n"
            "    return ()\n"
        )
        flags = ["--target", TARGET, "--set=execute=false", "--out=out"]
        self.misfold("reduce", "case.py", *flags, status=1)
        (case,) = self.folder.glob("out/findings/*/case.py")
        indices = json.loads(re.search(r"torch\.tensor\((\[.*?\])", case.read_text())[1])
        self.assertEqual(len({index % 3 for index in indices}), len(indices), indices)

    def test_a_failure_that_needs_its_circumstances_is_reduced_and_exported(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(
            'CALLED = "gradients, transposed, views, copies"\n'
            'def arguments(x: "f32[3]"):\n'
            "    return [x[0:2], x[1:3]]\n"
            "def f(a, b):\n"
            "    a.add_(10)\n"
            "    return a * b\n"
        )
        self.misfold("reduce", "case.py", "--target", TARGET, "--out=out", status=1)
        (finding,) = (self.folder / "out/findings").iterdir()
        self.assertIn('CALLED = "views, copies"\n', (finding / "case.py").read_text())
        needs = json.loads((finding / "case.json").read_text())["needs"]
        self.assertIn("an earlier call with separate, contiguous tensors", needs)
        (self.folder / "bug.py").write_text(
            self.misfold("export", finding, "--format=python").stdout
        )
        run = self.execute(CACHE / TARGET / "venv/bin/python", "bug.py", status=1)
        self.assertIn("Tensor-likes are not", run.stderr)

    def test_the_graphs_of_a_gradient_are_judged_and_stored(self):
        self.require_target(TARGET)
        (self.folder / "case.py").write_text(
            'CALLED = "gradients"\n'
            'def f(x: "f32[1]", state: "f32[1]"):\n'
            "    y = x * state.clone()\n"
            "    state.add_(10)\n"
            "    return y\n"
        )
        flags = ["--target", TARGET, "--set=execute=false"]
        run = self.misfold("reduce", "case.py", *flags, "--out=out", status=1)
        self.assertIn("stage backward", run.stdout)
        (finding,) = (self.folder / "out/findings").iterdir()
        self.assertIn("the gradient of", self.misfold("export", finding, "--format=issue").stdout)

    def test_the_reference_agrees_with_eager_pytorch(self):
        self.require_target(TARGET)
        flags = ["--set=execute=eager", "--no-feedback", "--runs=320", "--seed=1", "--out=out"]
        self.misfold("fuzz", "--target", TARGET, *flags)
        self.assertGreater(
            json.loads((self.folder / "out/summary.json").read_text())["checked"], 288
        )

    def test_every_program_has_the_circumstances_that_are_asked_for(self):
        self.require_target(TARGET)
        flags = ["--target", TARGET, "--set=execute=eager", "--runs=64", "--seed=1", "--out=out"]
        self.misfold("fuzz", *flags, "--with=gradients,transposed")
        summary = json.loads((self.folder / "out/summary.json").read_text())
        self.assertGreater(summary["checked"], 50)
        self.assertGreaterEqual(summary["changed"]["autograd"], summary["checked"])
        self.assertIn("gradient", self.misfold("fuzz", *flags, "--with=gradient", status=2).stderr)


if __name__ == "__main__":
    main()
