"""diff and check on PyTorch's export to ONNX."""

import misfold
import torch

X = torch.tensor([[1.0, -2.0, 3.0], [0.5, 4.0, -1.0]])


def test_diff_passes_an_export_and_fails_one_of_other_weights():
    module = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.Tanh()).eval()
    model = torch.onnx.export(module, (X,), verbose=False).model_proto
    assert misfold.diff((module, (X,)), model).ok
    module[0].bias.data[1] += 0.01
    assert misfold.diff((module, (X,)), model).kind == "wrong-value"


def test_the_exporter_gets_the_callers_own_function():
    def pool(x):
        return torch.nn.functional.avg_pool2d(x[None, None], 2, divisor_override=1)

    verdict = misfold.check(pool, (X,), target="torch-onnx")
    assert (verdict.kind, verdict.data["stage"]) == ("wrong-value", "export")
