import torch


def f(x: "s32[1,1]", w: "s32[]"):
    zero = torch.tensor(0, dtype=torch.int32)
    y = torch.ops.aten.index_put(x, [None, zero], w)
    return y
