import torch


def f(x: "s32[3,3]"):
    y = torch.sum(x, [0, 1], dtype=torch.int8)
    return y
