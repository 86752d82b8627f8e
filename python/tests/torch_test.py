"""check on a PyTorch module, and assert_keeps_values on an FX pass."""

import dataclasses

import misfold
import pytest
import torch
import torch._inductor.config
from torch.fx.passes.infra.pass_base import PassResult

aten = torch.ops.aten


def fuse_addmm(module, looks_at_alpha=False):
    for add in module.graph.find_nodes(op="call_function", target=aten.add.Tensor):
        product, bias = add.args
        if (
            getattr(product, "target", None) is aten.mm.default
            and isinstance(bias, torch.fx.Node)
            and bias.meta["val"].dtype == product.meta["val"].dtype == torch.float32
            and add.meta["val"].shape == product.meta["val"].shape
            and not (looks_at_alpha and add.kwargs)
        ):
            # It is no ATen op, and the graph is not compiled again.
            add.target, add.args, add.kwargs = torch.addmm, (bias, *product.args), {}


def fixed(module):
    fuse_addmm(module, looks_at_alpha=True)
    return PassResult(module, True)


def layer(x, w, b):
    return x @ w + b


EXAMPLE = (layer, (torch.ones(2, 3), torch.ones(3, 4), torch.ones(4)))


def test_the_default_target_is_this_pytorch():
    module = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.ReLU())
    x = torch.tensor([[1.0, -2.0, 3.0], [0.5, 4.0, -1.0]])
    verdict = misfold.check(module, (x,), set={"execute": "false"})
    assert verdict.ok, str(verdict)
    assert verdict.data["target"].startswith("torch@")
    torch.testing.assert_close(torch.tensor(verdict.expected[0]), module(x))


def test_a_pass_that_forgets_an_argument_fails():
    with pytest.raises(AssertionError, match=r"(?s)wrong-value.*alpha=") as failure:
        misfold.assert_keeps_values(fuse_addmm, like=[EXAMPLE], runs=200, seed=1)
    scope = {"misfold": misfold, "fuse_addmm": fixed}
    exec(str(failure.value).partition("As a regression test:")[2], scope)
    (test,) = (scope[name] for name in scope if name.startswith("test_"))
    test()
    scope["fuse_addmm"] = fuse_addmm
    with pytest.raises(AssertionError, match="wrong-value"):
        test()


def test_a_right_pass_passes():
    campaign = misfold.assert_keeps_values(fixed, like=EXAMPLE, runs=100, seed=1)
    assert campaign.changed > 10


def test_a_pass_that_changes_nothing_is_not_tested():
    with pytest.raises(AssertionError, match="changed none"):
        misfold.assert_keeps_values(lambda module: module, like=EXAMPLE, runs=10, seed=1)


def test_a_file_is_run_for_a_pass(tmp_path):
    (tmp_path / "case.py").write_text(
        "import torch\n"
        "f = lambda x: torch.add(x @ x, x, alpha=2)\n"
        "INPUTS = [torch.full((2, 2), 3.0)]\n"
    )
    verdict = misfold.check("case.py", target=fuse_addmm)
    assert (verdict.expected[0][0, 0], verdict.actual[0][0, 0]) == (24, 21)


def test_a_module_needs_inputs():
    with pytest.raises(TypeError, match="needs example inputs"):
        misfold.check(torch.nn.ReLU())


def add_becomes_sub(graph):
    for add in graph.find_nodes(op="call_function", target=aten.add.Tensor):
        add.target = aten.sub.Tensor


def test_the_callers_configuration_is_used():
    x, y = torch.tensor([5.0, 7.0]), torch.tensor([1.0, 2.0])
    with torch._inductor.config.patch(post_grad_custom_post_pass=add_becomes_sub):
        verdict = misfold.check(torch.add, (x, y), set={"execute": "false"})
        assert "post_grad_custom_post_pass" in misfold._torch.changed_inductor_settings()
    assert (verdict.kind, verdict.data["pass"]) == ("wrong-value", "post_grad_custom_post_pass")
    assert (verdict.expected[0].tolist(), verdict.actual[0].tolist()) == ([6, 9], [4, 5])


def test_the_callers_own_function_is_compiled_and_its_tensors_stay():
    def differs_when_compiled(x):
        return x.add_(2 if torch.compiler.is_compiling() else 1)

    x = torch.zeros(2)
    verdict = misfold.check(differs_when_compiled, (x,))
    assert (verdict.expected[0].tolist(), verdict.actual[0].tolist()) == ([1, 1], [2, 2])
    assert x.tolist() == [0, 0]


def test_a_pass_is_not_judged_on_less_than_the_program():
    x, w, b = EXAMPLE[1]
    verdict = misfold.check(layer, (x.clone().requires_grad_(), w, b), target=fixed)
    assert (verdict.ok, verdict.kind) == (False, "skipped")
    assert "gradients" in verdict.message
    verdict = misfold.check(torch.special.airy_ai, (x,), target=fixed)
    assert verdict.message == "the program has no graph: misfold has no op special_airy_ai"
    with pytest.raises(misfold.Error, match="strides"):
        misfold.fuzz(fixed, like=[(layer, (torch.ones(3, 2).t(), w, b))], runs=1)


def test_a_findings_file_is_parsed_and_not_run(tmp_path):
    (finding,) = misfold.reduce(
        lambda x: torch.add(x @ x, x, alpha=2), [torch.full((2, 2), 3.0)], target=fuse_addmm
    )
    assert len(finding.graph.graph.find_nodes(op="call_function", target=aten.mm.default)) == 1
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\n".encode()
    edited = dataclasses.replace(finding, _graph=code + finding.text.encode())
    with pytest.raises(misfold.Error, match="not defined"):
        _ = edited.graph
    assert not (tmp_path / "ran").exists()
