import torch


def f(x: "pred[1,1,4]"):
    zero = torch.tensor(False, dtype=torch.bool)
    zero2 = torch.tensor(0, dtype=torch.int32)
    y = torch.ops.aten.index_put(x, [None, zero2], zero, accumulate=True)
    return y
