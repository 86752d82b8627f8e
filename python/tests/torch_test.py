"""check on a PyTorch module, and assert_keeps_values on an FX pass."""

import misfold
import pytest
import torch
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
