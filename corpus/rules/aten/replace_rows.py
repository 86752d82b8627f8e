# A copy with other rows, beside the original.
import torch


def f(x: "f32[3,2]", rows: "f32[2,2]"):
    y = x * 2
    return torch.ops.aten.index_put(y, [torch.tensor([2, 0])], rows), y.sum([0])
