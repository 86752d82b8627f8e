import torch


def f(x: "s32[1]", w: "s32[1]"):
    zero = torch.tensor([0], dtype=torch.int32)
    y = torch.index_add(x, 0, zero, w)
    return y
