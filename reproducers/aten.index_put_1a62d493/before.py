import torch


def f(x: "pred[1,1,4]"):
    full = torch.full([], False, dtype=torch.bool)
    full2 = torch.full([], 0, dtype=torch.int32)
    y = torch.ops.aten.index_put(x, [None, full2], full, accumulate=True)
    return y
