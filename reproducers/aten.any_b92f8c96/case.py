import torch


def f(x: "s32[1]"):
    y = torch.any(x, [])
    return y
