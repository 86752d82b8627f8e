import torch


def f(x: "s32[2]", w: "s32[2]"):
    c = torch.tensor([0, 1], dtype=torch.int64)
    y = torch.index_add(x, 0, c, w)
    return y
